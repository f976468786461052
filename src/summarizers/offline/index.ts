// The summariser that needs no model: it quotes the agent's own conclusions from across the history.
import type { Fact, Material } from "../../core/facts/fact.ts";
import { plural } from "../../core/format.ts";
import { neutralise, quoteLine, startOf } from "../../core/summary/quote.ts";
import { accountOf, GOAL, NOTHING_SAID } from "./account.ts";
import { type Candidate, candidatesOf } from "./candidates.ts";
import { select } from "./select.ts";

const HEADINGS_SIZE = 90;
/** With less room than this, the record's copy of the first request has to do. */
const ROOM_FOR_GOAL = 1200;

/** At most `roomInChars` characters, but never fewer than one whole sentence. `focus` favours statements about it. */
export function offlineProse(material: Material, facts: Fact[], roomInChars: number, focus?: string): string {
  const candidates = candidatesOf(material, roomInChars);
  const goal = roomInChars >= ROOM_FOR_GOAL && !material.partial ? goalOf(facts, Math.min(300, roomInChars / 12)) : "";
  const order = new Map(candidates.map((candidate, index) => [candidate, index]));
  const write = (chosen: Candidate[]) =>
    neutralise(goal + accountOf(chosen.toSorted((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0))));

  const chosen = select(candidates, facts, roomInChars - goal.length - HEADINGS_SIZE, focus);
  while (chosen.length) {
    const prose = write(chosen);
    if (prose.length <= roomInChars) return prose;
    for (let over = prose.length - roomInChars; over > 0; ) over -= chosen.pop()?.text.length ?? over;
  }
  return lastWords(candidates, roomInChars) ?? withoutStatements(material, facts, roomInChars);
}

/** The first request that says what is wanted, as a paragraph. */
function goalOf(facts: Fact[], length: number): string {
  const first = facts.find(({ kind, text }) => kind === "words" && text.length > 12 && !/^[/!]\S*$/.test(text));
  if (!first) return "";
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

function withoutStatements({ history }: Material, facts: Fact[], room: number): string {
  const calls = history.reduce((sum, { toolCalls }) => sum + (toolCalls?.length ?? 0), 0);
  const counted = `${NOTHING_SAID}; it made ${plural(calls, "tool call")}.`;
  const remark = calls && counted.length <= room ? counted : `${NOTHING_SAID}.`;
  const length = Math.min(300, room - remark.length - GOAL.length - 5);
  return (length >= 20 ? goalOf(facts, length) : "") + remark;
}
