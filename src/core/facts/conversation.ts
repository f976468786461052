// All that the person and the agent said, in order. Nothing here guesses which sentences matter.
import { oncePer } from "../memo.ts";
import type { LabelSpeaker } from "../record/labels.ts";
import { clip, neutralise, quoteLine, takeEnd } from "../record/quote.ts";
import { type Entry, isPrompt } from "../session/message.ts";
import { identifySpeaker } from "../session/speaker.ts";
import { carriedBy } from "./carried.ts";
import type { Fact, FoldedHistory } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";

export interface Said {
  /** `tools` only in what an earlier summary carried. */
  speaker: LabelSpeaker;
  /** Raw session text. */
  text: string;
  turn: number;
  line: number;
  /** The message, or the earlier summary that carried it. */
  entry: Entry;
  /** The question that the session records with an answer. */
  question?: string;
  /** The reply without which a short answer means nothing. */
  answers?: Said;
  /** For the person's words and plans. */
  fact?: Fact;
}

/** A paste up to this long must be kept like typed words. Of a longer one, its ends must. */
const LONGEST_PASTE = 2400;
const CLIPPED_LENGTH = 1400;
const SHORT_ANSWER = 40;
/** An answer that names an option by its label can be this long and still not say what was chosen. */
const LABELLED_ANSWER = 300;
const LONGEST_QUESTION = 200;

export const listSaid = oncePer((material: FoldedHistory): Said[] => {
  const carried = carriedBy(material);
  const own = readSaid(material.history, carried.turns);
  // A summary in the middle of the history repeats the messages before it.
  const repeated = new Set(carried.said.length && !carried.turns ? own.map(({ text }) => text) : []);
  const all = [...carried.said.filter(({ text }) => !repeated.has(text)), ...own];
  const newestPlan = all.findLast(({ speaker }) => speaker === "plan");
  let reply: Said | undefined;
  for (const said of all) {
    if (said.speaker === "agent") reply = said;
    // A newer plan supersedes the older ones, which stay only if there is room.
    if (said.speaker === "plan") said.fact = { ...makeSaidFact(said, "plan"), mustKeep: said === newestPlan };
    if (said.speaker !== "user") continue;
    if (reply && !said.question && said.entry.role === "user" && dependsOn(said.text, reply.text)) said.answers = reply;
    said.fact = makeSaidFact(said, "words");
    reply = undefined;
  }
  return all;
});

function readSaid(history: readonly Entry[], turnsBefore: number): Said[] {
  const all: Said[] = [];
  let turn = turnsBefore;
  const add = (speaker: LabelSpeaker, entry: Entry, written = "", question?: string) => {
    const text = written.trim();
    if (text) all.push({ speaker, text, turn: Math.max(1, turn), line: entry.line, entry, question });
  };
  for (const entry of history) {
    if (entry.isSummary) continue;
    if (isPrompt(entry)) turn++;
    if (identifySpeaker(entry) === "agent") add("agent", entry, entry.content);
    add("user", entry, entry.typed, entry.question);
    add("plan", entry, entry.approvedPlan);
  }
  return all;
}

function makeSaidFact({ text, question, answers, entry, turn }: Said, kind: "words" | "plan"): Fact {
  const pastes = (entry.pastes ?? []).map((paste) => paste.trim()).filter(({ length }) => length > LONGEST_PASTE);
  const needed = pastes.reduce((rest, paste) => rest.replace(paste, () => clip(paste, CLIPPED_LENGTH)), text);
  const asked = question ?? (answers && text.length <= SHORT_ANSWER ? closingQuestion(answers.text) : "");
  return makeFact(kind, neutralise(needed), {
    question: asked ? quoteLine(asked, 2 * LONGEST_QUESTION) : undefined,
    source: sourceOf(entry, turn),
  });
}

const OPTION_LABEL = /^[#*\s|-]{0,8}(?:\p{L}{1,12} )?\(?(\d{1,2}|[A-Za-z])(?:[.):：]|\*\*| [|—–-])/gmu;

function dependsOn(answer: string, reply: string): boolean {
  if (answer.length > LABELLED_ANSWER || /^[/!]/.test(answer)) return false;
  if (answer.length <= SHORT_ANSWER && !/[?？]$/.test(answer)) return true;
  const named: string[] = answer.match(/(?<![\w.'’-])(?:\d{1,2}|[A-Z]|[a-z](?=\)))(?![\w'’]|\.\d)/g) ?? [];
  return named.length > 0 && [...reply.matchAll(OPTION_LABEL)].some(([, label = ""]) => named.includes(label));
}

/** The question with which a reply ends, with the options that follow it, or "". */
export function closingQuestion(reply: string): string {
  const ending = reply.slice(-3 * LONGEST_QUESTION);
  const mark = Math.max(ending.lastIndexOf("?"), ending.lastIndexOf("？"));
  if (mark < 0 || /[\w/=.]/.test(ending[mark + 1] ?? "")) return "";
  const starts = ["\n", ". ", "! ", "。"].map((end) => ending.lastIndexOf(end, mark - 1) + 1);
  const question = ending.slice(Math.max(...starts)).trim();
  // "Which one?" means nothing without what came before it.
  return quoteLine(question.length < 30 ? takeEnd(ending, LONGEST_QUESTION) : question, LONGEST_QUESTION);
}
