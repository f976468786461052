// Puts a whole summary together: lists the candidates, chooses among them once, and renders the choice.
import { carriedBy } from "../facts/carried.ts";
import { collectFacts } from "../facts/collect.ts";
import { conversationOf } from "../facts/conversation.ts";
import type { FoldedHistory } from "../facts/fact.ts";
import { activityOf } from "../facts/work.ts";
import { isLegend } from "../record/legend.ts";
import { neutralise } from "../record/quote.ts";
import { FOOTER_RULE, SOME_LEFT_OUT } from "../record/sections.ts";
import { CHARS_PER_TOKEN, type Entry } from "../session/message.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../session/wrapper.ts";
import type { Budget } from "./budget.ts";
import { layOutConversation } from "./conversation.ts";
import type { Item } from "./item.ts";
import { describeRequest } from "./openings.ts";
import { listPassages } from "./passages.ts";
import { withShortPaths } from "./paths.ts";
import { offerFromEnds, rankDocuments, rankNeeded, rankReplies } from "./priorities.ts";
import { listItems, renderSummary } from "./render.ts";
import { type Candidate, FRAME, interleave, type Offer, offerWhole, Selection, sizeOf } from "./selection.ts";
import { fixBullet, listUnspoken, type Needed, quoteFact, quoteKept, quoteReports, quoteText } from "./standing.ts";
import { stateBullets } from "./state.ts";
import { rankWorkingSet } from "./working-set.ts";
import { weighNames } from "./worth.ts";

export interface SummaryParts {
  /** Without the passages that the person struck out. */
  material: FoldedHistory;
  /** The messages after the cut. */
  tail: readonly Entry[];
  budget: Budget;
  /** It is never cut. */
  prose: string;
  /** A model's or the person's prose costs no must-keep fact its place, so it can take the summary over its budget. */
  isProseGiven: boolean;
  /** One closing line. It gives way if the must-keep facts need its room. */
  footer?: string;
  /** What should stay when room is short. */
  focus?: string;
  /** The ids of items and of facts. */
  kept: ReadonlySet<string>;
  dropped: ReadonlySet<string>;
  /** The agent's own compaction runs too, so the instructions that it puts back are only named. */
  isAgentRestoring?: boolean;
  /** The last thing that is done to each piece of the text. */
  clean(text: string): string;
}

const WRAPPER_SIZE = SUMMARY_OPEN.length + SUMMARY_CLOSE.length + 2;
/** How the room is shared once the conversation is in, or with the replies if not all of them fit. */
const SHARES = { earlier: 30, replies: 20, working: 8, reports: 3, steps: 1.5, rest: 1.5 };

export function composeSummary(parts: SummaryParts): { summary: string; items: Item[] } {
  const { material, budget, isProseGiven, footer, clean } = parts;
  const prose = neutralise(parts.prose).trim();
  const roomIn = (tokens: number) => Math.floor(tokens * CHARS_PER_TOKEN) - WRAPPER_SIZE - prose.length;
  const record = listCandidates(parts, roomIn(budget.usual));
  const { conversation, needed } = record;

  /** What the person chose to keep comes on top of the budget. */
  const begin = (marksEachGap: boolean) => {
    const selection = new Selection(conversation.all, marksEachGap);
    const empty = selection.size;
    selection.take(record.kept, Number.POSITIVE_INFINITY);
    return { selection, extra: selection.size - empty };
  };
  const withAllNeeded = (marksEachGap: boolean, limit: number) => {
    const begun = begin(marksEachGap);
    return begun.selection.take(needed, limit + begun.extra) ? begun : undefined;
  };
  // The marks of gaps can take as much room as short messages do, so they give way before a must-keep fact does.
  const most = roomIn(budget.most) + (isProseGiven ? prose.length : 0);
  const complete = withAllNeeded(true, roomIn(budget.most)) ?? withAllNeeded(false, most);
  const { selection, extra } = complete ?? begin(true);

  let closing = footer ? `\n\n${FOOTER_RULE}\n${neutralise(footer.replace(/\s*\n\s*/g, " "))}` : "";
  // Once facts are lost anyway, the way back to them and where the work stands are worth a little room.
  if (closing.length > (complete ? most + extra - selection.size : most / 8)) closing = "";
  const limitAt = (room: number) => room + extra - closing.length;
  if (!complete) {
    selection.take(
      needed.filter(({ fact }) => fact.kind === "pin"),
      limitAt(most),
    );
    selection.take(rankNeeded(needed), limitAt(most * (7 / 8)) - SOME_LEFT_OUT.length);
    record.candidates.push(...noteLeftOut(needed, selection, limitAt(most)));
  }
  // However much must be kept, half of the usual room is left for the rest, as far as the budget can be extended.
  const wanted = Math.max(roomIn(budget.usual), selection.size - extra + roomIn(budget.usual) / 2);
  fillRoom(selection, record, parts, limitAt(Math.min(wanted, roomIn(complete ? budget.extended : budget.most))));

  const sheet = { candidates: record.candidates, conversation, selection, prose, closing };
  // Session text can hold half of a surrogate pair, which model APIs reject.
  const { summary, spans } = renderSummary(sheet, (text) => clean(text).replace(/\p{Surrogate}/gu, "\ufffd"));
  return { summary, items: listItems(material.history, sheet, spans) };
}

