// Paths and identifiers: the words that a summary can only have from its history.
import type { Piece } from "./spans.ts";

const TOKEN = /[\w@~./\\*{}-]+/g;
const EXTENSION =
  /\.(?:[cm]?[jt]sx?|py[i]?|go|rs|rb|java|kts?|swift|c|cc|cpp|h|hpp|cs|php|exs?|erl|hs|lua|dart|scala|zig|vue|svelte|astro|html?|s?css|less|mdx?|rst|txt|tex|json[cl5]?|ya?ml|toml|ini|cfg|conf|xml|csv|tsv|sql|sh|bash|zsh|ps1|bat|lock|mod|sum|proto|graphql|tf|gradle|ipynb|prisma|env|svg|nix)$/;
const BARE_FILE = /^(?:Dockerfile|Makefile|Justfile|Gemfile|Procfile|LICENSE|\.[a-z]{2,20}(?:ignore|rc|config))$/;
/** Node.js and its like are products. */
const PRODUCT = /^(?:[A-Z]\w*|node|next|vue|nuxt|three|d3)\.js$/;
const IDENTIFIER = /[a-z][A-Z]|[A-Za-z]_[A-Za-z]|^(?=.*\d)(?=.*[a-f])[0-9a-f]{7,40}$/;

/** Most tokens are plain words, which are passed over before anything is built for them. */
const PLAIN_WORD = /^[A-Za-z][a-z]*(?<!file)\.?$/;

function tokensOf(text: string): Piece[] {
  const tokens: Piece[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const { 0: raw, index } = match;
    if (raw.length < 3 || raw.length > 300 || PLAIN_WORD.test(raw)) continue;
    const lead = /^[*-]*/.exec(raw)?.[0].length ?? 0;
    let end = raw.length;
    while (end > lead && ".*-".includes(raw.charAt(end - 1))) end--;
    tokens.push({ text: raw.slice(lead, end), start: index + lead, end: index + end });
  }
  return tokens;
}

export const segmentsOf = (path: string): string[] => path.split(/[\\/]/).filter((part) => /\w/.test(part));
export const baseName = (path: string): string => segmentsOf(path).at(-1) ?? path;

function isFile(token: string): boolean {
  const base = baseName(token);
  return BARE_FILE.test(base) || (base.search(EXTENSION) > 0 && !PRODUCT.test(base.length < token.length ? "" : base));
}

export const filesIn = (text: string): Piece[] => tokensOf(text).filter((token) => isFile(token.text));

/** Files, and also folders and paths with an unknown extension. */
export const pathsIn = (text: string): Piece[] =>
  tokensOf(text).filter(({ text: token }) => isFile(token) || /\/.*[/.]|\/$/.test(token));

/** The distinct file names, identifiers and hashes. */
export function namesIn(text: string): string[] {
  const names = tokensOf(text).flatMap(({ text: token }) => {
    if (/[*{}]/.test(token)) return [];
    return isFile(token)
      ? [baseName(token)]
      : token.split(/\W/).filter((part) => part.length > 4 && IDENTIFIER.test(part));
  });
  return [...new Set(names)];
}

export const isAbsolute = (path: string): boolean => /^(?:[/~\\]|[A-Za-z]:)/.test(path);

/** The path as seen from outside `folder`, with `.` and `..` resolved. */
export function within(folder: string, path: string): string {
  if (!folder || isAbsolute(path)) return path;
  const parts: string[] = [];
  for (const part of `${folder.replace(/\/$/, "")}/${path}`.split("/")) {
    if (part === ".." && parts.length && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}
