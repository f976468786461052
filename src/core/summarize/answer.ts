const LEADING_BLOCKS = /^(?:\s*<(think|thinking|thought|reasoning|analysis|scratchpad)>.*?(?:<\/\1>|$))+/is;
// Some chat templates open the block in the prompt, so that only its end is in the answer.
const END_OF_REASONING = /^<\/think>|<\/think>$|<\|channel\|>final<\|message\|>/m;
const ENVELOPE = /^<summary>(.*)<\/summary>$|^```(?:markdown|md|text)?\n([^`]*(?:`{1,2}[^`]+)*)```$/s;

/** An answer without its reasoning and its envelope. A tag that the prose merely mentions stays. */
export function proseOf(answer: string): string {
  const text = answer.replace(LEADING_BLOCKS, "");
  const end = END_OF_REASONING.exec(text);
  const isUnopened = end && !text.slice(0, end.index).includes("<think>");
  const said = isUnopened ? text.slice(end.index + end[0].length) : text;
  return said.trim().replace(ENVELOPE, "$1$2").trim();
}
