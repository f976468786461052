export const SUMMARY_OPEN = "<previous-context-summary>";
export const SUMMARY_CLOSE = "</previous-context-summary>";

export const isWrapped = (text: string): boolean => text.trimStart().startsWith(SUMMARY_OPEN);

/** What someone wrote after pasting a summary. "" if the text is no summary, or nothing but one. */
function wordsAfterSummary(text: string): string {
  const close = isWrapped(text) ? text.indexOf(SUMMARY_CLOSE) : -1;
  return close < 0 ? "" : text.slice(close + SUMMARY_CLOSE.length).trim();
}

export const isOnlySummary = (text: string): boolean => isWrapped(text) && !wordsAfterSummary(text);

export const withoutPastedSummary = (text: string): string =>
  isWrapped(text) && text.includes(SUMMARY_CLOSE) ? wordsAfterSummary(text) : text;

/** Removes each `<name …>…</name>` block, in time linear in the text. An unclosed one is left as it is. */
export function withoutBlocks(text: string, names: readonly string[]): string {
  return text.includes("</") ? names.reduce(withoutBlock, text) : text;
}

function withoutBlock(text: string, name: string): string {
  const opening = new RegExp(`<${name}[\\s>]`, "g");
  let kept = "";
  let from = 0;
  for (let open = opening.exec(text); open; open = opening.exec(text)) {
    const close = text.indexOf(`</${name}>`, open.index);
    if (close < 0) break;
    kept += text.slice(from, open.index);
    from = opening.lastIndex = close + name.length + 3;
  }
  return kept + text.slice(from);
}

/** The text inside the first `<name>…</name>`, or "". */
export function blockText(text: string, name: string): string {
  const open = text.indexOf(`<${name}>`);
  const close = text.indexOf(`</${name}>`, open);
  return open < 0 || close < 0 ? "" : text.slice(open + name.length + 2, close);
}
