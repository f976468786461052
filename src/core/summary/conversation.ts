// Lays the history out as the record's conversation. Every message has its place in it, whatever its kind.
import type { Step } from "../activity/steps.ts";
import { listSaid, type Said } from "../facts/conversation.ts";
import type { Fact, FoldedHistory } from "../facts/fact.ts";
import { activityOf } from "../facts/work.ts";
import { groupBy } from "../lists.ts";
import { lazy, oncePer } from "../memo.ts";
import { type LabelSpeaker, placeLabel, turnLabel } from "../record/labels.ts";
import { CLIP_MARK, neutralise, quoteLine } from "../record/quote.ts";
import { bullet } from "../record/sections.ts";
import type { Attachment, Entry } from "../session/message.ts";
import { identifySpeaker } from "../session/speaker.ts";
import { splitBlocks } from "../text/markdown.ts";
import { splitPieces } from "../text/output.ts";
import { type Candidate, joinParts } from "./selection.ts";
import { tellSteps } from "./step-lines.ts";

export interface Spoken extends Candidate {
  said: Said;
  /** The parts that its fact consists of: all but the middles of pastes. */
  needed: number[];
  write(taken: ReadonlySet<number>, withQuestion?: boolean): string;
}

/** Each list is oldest first. */
export interface Conversation {
  all: Candidate[];
  /** The person's words, and the plans that they approved. */
  prompts: Spoken[];
  replies: Spoken[];
  /** A line for each report, attachment, notification and unknown record. */
  pointers: Candidate[];
  /** A line for each run of steps, and for the client's texts and the provider's errors. */
  steps: Candidate[];
}

const LONGEST_RUN = 12;
const LONGEST_NOTICE = 200;
/** About two sentences. Anything shorter would no longer say what was asked. */
const PROMPT_PIECE = 160;
/** A longer paragraph of a reply can be taken in pieces. */
const LONGEST_PARAGRAPH = 1200;
/** A bullet is written anew for each block that is taken, so a reply with more has them in groups. */
const MOST_BLOCKS = 200;

/** Whether a summary has to account for the message. */
export const needsAccount = (entry: Entry): boolean => !entry.isSummary && !entry.isPrefix && entry.kind !== "resent";

export const layOutConversation = oncePer((material: FoldedHistory): Conversation => {
  const conversation: Conversation = { all: [], prompts: [], replies: [], pointers: [], steps: [] };
  const activity = activityOf(material);
  const spoken = listSaid(material);
  const saidAt = groupBy(spoken, ({ entry }) => entry);
  const stepsAt = groupBy(activity.steps(), ({ entry }) => entry);
  const reportsAt = groupBy(activity.reports(), ({ entry }) => entry);
  let run: { steps: Step[]; covers: Entry[] } | undefined;

  function add<T extends Candidate>(list: T[], candidate: T): void {
    list.push(candidate);
    conversation.all.push(candidate);
    run = undefined;
  }
  function addSaid(said: Said): void {
    if (said.speaker === "tools") add(conversation.steps, tellInLine("tools", said.entry, neutralise(said.text)));
    else add(said.fact ? conversation.prompts : conversation.replies, quoteSaid(said));
  }
  function addToRun(entry: Entry): void {
    if (!run || (entry.toolCalls?.length && run.steps.length >= LONGEST_RUN)) {
      const started = { steps: [], covers: [] };
      add(conversation.steps, tellRun(started.steps, started.covers));
      run = started;
    }
    run.covers.push(entry);
    run.steps.push(...(stepsAt.get(entry) ?? []));
  }

  for (const said of spoken) if (said.entry.isSummary) addSaid(said);
  // The results of calls that were made together stay in one run, even if one of them has a line of its own.
  const waiting = new Map<string | undefined, Entry[]>();
  const unplaced: Entry[] = [];
  for (const entry of material.history.filter(needsAccount)) {
    const count = conversation.all.length;
    if (entry.role === "tool") (waiting.get(entry.toolCallId) ?? run?.covers ?? unplaced).push(entry);
    for (const said of saidAt.get(entry) ?? []) addSaid(said);
    const reports = reportsAt.get(entry) ?? [];
    for (const { title, text } of reports) add(conversation.pointers, tellNotice("report", entry, title, text));
    const kind = reports.length ? undefined : findNoticeKind(entry);
    const list = kind === "client" || kind === "provider-error" ? conversation.steps : conversation.pointers;
    if (kind) add(list, tellNotice(kind, entry, entry.name, entry.body ?? entry.content));
    const attached = entry.attachments?.map(describeAttachment).join(", ");
    if (attached) add(conversation.pointers, tellInLine("attachment", entry, attached));
    const isStray = unplaced.pop();
    if (entry.toolCalls?.length || stepsAt.has(entry) || (isStray && conversation.all.length === count))
      addToRun(entry);
    for (const { id } of entry.toolCalls ?? []) waiting.set(id, run?.covers ?? []);
  }
  return conversation;
});

