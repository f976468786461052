// Answers that stopped early.
import { share } from "../../lists.ts";
import { withoutCode } from "../../text/markdown.ts";
import { pathsIn } from "../../text/paths.ts";
import { withoutReasoning } from "../../text/reasoning.ts";
import { linesOf } from "../../text/sentences.ts";
import { wordsOf } from "../../text/words.ts";
import type { HistoryIndex } from "../evidence.ts";
import type { Line, ParsedSummary } from "../prose.ts";
import { type Check, spanOf } from "./check.ts";
import { dropOf } from "./drop.ts";

const FULL_STOP = /[.!?。！？…।؟][\s"'”’»」）)\]*_`]{0,4}$/;
/** A closed quotation, bracket, code span, tag or table row ends a text as well as a full stop does. */
const CLOSED = /(?:\S["'”’»」』）)\]*_`}>]|[|\p{Extended_Pictographic}✓]\ufe0f?)$/u;
const DANGLING =
  /(?:[,([、，（]|\s(?:the|and|or|but|of|because|which|whose|whether|than|its|their|via|such as|und)|(?:to|in|with|is|was|for) an?|[をが])$/;
/** A word's last letter, perhaps doubled, and an ending. */
const INFLECTION = /^(.)\1?(?:e?s|e?d|ing|ly|er)$/;

const isItem = ({ text }: Line): boolean => /^(?:[-*+•|]|\d{1,3}[.)]) /.test(text);

function leavesOpen(line: string): boolean {
  const count = (mark: string) => line.split(mark).length - 1;
  const marks = /\d"/.test(line) ? ["`", "**"] : ["`", "**", '"'];
  return marks.some((mark) => count(mark) % 2) || ["()", "「」", "“”"].some(([a = "", b = ""]) => count(a) > count(b));
}

/** Whether the last word is only the start of a word that the conversation or the summary uses. */
function endsInsideWord(line: string, { answer }: ParsedSummary, evidence: HistoryIndex): boolean {
  const last = /(?<![\p{L}\p{N}])\p{L}{1,30}$/u.exec(line.slice(-40))?.[0].toLowerCase();
  const earlier = wordsOf(answer).slice(0, -1);
  if (!last || evidence.words().has(last) || earlier.includes(last)) return false;
  const longer = [...evidence.words(), ...earlier].filter((word) => word.startsWith(last));
  return longer.length > 0 && !longer.some((word) => INFLECTION.test(word.slice(last.length - 1)));
}

/** How many elements are left open by an answer that starts with one and never closes it. */
function openTags({ given }: ParsedSummary): number {
  const text = withoutCode(withoutReasoning(given)).text.trim();
  const open = [...text.matchAll(/^ {0,8}<(\w{3,40})>/gm)]
    .slice(0, 50)
    .filter(([, name]) => !text.includes(`</${name}>`));
  return open[0]?.index === 0 ? open.length : 0;
}

/** How sure it is that the last line of prose is unfinished. */
function stopsShort(draft: ParsedSummary, line: Line, evidence: HistoryIndex): "surely" | "perhaps" | undefined {
  const { lines, sentences, given, written, answer, sections } = draft;
  // A model may forget its outermost tag, but not one inside that.
  if (openTags(draft) > Number(FULL_STOP.test(line.text.slice(-12)))) return "surely";
  // A model that closed its tag had finished, but an agent that wraps the answer closes its own tag regardless.
  const after = answer.slice(line.end).trim();
  if (after && (after !== "</summary>" || written === given)) return undefined;
  // A closed title needs no full stop. Its tags may have been removed with the agent's wrapper.
  if (/^\s*<\/\w*title>/.test(given.slice(line.end))) return undefined;
  const ending = line.text.slice(-12);
  if (/^#{1,6} |^(?:[-*]|\d{1,3}\.)$|[:：]\*{0,2}$/.test(line.text)) return "surely";
  if (FULL_STOP.test(ending) || CLOSED.test(ending) || !/[\p{L}\p{N}]/u.test(line.text)) return undefined;
  const isOpenRow = line.text.startsWith("|") && lines.at(-2)?.text.endsWith("|");
  if (isOpenRow || leavesOpen(line.text) || DANGLING.test(ending)) return "surely";

  // A missing full stop tells only where the author writes them.
  const peers = lines.filter(
    (other) =>
      other !== line &&
      !other.isHeading &&
      isItem(other) === isItem(line) &&
      /(?:\S+\s+){4}.*[^:]$|。/.test(other.text.slice(-80)),
  );
  const finishedHere = sentences.filter((sentence) => sentence.line === line).length - 1;
  const habit = peers.length ? share(peers, ({ text }) => FULL_STOP.test(text.slice(-8))) : Number(finishedHere > 0);
  if (endsInsideWord(line.text, draft, evidence)) return habit >= 0.8 ? "surely" : "perhaps";
  // A closing label has no full stop, and neither has a path, or a line added by hand above our record.
  const last = sentences.at(-1)?.text ?? "";
  const isNote =
    /^[^:]{1,24}:|^\p{Ll}+[ ,]/u.test(last) ||
    pathsIn(last).at(-1)?.end === last.length ||
    (!finishedHere && sections.length > 0);
  if (habit < 0.8 || isNote || peers.length + finishedHere < 2) return undefined;
  return habit === 1 ? "surely" : "perhaps";
}

export const cutOff: Check = {
  name: "cut-off",
  run(draft, evidence) {
    const advice = "Finish it, or ask again.";
    // Code that holds fences of its own can seem to leave one open, but then the text goes on to a proper end.
    if (draft.openFence) {
      const inside = linesOf(draft.answer.slice(draft.openFence.end));
      const goesOn = inside.some(({ text }) => /^#{2,6} |^\d{1,2}\. \W{0,2}\p{Lu}/u.test(text));
      const isStray = !inside.length && draft.answer.split("```").length > 2;
      if (goesOn || isStray || FULL_STOP.test(inside.at(-1)?.text.slice(-8) ?? "")) return undefined;
      return { message: "The summary stops inside a block of code.", advice, span: draft.openFence, certain: true };
    }
    const line = draft.lines.at(-1);
    const last = draft.sentences.at(-1);
    const how = line && stopsShort(draft, line, evidence);
    if (!how || !last) return undefined;
    const span = spanOf(last.line === line ? last : line);
    return how === "surely"
      ? { message: "The summary stops in mid-sentence, so it was cut off.", advice, span, certain: true }
      : { message: "The last sentence seems unfinished.", advice, span, drop: dropOf(last, draft) };
  },
};