type RecordCandidates = ReturnType<typeof listCandidates>;

/** All but the working set, which depends on the room that these leave. Dropped messages are offered nowhere. */
function listCandidates({ material, tail, kept, dropped, isAgentRestoring }: SummaryParts, room: number) {
  const activity = activityOf(material);
  const conversation = layOutConversation(material);
  const isWanted = ({ quotes = [] }: Candidate) => !quotes.some(({ id }) => dropped.has(id));
  const entries = new Map(material.history.map((entry) => [entry.id, entry]));
  const spoken = new Map(conversation.prompts.map((prompt) => [prompt.said.fact, prompt]));

  const facts = collectFacts(material).filter(({ mustKeep }) => mustKeep);
  // A fact that an earlier release restored is carried as a note, which the fact itself makes needless.
  const texts = new Set(facts.flatMap(({ kind, text }) => (kind === "note" || kind === "supplied" ? [] : text)));
  const distinct = facts.filter(({ kind, text }) => (kind !== "note" && kind !== "supplied") || !texts.has(text));
  const all = withShortPaths(distinct, room / 20).map((fact): Needed => {
    const prompt = spoken.get(fact);
    if (prompt) return { candidate: prompt, parts: prompt.needed, fact };
    return quoteFact(fact, entries.get(fact.source?.entryId ?? ""), isAgentRestoring);
  });
  const standing = all.map(({ candidate }) => candidate).filter(({ section }) => section !== "conversation");

  const said = conversationOf(material).filter(({ entry }) => !dropped.has(entry.id));
  const request = describeRequest(said, tail, room).map((text) => fixBullet("now", text));
  const state = stateBullets(activity, conversationOf(material)).map((text) => fixBullet("state", text));
  const { account, entry: summary } = carriedBy(material);
  const earlier = account ? [quoteText("earlier", "", account, summary)] : [];
  const reports = quoteReports(activity);

  const isKept = ({ quotes = [] }: Candidate) => quotes.some(({ id }) => kept.has(id));
  const keptText = [...standing, ...earlier, ...reports, ...conversation.prompts, ...conversation.replies].filter(
    isKept,
  );
  const quoted = new Set(keptText.flatMap(({ quotes = [] }) => quotes));
  const keptTraffic = material.history
    .filter((entry) => kept.has(entry.id) && listUnspoken(entry) && (!quoted.has(entry) || entry.toolCalls?.length))
    .map((entry) => quoteKept(entry, activity));
  const isRestored = ({ fact }: Needed) =>
    kept.has(fact.id) || (isLegend(fact) && facts.some(({ id }) => kept.has(id)));
  const wanted = <T extends Candidate>(candidates: T[]) => candidates.filter(isWanted);
  return {
    candidates: [...request, ...earlier, ...standing, ...conversation.all, ...reports, ...keptTraffic, ...state],
    conversation,
    kept: [...[...keptText, ...keptTraffic].map(offerWhole), ...all.filter(isRestored)],
    needed: all.filter(({ candidate }) => isWanted(candidate)),
    lead: [...request, ...state],
    earlier: wanted(earlier),
    reports: wanted(reports),
    wanted,
  };
}

