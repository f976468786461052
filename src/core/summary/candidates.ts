// Lists all that a record could hold. What the person dropped has its place in the conversation, but is in no other list.
import { carriedBy } from "../facts/carried.ts";
import { collectFacts } from "../facts/collect.ts";
import { listSaid } from "../facts/conversation.ts";
import type { Fact, FoldedHistory } from "../facts/fact.ts";
import { activityOf } from "../facts/work.ts";
import { isLegend } from "../record/legend.ts";
import type { Entry } from "../session/message.ts";
import { type Conversation, layOutConversation, type Spoken } from "./conversation.ts";
import { describeRequest } from "./openings.ts";
import { listPassages } from "./passages.ts";
import { withShortPaths } from "./paths.ts";
import { type Candidate, type Offer, offerWhole } from "./selection.ts";
import { fixBullet, listUnspoken, type Needed, quoteFact, quoteKept, quoteReports, quoteText } from "./standing.ts";
import { stateBullets } from "./state.ts";
import { rankWorkingSet } from "./working-set.ts";

/** What a summary is made of. */
export interface Subject {
  /** Without the passages that the person struck out. */
  material: FoldedHistory;
  /** The messages after the cut. */
  tail: readonly Entry[];
  /** What should stay when room is short. */
  focus?: string;
  /** The ids of items and of facts. */
  kept: ReadonlySet<string>;
  dropped: ReadonlySet<string>;
  /** The agent's own compaction runs too, so the instructions that it puts back are only named. */
  isAgentRestoring?: boolean;
}

/** Each list is oldest first. */
export interface Candidates extends Omit<Conversation, "all"> {
  /** All but the working set, in the order in which each section has them. */
  all: Candidate[];
  conversation: Conversation;
  kept: Offer[];
  /** The must-keep facts, with the instructions in force apart. */
  needed: Needed[];
  instructions: Needed[];
  /** The request in hand, and the state. */
  lead: Candidate[];
  /** Messages that the person repeated later, and plans that newer ones replaced. */
  repeated: Spoken[];
  earlier: Candidate[];
  reports: Candidate[];
  focus: string;
  isAgentRestoring: boolean;
  /** The working set depends on what the summary has `said` already, and on the room for it. */
  rankWorkingSet(said: string, room: number): [Candidate[], Offer[]];
}

/** `room` is the summary's usual size in characters. */
export function listCandidates(subject: Subject, room: number): Candidates {
  const { material, tail, kept, dropped, focus = "", isAgentRestoring = false } = subject;
  const activity = activityOf(material);
  const conversation = layOutConversation(material);
  const isWanted = ({ quotes = [] }: Candidate) => !quotes.some(({ id }) => dropped.has(id));

  const facts = quoteFacts(subject, conversation, room);
  const needed = facts.filter(({ candidate }) => isWanted(candidate));
  const instructions = needed.filter(({ fact }) => fact.kind === "instructions");
  const standing = facts.map(({ candidate }) => candidate).filter(({ section }) => section !== "conversation");
  const neededCandidates = new Set(needed.map(({ candidate }) => candidate));
  const spoken = listSaid(material).filter(({ entry }) => !dropped.has(entry.id));
  const request = describeRequest(spoken, tail, room).map((text) => fixBullet("now", text));
  const state = stateBullets(activity, listSaid(material)).map((text) => fixBullet("state", text));
  const carried = carriedBy(material);
  const earlier = carried.account ? [quoteText("earlier", "", carried.account, carried.entry)] : [];
  const reports = quoteReports(activity);

  const texts = [...standing, ...earlier, ...reports, ...conversation.prompts, ...conversation.replies];
  const keptTexts = texts.filter(({ quotes = [] }) => quotes.some(({ id }) => kept.has(id)));
  const quoted = new Set(keptTexts.flatMap(({ quotes = [] }) => quotes));
  const keptTraffic = material.history
    .filter((entry) => kept.has(entry.id) && listUnspoken(entry) && (!quoted.has(entry) || entry.toolCalls?.length))
    .map((entry) => quoteKept(entry, activity));
  const restored = facts.filter(({ fact }) => kept.has(fact.id));
  const legend = restored.length ? facts.filter(({ fact }) => isLegend(fact)) : [];

  const elsewhere = new Set([...kept, ...dropped, ...instructions.map(({ fact }) => fact.source?.entryId)]);
  const passages = listPassages(material).filter(
    ({ entry, edits }) => !elsewhere.has(entry.id) && !edits.some((edit) => dropped.has(edit.entry.id)),
  );
  const wanted = [focus, spoken.findLast(({ speaker }) => speaker === "user")?.text].join("\n");
  return {
    all: [...request, ...earlier, ...standing, ...conversation.all, ...reports, ...keptTraffic, ...state],
    conversation,
    kept: [...[...keptTexts, ...keptTraffic].map(offerWhole), ...restored, ...legend],
    needed: needed.filter(({ fact }) => fact.kind !== "instructions"),
    instructions,
    lead: [...request, ...state],
    prompts: conversation.prompts.filter(isWanted),
    repeated: conversation.prompts.filter((prompt) => isWanted(prompt) && !neededCandidates.has(prompt)),
    replies: conversation.replies.filter(isWanted),
    pointers: conversation.pointers.filter(isWanted),
    steps: conversation.steps.filter(isWanted),
    earlier: earlier.filter(isWanted),
    reports: reports.filter(isWanted),
    focus,
    isAgentRestoring,
    rankWorkingSet: (said, left) => rankWorkingSet(passages, { material, tail, wanted, said, room: left }),
  };
}

function quoteFacts({ material, isAgentRestoring }: Subject, { prompts }: Conversation, room: number): Needed[] {
  const entries = new Map(material.history.map((entry) => [entry.id, entry]));
  const spoken = new Map(prompts.map((prompt) => [prompt.said.fact, prompt]));
  const facts = collectFacts(material).filter(({ mustKeep }) => mustKeep);
  // A fact that an earlier release restored is carried as a note, which the fact itself makes needless.
  const isNote = ({ kind }: Fact) => kind === "note" || kind === "supplied";
  const texts = new Set(facts.flatMap((fact) => (isNote(fact) ? [] : fact.text)));
  const distinct = facts.filter((fact) => !isNote(fact) || !texts.has(fact.text));
  return withShortPaths(distinct, room / 20).map((fact) => {
    const prompt = spoken.get(fact);
    if (prompt) return { candidate: prompt, parts: prompt.needed, fact };
    return quoteFact(fact, entries.get(fact.source?.entryId ?? ""), isAgentRestoring);
  });
}
