// Answers that went round in circles, or stopped early.
import type { Evidence } from "../evidence.ts";
import type { Span } from "../judgement.ts";
import { withoutCode } from "../layers.ts";
import { pathsIn } from "../names.ts";
import type { Draft } from "../prose.ts";
import { linesOf, placedWords, share, wordsOf } from "../text.ts";
import { type Check, spanOf } from "./check.ts";

const GRAM = 6;
/** Words in a row that have all been said twice before. */
const LOOP_RUN = 48;

export const loop: Check = {
  name: "loop",
  run({ own }) {
    // Numbers are left out, since a loop often counts.
    const words = own.flatMap((sentence) =>
      placedWords(sentence.text)
        .filter(({ text }) => !/^\d+$/.test(text))
        .map(({ text, start, end }) => ({ text, start: sentence.start + start, end: sentence.start + end })),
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
    return { message: "The same words repeat over and over: the model got stuck. Ask again.", span };
  },
};

const FINISHED = /[.!?。！？…।؟][\s"'”’»」）)\]*_`]{0,4}$/;
const DANGLING =
  /(?:[,([、，（]|\s(?:the|an|and|or|but|of|because|which|whose|whether|than|its|their|into|via|such as|und|der|die|et|les|y|и)|\p{Ll} a|[をがにはのとで的和])$/u;
/** These can end a terse note ("moved on to", "what it is"), so they count only among finished sentences. */
const WEAK_ENDING =
  /\s(?:to|in|on|at|for|with|from|by|as|is|are|was|were|has|have|had|be|that|then|when|while|if|so|not)$/;

function openTag(text: string): Span | undefined {
  const open = new Map<string, Span>();
  for (const { 0: tag, 1: closing, 2: name = "", index } of text.matchAll(/<(\/?)([a-z_]{3,40})>/g)) {
    if (closing) open.delete(name);
    else if (/(?:^|\n)[ \t]*$/.test(text.slice(Math.max(0, index - 12), index)))
      open.set(name, { start: index, end: index + tag.length });
  }
  return [...open.values()].at(-1);
}

/** Whether the last word is only the start of a word that the conversation or the summary uses. */
function endsInsideWord(line: string, { answer }: Draft, evidence: Evidence): boolean {
  const last = /(?<![\p{L}\p{N}])\p{L}{2,30}$/u.exec(line.slice(-40))?.[0].toLowerCase();
  if (!last || evidence.words().has(last)) return false;
  const earlier = wordsOf(answer).slice(0, -1);
  if (earlier.includes(last)) return false;
  const longer = [...evidence.words(), ...earlier].filter((word) => word.startsWith(last));
  return longer.length > 0 && !longer.some((word) => /^.?(?:s|d|ed|ing|ly|er)$/.test(word.slice(last.length)));
}

function stopsShort(draft: Draft, evidence: Evidence): boolean {
  const { lines, sentences, own, answer, sections } = draft;
  const line = lines.at(-1);
  const last = sentences.at(-1);
  if (!line || !last || answer.slice(line.end).trim()) return false;
  if (line.isHeading || /^(?:[-*]|\d{1,3}\.)$/.test(line.text)) return true;
  if (last.line !== line || own.at(-1) !== last || FINISHED.test(line.text.slice(-8))) return false;
  const count = (mark: string) => line.text.split(mark).length - 1;
  if (
    count("`") % 2 ||
    count("**") % 2 ||
    count("(") > count(")") ||
    count("「") > count("」") ||
    (count('"') % 2 && !/\d"/.test(line.text))
  )
    return true;
  if (DANGLING.test(line.text.slice(-12)) || line.text.endsWith(":")) return true;

  const others = lines.filter(
    (other) => other !== line && !other.isHeading && !other.text.endsWith(":") && wordsOf(other.text).length >= 5,
  );
  const isItem = (text: string) => /^(?:[-*+•|]|\d{1,3}[.)]) /.test(text);
  const peers = others.filter((other) => isItem(other.text) === isItem(line.text));
  const finishedHere = sentences.filter((sentence) => sentence.line === line).length - 1;
  const punctuates = peers.length ? share(peers, ({ text }) => FINISHED.test(text.slice(-8))) >= 0.8 : finishedHere > 0;
  if (endsInsideWord(line.text, draft, evidence) && (punctuates || !peers.length)) return true;
  if (!punctuates) return !peers.length && WEAK_ENDING.test(line.text.slice(-12)) && !isItem(line.text);
  if (WEAK_ENDING.test(line.text.slice(-12))) return true;
  const endsOnName = /[`)\]|]$/.test(line.text) || pathsIn(line.text).at(-1)?.end === line.text.length;
  // A line added by hand above our record often has no full stop, and neither has a closing label.
  const isNote = finishedHere === 0 && (sections.length > 0 || endsOnName || /^[^:]{1,24}:/.test(line.text));
  return !isNote && peers.length + finishedHere >= 2;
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
