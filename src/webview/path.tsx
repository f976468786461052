/** Where room is short, the folders give way and the file's name stays. */
export function Path({ path }: { path: string }) {
  const name = /[^\\/]*$/.exec(path)?.[0] ?? "";
  return (
    <span class="path" title={path}>
      <span class="clipped folder">{path.slice(0, path.length - name.length)}</span>
      <span class="clipped">{name}</span>
    </span>
  );
}
