// Answers that went round in circles, or stopped early.

import { share } from "../../lists.ts";
import { withoutCode } from "../../text/markdown.ts";
import { pathsIn } from "../../text/paths.ts";
import { linesOf } from "../../text/sentences.ts";
import type { Span } from "../../text/spans.ts";
import { placedWords, wordsOf } from "../../text/words.ts";
import type { HistoryIndex } from "../evidence.ts";
import { type Line, type ParsedSummary, type Sentence, textOf } from "../prose.ts";
import { type Check, spanOf } from "./check.ts";

const GRAM = 6;
/** Words in a row that have all been said twice before. */
const LOOP_RUN = 48;

const STUCK = "The same words repeat over and over: the model got stuck. Ask again.";

/** Whether most of the text is one short string, or much of it sentences that it has already said. */
function isMostlyRepeats(sentences: readonly Sentence[]): boolean {
  const text = textOf(sentences);
  if (text.replace(/(\S{1,8}?)\1{20,200}/g, "").length < text.length / 2) return true;
  const seen = new Set<string>();
  const repeats = sentences.filter(
    ({ text, bare }) => /\S+\s+\S+\s+\S|[^\0-\u2bff]{8}/.test(bare.slice(0, 100)) && seen.size === seen.add(text).size,
  );
  return repeats.length >= 3 && textOf(repeats).length >= text.length / 3;
}

export const loop: Check = {
  name: "loop",
  run({ own }) {
    if (isMostlyRepeats(own)) return { message: STUCK };
    // Numbers are left out, since a loop often counts.
    const words = own.flatMap((sentence) =>
      placedWords(sentence.text)
        .filter(({ text }) => !/^\d+$/.test(text))
        .map(({ text, start, end }) => ({
          text: text.replace(/\d+/g, ""),
          start: sentence.start + start,
          end: sentence.start + end,
        })),
    );
    const seen = new Map<string, number>();
    const repeats: Span[] = [];
    let [run, longest] = [0, 0];
    words.forEach((word, index) => {
      const gram = words
        .slice(index, index + GRAM)
        .map(({ text }) => text)
        .join(" ");
      const times = seen.get(gram) ?? 0;
      seen.set(gram, times + 1);
      run = times >= 2 ? run + 1 : 0;
      longest = Math.max(longest, run);
      if (run) repeats.push(word);
    });
    if (longest < LOOP_RUN && (longest < 12 || repeats.length < 0.3 * words.length)) return undefined;
    const span = { start: repeats[0]?.start ?? 0, end: repeats.at(-1)?.end ?? 0 };
    return { message: STUCK, span };
  },
};

