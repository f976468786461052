// The readable part of a tool's output.
import { object, text, tryParse } from "../json.ts";
import type { Entry } from "../session/message.ts";

const EDGE = 3000;
/** Lines that shell tools put around what the command printed. */
const FRAME =
  /^(?:(?:Command|Directory|Chunk ID|Wall time|Original token count|Total output lines|Signal|Process Group PGID|Background PIDs): .*|Process (?:exited|running) with .*|Exit [Cc]ode:? \d+|(?:Error|Stderr): \((?:none|empty)\)|Output: ?(?:\(empty\))?|\(no output\))/gm;
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are what it removes.
const CONTROLS = /\x1b\[[\d;?]{0,30}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]/g;

/** Both ends of a long output, without frames, colours and blank lines. */
export function outputOf(result: Entry | undefined): string {
  if (!result || result.typed) return "";
  const { content } = result;
  const ends = content.length > 2 * EDGE ? `${content.slice(0, EDGE)}\n${content.slice(-EDGE)}` : content;
  return ((ends.startsWith('{"output"') && text(object(tryParse(ends)).output)) || ends)
    .replace(CONTROLS, "")
    .replace(/\p{Surrogate}/gu, "")
    .split("<system-reminder>", 1)
    .join("")
    .replace(FRAME, "")
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join("\n");
}
