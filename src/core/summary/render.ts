// Writes a selection out, and tells from it what became of each message.
import { groupBy } from "../lists.ts";
import { heading, SECTION_NAMES } from "../record/sections.ts";
import type { Entry } from "../session/message.ts";
import { identifySpeaker } from "../session/speaker.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../session/wrapper.ts";
import type { Span } from "../text/spans.ts";
import { type Conversation, needsAccount } from "./conversation.ts";
import type { Item, ItemKind } from "./item.ts";
import type { Candidate, Selection } from "./selection.ts";

export interface Sheet {
  /** In the order in which each section has them. */
  candidates: Candidate[];
  conversation: Conversation;
  selection: Selection;
  prose: string;
  closing: string;
}

/** The text, and where each candidate or the mark of its gap stands. Every piece of the text goes through `clean`. */
export function renderSummary(sheet: Sheet, clean: (text: string) => string) {
  const { candidates, conversation, selection, prose, closing } = sheet;
  const bullets = selection.listGaps();
  for (const [candidate, { bullet }] of selection.taken) bullets.set(candidate, bullet);
  // A short answer repeats its question only if the reply that asked it is not there whole.
  const whole = new Set(conversation.replies.flatMap((reply) => (selection.isWhole(reply) ? reply.said : [])));
  for (const prompt of conversation.prompts) {
    const { parts } = selection.taken.get(prompt) ?? {};
    if (parts && prompt.said.answers && whole.has(prompt.said.answers)) bullets.set(prompt, prompt.write(parts, false));
  }

  const spans = new Map<Candidate, Span>();
  const sections = groupBy(candidates, ({ section }) => section);
  let summary = SUMMARY_OPEN;
  const startBlock = () => (summary === SUMMARY_OPEN ? "\n" : "\n\n");
  for (const name of SECTION_NAMES) {
    const members = sections.get(name) ?? [];
    if (members.some((candidate) => bullets.has(candidate))) summary += startBlock() + heading(name);
    let gap: Span | undefined;
    for (const candidate of members) {
      const bullet = bullets.get(candidate);
      const start = summary.length + 1;
      if (bullet) summary += `\n${clean(bullet)}`;
      const span = bullet ? { start, end: summary.length } : gap;
      if (name === "conversation" && !selection.taken.has(candidate)) gap = span;
      if (span) spans.set(candidate, span);
    }
    if (name === "now") summary += startBlock() + clean(prose);
  }
  return { summary: `${summary}${clean(closing)}\n${SUMMARY_CLOSE}`, spans };
}

export function listItems(history: readonly Entry[], sheet: Sheet, spans: ReadonlyMap<Candidate, Span>): Item[] {
  const { candidates, conversation, selection } = sheet;
  const byEntry = (list: Candidate[], field: "quotes" | "covers") => {
    const pairs = list.flatMap((candidate) => (candidate[field] ?? []).map((entry) => ({ entry, candidate })));
    const groups = groupBy(pairs, ({ entry }) => entry);
    return (entry: Entry) => (groups.get(entry) ?? []).map(({ candidate }) => candidate);
  };
  const speaking = byEntry([...conversation.prompts, ...conversation.replies], "quotes");
  const quoting = byEntry(candidates, "quotes");
  const covering = byEntry(conversation.all, "covers");
  const isWhole = (candidate: Candidate) => selection.isWhole(candidate) && !candidate.isExcerpt;
  let previous: Span | undefined;
  return history.flatMap((entry): Item | [] => {
    const spoken = speaking(entry);
    const quotes = spoken.length ? spoken : quoting(entry);
    if (!needsAccount(entry) && !quotes.length) return [];
    const taken = quotes.filter((candidate) => selection.taken.has(candidate));
    const isQuoted = spoken.length || entry.isSummary ? quotes.every(isWhole) : taken.some(isWhole);
    // A message with nothing in it but thinking is found next to the one before it.
    previous = spans.get(covering(entry)[0] as Candidate) ?? previous;
    const { id, line, session, tokens } = entry;
    const sections = quotes.map(({ section }) => section);
    const kind = sections.find((name) => name === "instructions" || name === "report") ?? findKind(entry);
    const fate = isQuoted ? "quoted" : taken.length ? "shortened" : "pointed";
    const span = spans.get((taken.find(isWhole) ?? taken[0]) as Candidate) ?? previous;
    return { id, line, ...(session && { session }), author: AUTHORS[identifySpeaker(entry)], kind, tokens, fate, span };
  });
}

const AUTHORS = {
  user: "user",
  agent: "agent",
  tool: "tool",
  summary: "client",
  prefix: "client",
  system: "client",
} as const;

function findKind(entry: Entry): ItemKind {
  const speaker = identifySpeaker(entry);
  if (speaker === "user" || entry.approvedPlan) return "prompt";
  if (speaker === "summary") return speaker;
  if (entry.kind === "instructions" || entry.kind === "report") return entry.kind;
  if (speaker === "agent") return entry.content.trim() ? "reply" : "call";
  return speaker === "tool" ? "output" : "notice";
}