const FINISHED = /[.!?。！？…।؟][\s"'”’»」）)\]*_`]{0,4}$/;
const DANGLING =
  /(?:[,([、，（]|\s(?:the|an|and|or|but|of|because|which|whose|whether|than|its|their|into|via|such as|und|der|die|et|les|y|и)|\p{Ll} a|[をがにはのとで的和])$/u;
/** These can end a terse note ("what it is for"), so there they count only if nothing strands them. */
const WEAK_ENDING =
  /\s(?:to|in|on|at|for|with|from|by|as|is|are|was|were|has|have|had|be|that|then|when|while|if|so|not)$/;

const LONE_LETTER = /(?:[a-z]{2}| a)(?<!option|plan|step|key|press|and|or|to),? [b-hjl-w]$/;
const STRANDS = /\b(?:what|which|whom?|where|asked|agreed|wants?|nothing|or|as)\b.|\b(?:in|on|so|then)$/i;

function openTag(text: string): Span | undefined {
  const open = new Map<string, Span>();
  for (const { 0: tag, 1: closing, 2: name = "", index } of text.matchAll(/<(\/?)([a-z_]{3,40})>/g)) {
    if (closing) open.delete(name);
    else if (/(?:^|\n)[ \t]*$/.test(text.slice(Math.max(0, index - 12), index)))
      open.set(name, { start: index, end: index + tag.length });
  }
  return [...open.values()].at(-1);
}

/** A word's last letter, perhaps doubled, and an ending. */
const INFLECTION = /^(.)\1?(?:e?s|e?d|ing|ly|er)$/;

/** Whether the last word is only the start of a word that the conversation or the summary uses. */
function endsInsideWord(line: string, { answer }: ParsedSummary, evidence: HistoryIndex): boolean {
  const last = /(?<![\p{L}\p{N}])\p{L}{2,30}$/u.exec(line.slice(-40))?.[0].toLowerCase();
  if (!last || evidence.words().has(last)) return false;
  const earlier = wordsOf(answer).slice(0, -1);
  if (earlier.includes(last)) return false;
  const longer = [...evidence.words(), ...earlier].filter((word) => word.startsWith(last));
  return longer.length > 0 && !longer.some((word) => INFLECTION.test(word.slice(last.length - 1)));
}

function leavesOpen(line: string): boolean {
  const count = (mark: string) => line.split(mark).length - 1;
  const marks = /\d"/.test(line) ? ["`", "**"] : ["`", "**", '"'];
  return (
    marks.some((mark) => count(mark) % 2) || ["()", "「」", "“”", "{}"].some(([a = "", b = ""]) => count(a) > count(b))
  );
}

const isItem = ({ text }: Line): boolean => /^(?:[-*+•|]|\d{1,3}[.)]) /.test(text);

function stopsShort(draft: ParsedSummary, evidence: HistoryIndex): boolean {
  const { lines, sentences, own, given, written, answer, sections } = draft;
  const line = lines.at(-1);
  const last = sentences.at(-1);
  if (!line || !last) return false;
  // A model that closed its tag had finished, but an agent that wraps the answer closes its own tag regardless.
  const after = answer.slice(line.end).trim();
  if (after && (after !== "</summary>" || written === given)) return false;
  if (line.isHeading || /^(?:[-*]|\d{1,3}\.)$/.test(line.text)) return true;
  const ending = line.text.slice(-12);
  if (last.line !== line || own.at(-1) !== last || FINISHED.test(ending)) return false;
  const isOpenRow = line.text.startsWith("|") && !ending.endsWith("|") && lines.at(-2)?.text.endsWith("|");
  if (isOpenRow || leavesOpen(line.text) || DANGLING.test(ending) || ending.endsWith(":")) return true;

  // A missing full stop tells only where the author writes them.
  const peers = lines.filter(
    (other) =>
      other !== line &&
      isItem(other) === isItem(line) &&
      !other.isHeading &&
      /(?:\S+\s+){4}.*[^:]$|。/.test(other.text.slice(-80)),
  );
  const finishedHere = sentences.filter((sentence) => sentence.line === line).length - 1;
  const punctuates =
    (finishedHere > 0 && (!isItem(line) || !peers.length)) ||
    share(peers, ({ text }) => FINISHED.test(text.slice(-8))) >= 0.8;
  if (
    endsInsideWord(line.text, draft, evidence) &&
    (punctuates || !peers.length || !evidence.finder()(`${wordsOf(ending).at(-1)} `))
  )
    return true;
  if (LONE_LETTER.test(line.text.slice(-20))) return true;
  if (WEAK_ENDING.test(ending)) return punctuates || !STRANDS.test(last.bare);
  if (!punctuates || /^\p{Ll}+\b[ ,]/u.test(last.text)) return false;
  const endsOnName = /[`)\]|}]$/.test(ending) || pathsIn(line.text).at(-1)?.end === line.text.length;
  // A line added by hand above our record often has no full stop, and neither has a closing label.
  const isNote = finishedHere === 0 && (sections.length > 0 || endsOnName || /^[^:]{1,24}:/.test(line.text));
  return (
    !isNote &&
    (peers.length + finishedHere >= 2 || (finishedHere > 0 && (draft.length > 100 || line.text.includes("。"))))
  );
}

export const cutOff: Check = {
  name: "cut-off",
  run(draft, evidence) {
    const lastLine = linesOf(draft.given).at(-1);
    const tag =
      lastLine && !/<\/\w+>$/.test(lastLine.text.slice(-60)) ? openTag(withoutCode(draft.given).text) : undefined;
    const open = draft.openFence ?? tag;
    if (open)
      return {
        message: "The summary stops inside a block that it never closes, so it was cut off. Ask again.",
        span: open,
      };
    if (!stopsShort(draft, evidence)) return undefined;
    const line = draft.lines.at(-1);
    const last = draft.sentences.at(-1);
    return {
      message: "The summary stops in mid-sentence, so it was probably cut off. Finish it, or ask again.",
      span: spanOf((last?.line === line ? last : line) ?? draft.span),
    };
  },
};