/** Says in each list of facts that has lost some that it is not complete. */
function noteLeftOut(needed: readonly Needed[], selection: Selection, limit: number): Candidate[] {
  const notes = (["pin", "note", "supplied", "instructions", "file", "task"] as const).flatMap((name) => {
    const taken = needed.flatMap(({ candidate }) => (candidate.section === name ? selection.taken.has(candidate) : []));
    return taken.includes(true) && taken.includes(false) ? fixBullet(name, SOME_LEFT_OUT) : [];
  });
  selection.take(notes.map(offerWhole), limit);
  return notes;
}

/** Shares out what the must-keep facts leave. */
function fillRoom(selection: Selection, record: RecordCandidates, parts: SummaryParts, limit: number): void {
  const { material, tail, budget, focus = "", kept, dropped } = parts;
  const { conversation, needed, earlier, wanted } = record;
  const newestFirst = (candidates: Candidate[]) => wanted(candidates).reverse().map(offerWhole);
  const pointers = newestFirst(conversation.pointers);
  const lead = interleave([2, record.lead.map(offerWhole)], [1, pointers]);
  selection.take(lead, selection.size + (limit - selection.size) / 2);

  // What that has left of its reserve goes to the facts that are still missing.
  selection.take(needed.filter(({ candidate }) => !selection.taken.has(candidate)).reverse(), limit);

  const replies = wanted(conversation.replies);
  // Repeated messages and older plans. The middle of a paste is tool output in all but its author, and comes later.
  const repeated = wanted(conversation.prompts).filter(({ said }) => !needed.some(({ fact }) => fact === said.fact));
  const words = [...replies, ...repeated];
  const wordsSize = words.reduce((sum, { said }) => sum + said.text.length + FRAME, 0);
  const earlierSize = earlier.reduce((sum, candidate) => sum + sizeOf(offerWhole(candidate)), 0);
  const fitsAll = selection.size + wordsSize + earlierSize <= limit;
  if (fitsAll) selection.take([...earlier.map(offerWhole), ...newestFirst(words)], limit);
  selection.take(fitsAll ? lead : [], limit);

  const filled = fitsAll ? Math.min(limit, selection.size + budget.traffic * CHARS_PER_TOKEN) : limit;
  const room = filled - selection.size;
  const said = conversationOf(material);
  const request = [focus, said.findLast(({ speaker }) => speaker === "user")?.text].join("\n");
  const quotedAlready = new Set([
    ...kept,
    ...dropped,
    ...needed.flatMap(({ fact }) => (fact.kind === "instructions" && fact.source?.entryId) || []),
  ]);
  const passages = listPassages(material).filter(
    ({ entry, edits }) => !quotedAlready.has(entry.id) && !edits.some((edit) => dropped.has(edit.entry.id)),
  );
  const [candidates, working] = rankWorkingSet(passages, {
    ...weighNames([...material.history, ...tail], request),
    tail,
    said: [...selection.taken.values()].map(({ bullet }) => bullet).join("\n"),
    room,
  });
  record.candidates.push(...candidates);

  const unfinished: Offer[] = needed.filter(({ candidate }) => !selection.isWhole(candidate)).reverse();
  const rest = [
    ...unfinished.map(({ candidate }) => offerWhole(candidate)).filter((offer) => sizeOf(offer) < room / 4),
    ...unfinished.flatMap((offer) => offerFromEnds(offer, room / 600)),
    ...newestFirst(repeated),
    ...lead,
  ];
  const offers = interleave(
    [SHARES.earlier, rankDocuments(earlier)],
    [SHARES.replies, fitsAll ? [] : rankReplies({ ...conversation, replies }, room, focus)],
    [SHARES.working, working],
    [SHARES.reports, rankDocuments(record.reports.toReversed())],
    [SHARES.steps, newestFirst(conversation.steps.slice(-Math.ceil(room / FRAME)))],
    [SHARES.rest, rest],
  );
  selection.take(offers, filled);
}
