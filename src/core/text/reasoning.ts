// The reasoning that models put before and around an answer.
import { blank } from "./spans.ts";

const THOUGHT = "(?:think|thinking|thoughts?|analysis|reasoning|scratchpad|reflection|seed:think)";
/** A block opens at the start of a line, so that prose may mention its tag. One never closed runs to the end. */
const BLOCK = [
  `^[ \\t]{0,8}[<[◁](${THOUGHT})[>\\]▷][\\s\\S]*?(?:[<[◁]/\\1[>\\]▷]|(?=^<(?:summary|state_snapshot)>)|$(?![\\s\\S]))`,
  "<\\|channel\\|>analysis[\\s\\S]*?(?:<\\|channel\\|>final(?:<\\|message\\|>)?|$(?![\\s\\S]))",
].join("|");
const ANY_BLOCK = new RegExp(BLOCK, "gim");
const FIRST_BLOCK = new RegExp(BLOCK, "imy");
const END_ALONE = /^<\/think>|<\/think>[ \t]{0,8}$|<\|channel\|>final<\|message\|>/m;

/** Some chat templates open the block in the prompt, so that only its end is in the answer. */
function unopenedLength(text: string): number {
  const end = END_ALONE.exec(text);
  return end && !text.slice(0, end.index).includes("<think>") ? end.index + end[0].length : 0;
}

/** Blanks every block, so that offsets still hold. */
export function withoutReasoning(text: string): string {
  const rest = text.replace(ANY_BLOCK, blank);
  const end = unopenedLength(rest);
  return blank(rest.slice(0, end)) + rest.slice(end);
}

/** What follows the blocks with which a text opens. */
export function afterReasoning(text: string): string {
  let rest = text;
  for (let before = ""; rest !== before; ) {
    before = rest;
    rest = rest.trimStart().replace(FIRST_BLOCK, "");
  }
  return rest.slice(unopenedLength(rest));
}
