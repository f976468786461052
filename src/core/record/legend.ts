// A list of files may name a long folder once, in a legend, and a mark in its place in each path.

export const MARK = "…";
export const LEGEND = `In these paths, ${MARK} stands for `;

export const isLegend = ({ text }: { text: string }): boolean => text.startsWith(LEGEND);

/** A list of files as it was read from a summary, with the folder put back and without its legend. */
export function withFullPaths<T extends { text: string }>(items: T[]): T[] {
  const legend = items.find(isLegend);
  if (!legend) return items;
  const folder = legend.text.slice(LEGEND.length);
  return items
    .filter((item) => item !== legend)
    .map((item) => (item.text.startsWith(`${MARK}/`) ? { ...item, text: folder + item.text.slice(1) } : item));
}
