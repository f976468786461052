// The summariser that needs no model: it quotes the agent's own conclusions from across the history.

import type { Fact, FoldedHistory } from "../../core/facts/fact.ts";
import { plural } from "../../core/format.ts";
import { neutralise, quoteLine, startOf } from "../../core/record/quote.ts";
import { accountOf, CALLS_MADE, GOAL, NO_REPLY, NOTHING_SAID } from "./account.ts";
import { candidatesOf } from "./candidates.ts";
import type { Candidate } from "./replies.ts";
import { select } from "./select.ts";

const HEADINGS_SIZE = 90;
const GOAL_FRAME = GOAL.length + 5;
/** With less room than this, the record's copy of the first request has to do. */
const ROOM_FOR_GOAL = 1200;
/** An account this short tells too little of the work without the request. */
const THIN = 200;

interface Wishes {
  /** Favours statements about it. */
  focus?: string;
  /** Passages of an earlier attempt that the gate objected to. */
  without?: string[];
}

/** At most `room` characters, but never fewer than one whole sentence. */
export function offlineProse(
  material: FoldedHistory,
  facts: Fact[],
  room: number,
  { focus, without = [] }: Wishes = {},
): string {
  const candidates = candidatesOf(material, room).filter(
    ({ text }) => !without.some((passage) => passage.includes(text) || text.includes(passage)),
  );
  const goal = room >= ROOM_FOR_GOAL && !material.partial ? goalOf(facts, Math.min(300, room / 12)) : "";
  const chosen = select(candidates, facts, room - goal.length - HEADINGS_SIZE, focus);
  while (chosen.length) {
    const taken = new Set(chosen);
    const account = neutralise(accountOf(candidates.filter((candidate) => taken.has(candidate))));
    const left = room - account.length;
    if (goal.length <= left)
      return (account.length < THIN ? goalOf(facts, Math.min(300, left - GOAL_FRAME)) : goal) + account;
    for (let over = goal.length - left; over > 0; ) over -= chosen.pop()?.text.length ?? over;
  }
  return lastWords(candidates, room) ?? withoutStatements(material, facts, room);
}

/** The first request that says what is wanted, as a paragraph. */
function goalOf(facts: Fact[], length: number): string {
  const first = facts.find(({ kind, text }) => kind === "words" && text.length > 12 && !/^[/!]\S*$/.test(text));
  if (!first || length < 20) return "";
  const request = quoteLine(first.text, 2 * length);
  return `${GOAL} “${request.length > length ? `${startOf(request, length - 2)} …` : request}”\n\n`;
}

/** When no statement fits whole: the start of the newest one that says something. */
function lastWords(candidates: Candidate[], room: number): string | undefined {
  const last = candidates.findLast(({ text }) => text.length >= 30);
  if (!last) return undefined;
  const frame = accountOf([{ ...last, lead: undefined, answers: undefined, text: "…" }]).length + 1;
  if (room - frame < 30) return undefined;
  const text = last.text.length > room - frame ? `${startOf(last.text, room - frame)} …` : last.text;
  return neutralise(accountOf([{ ...last, lead: undefined, answers: undefined, text }]));
}

/** Our own words stay few, since they are English and the conversation may not be. */
function withoutStatements({ history }: FoldedHistory, facts: Fact[], room: number): string {
  const calls = history.reduce((sum, { toolCalls }) => sum + (toolCalls?.length ?? 0), 0);
  const remark = calls ? `${CALLS_MADE} ${plural(calls, "tool call")}.` : NO_REPLY;
  const goal = goalOf(facts, Math.min(300, room - remark.length - GOAL_FRAME));
  return goal ? goal + remark : NOTHING_SAID;
}
