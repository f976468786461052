// Splits a reply into the blocks in which it can give way. A list, a table or a listing is never parted.

const FENCE = /^\s*(`{3,}|~{3,})/;
/** An item with a bullet, a number or a letter, a row of a table, or an indented line that continues one. */
const LISTED = /^(?:\s+\S|[-*+•|]\s|\||(?:#{1,6} )?\**\(?(?:\d{1,3}|[A-Za-z])[.)]\**\s)/;
/** A heading, a line in bold or a line that ends with a colon. */
const LEADS_ON = /(?:^|\n)(?:#{1,6} .*|\*\*[^*\n]+\*\*|[-*_]{3,})$|[:：]\**$/;
/** The start of one of several options that each run over paragraphs: "1. …", "**B)** …" or "### Option C: …". */
const LABELLED =
  /^(?:(?:#{1,6} |\*\*){1,2}(?:\p{L}{1,12} )?|\p{L}{1,12} (?=\w{1,2}:))?\(?(?:\d{1,2}|[A-Z])(?:[.):]|\*\*| [—–-])/u;

/** The blocks in order, each with the blank lines that follow it, so that together they are the text. */
export function blocksOf(text: string): string[] {
  const paragraphs = paragraphsOf(text);
  const lastLabelled = paragraphs.findLastIndex((paragraph) => LABELLED.test(paragraph));
  const blocks: string[] = [];
  let isAmongOptions = false;
  paragraphs.forEach((paragraph, index) => {
    const previous = paragraphs[index - 1]?.trimEnd() ?? "";
    const isLabelled = LABELLED.test(paragraph);
    const isHeading = !isLabelled && paragraph.startsWith("#");
    if (isHeading || index > lastLabelled) isAmongOptions = false;
    const belongs = !isHeading && (LISTED.test(paragraph) || FENCE.test(paragraph) || isAmongOptions);
    if (index && (belongs || LEADS_ON.test(previous.slice(-300)))) blocks[blocks.length - 1] += paragraph;
    else blocks.push(paragraph);
    isAmongOptions ||= isLabelled;
  });
  return blocks;
}

export const hasStructure = (text: string): boolean =>
  text.split("\n").some((line) => LISTED.test(line) || FENCE.test(line));

function paragraphsOf(text: string): string[] {
  const paragraphs: string[] = [];
  let fence = "";
  let isParted = true;
  for (const line of text.split(/(?<=\n)/)) {
    const isBlank = !line.trim();
    if (isParted && !isBlank) paragraphs.push(line);
    else paragraphs[paragraphs.length - 1] += line;
    const mark = FENCE.exec(line)?.[1] ?? "";
    if (!fence) fence = mark;
    else if (mark.startsWith(fence) && line.trim() === mark) fence = "";
    isParted = isBlank && !fence;
  }
  return paragraphs;
}
