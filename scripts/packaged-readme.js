// VS Code's page for an extension shows only pictures and links that are on the web, where Foldcheck's are not.

const LOCAL_PICTURE = /!\[[^\]]*\]\((?!https:)[^)]*\)\n{0,2}/g;
const LOCAL_LINK = /\[([^\]]*)\]\((?!https?:)([^)#]*)[^)]*\)/g;
const NOTE = "The files and `npm` commands that this page names belong to Foldcheck's source.";

/** The README without its local pictures, and with each local link as text that names its file. */
export function packagedReadme(readme) {
  const named = (_link, text, file) => (file && !text.includes(file) ? `${text} (\`${file}\`)` : text);
  return `${readme.replace(LOCAL_PICTURE, "").replace(LOCAL_LINK, named)}\n${NOTE}\n`;
}
