const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー";
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");
const RUNS = new RegExp(`[${UNSPACED}]+|[^${UNSPACED}]+`, "gu");
const WORD = /[\p{L}\p{M}\p{N}_]+(?:[./][\p{L}\p{N}_]+){0,20}/gu;
const ASCII_WORD = /\w+(?:[./]\w+){0,20}/g;

/** A text's words, with names and paths whole. Scripts that have no spaces give overlapping pairs of characters. */
export function termsOf(text: string): string[] {
  if (!/[\u00c0-\u1fff\u2e80-\ud7ff]/.test(text)) return text.match(ASCII_WORD) ?? [];
  return (text.match(RUNS) ?? []).flatMap((run) => (HAS_UNSPACED.test(run) ? pairsOf(run) : (run.match(WORD) ?? [])));
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length < 2 ? characters : characters.slice(1).map((second, index) => characters[index] + second);
}