function findNoticeKind(entry: Entry): LabelSpeaker | undefined {
  if (entry.kind && entry.kind !== "resent") return entry.kind;
  return identifySpeaker(entry) === "system" && entry.content.trim() ? "client" : undefined;
}

function tellInLine(speaker: LabelSpeaker, entry: Entry, text: string): Candidate {
  const write = () => bullet(placeLabel(speaker, entry), text);
  return { section: "conversation", parts: [text], write, covers: [entry] };
}

/** Reports and instructions are quoted elsewhere, so their line only names them. */
function tellNotice(kind: LabelSpeaker, entry: Entry, name = "", body: string): Candidate {
  const isNamed = name && (kind === "report" || kind === "instructions");
  const start = isNamed ? "" : quoteLine(body, LONGEST_NOTICE);
  const candidate = tellInLine(kind, entry, [name && `“${quoteLine(name, 120)}”`, start].filter(Boolean).join(" "));
  return start ? { ...candidate, quotes: [entry], isExcerpt: start.endsWith("…") } : candidate;
}

function describeAttachment({ kind, name, location, mediaType, bytes }: Attachment): string {
  const details = [mediaType, bytes && `${Math.ceil(bytes / 1000)} kB`].filter(Boolean).join(", ");
  const title = name ?? location;
  return [kind, title && `“${quoteLine(title, 160)}”`, details && `(${quoteLine(details, 60)})`]
    .filter(Boolean)
    .join(" ");
}

/** The lists are still being filled, so it is worded when it is first needed. */
function tellRun(steps: Step[], covers: Entry[]): Candidate {
  const place = () => covers.find(({ role }) => role === "tool") ?? (covers[0] as Entry);
  const parts = lazy(() => [tellSteps(steps, place()) || "waited for a job or got its output"]);
  return {
    section: "conversation",
    get parts() {
      return parts();
    },
    write: () => bullet(placeLabel("tools", place()), parts().join("")),
    covers,
  };
}

function quoteSaid(said: Said): Spoken {
  const { speaker, turn, entry, fact } = said;
  const split = lazy(() => (fact ? splitPrompt(neutralise(said.text), fact) : splitReply(neutralise(said.text))));
  return {
    section: "conversation",
    said,
    get parts() {
      return split().parts;
    },
    get needed() {
      return split().needed;
    },
    write(taken, withQuestion = true) {
      const text = joinParts(split().parts, taken);
      const isShortened = taken.size < split().parts.length || (entry.isSummary && text.includes(CLIP_MARK));
      const question = withQuestion ? fact?.question : undefined;
      return bullet(turnLabel(speaker, turn, isShortened ? entry : undefined, question), text);
    },
    quotes: [entry],
    covers: [entry],
  };
}

function splitReply(text: string) {
  const isLongParagraph = (block: string) => block.length > LONGEST_PARAGRAPH && !block.trim().includes("\n");
  const parts = splitBlocks(text).flatMap((block) => (isLongParagraph(block) ? splitPieces(block, 600) : block));
  const together = Math.ceil(parts.length / MOST_BLOCKS);
  const groups = groupBy(parts.keys(), (index) => Math.floor(index / together));
  return { parts: [...groups.values()].map((group) => group.map((index) => parts[index]).join("")), needed: [] };
}

/** The fact's text is the message with a mark in place of the middle of each long paste. */
function splitPrompt(text: string, fact: Fact) {
  const parts: string[] = [];
  const needed: number[] = [];
  let from = 0;
  for (const piece of fact.text === text ? [text] : fact.text.split(CLIP_MARK).map((each) => each.trim())) {
    const start = Math.max(from, fact.text.endsWith(piece) ? text.lastIndexOf(piece) : text.indexOf(piece, from));
    if (start > from) parts.push(text.slice(from, start));
    from = start + piece.length;
    if (/\s/.test(text.charAt(from))) from++;
    for (const part of splitPieces(text.slice(start, from), PROMPT_PIECE)) needed.push(parts.push(part) - 1);
  }
  return { parts, needed };
}
