// The agent's statements that the offline summariser chooses from, with how much each is worth beforehand.
import { carriedBy } from "../../core/facts/carried.ts";
import type { Material } from "../../core/facts/fact.ts";
import { isNarration, type Statement, statementsOf } from "../../core/facts/statements.ts";
import { isPrompt } from "../../core/message.ts";
import { carriedReplies } from "./account.ts";

export interface Reply {
  text: string;
  /** 0 for what an earlier summary said without naming a turn. */
  turn: number;
  endsTurn: boolean;
}

export interface Candidate extends Statement {
  reply: Reply;
  /** It is in the agent's last message. */
  isLatest: boolean;
  weight: number;
}

/** However long the history, only this many times the room is read, so that the cost follows the summary's size. */
const READ_PER_ROOM = 4;
const LEAST_READ = 100_000;
const PLEASANTRY =
  /^(?:(?:you['’]re|you are) (?:\w+ )?(?:right|correct)|(?:good|great|excellent) (?:point|catch|question|idea|call)|I see(?: the (?:issue|problem))?|I found (?:it|the (?:issue|problem))|found it|I understand|got it|perfect|excellent|great|good|done|ok(?:ay)?|sure|understood|sorry|ah|(?:now )?I (?:now )?(?:have|understand) (?:a|the) (?:\w+ ){1,2}(?:picture|understanding)(?: of .*)?)(?: now)?[.!]*$|^(?:API Error|No response requested|Let me know)/i;

export function candidatesOf(material: Material, room: number): Candidate[] {
  const replies = sample(repliesOf(material), Math.max(LEAST_READ, room * READ_PER_ROOM));
  const split = replies
    .map((reply) => ({ reply, statements: statementsOf(reply.text).filter(({ text }) => !PLEASANTRY.test(text)) }))
    .filter(({ statements }) => statements.length);
  return split.flatMap(({ reply, statements }, index) => {
    const isLatest = index === split.length - 1;
    const age = split.length - 1 - index;
    const recency = 1 + (index + 1) / split.length + 1.5 / (1 + age / 2);
    return statements.flatMap((statement) => {
      // An old question or announcement has been overtaken by what followed it.
      const isPassing = age > 1 && (isNarration(statement.text) || /[?？]$/.test(statement.text));
      const weight = recency * (isPassing ? 0.35 : 1) * (reply.endsTurn ? 1.15 : 1);
      return [{ ...statement, reply, isLatest, weight }];
    });
  });
}

function repliesOf(material: Material): Reply[] {
  const { prose, turns } = carriedBy(material);
  const replies = carriedReplies(prose);
  let turn = turns;
  for (const entry of material.history) {
    if (isPrompt(entry)) turn++;
    if (entry.role !== "assistant" || entry.isSummary || !entry.content) continue;
    replies.push({ text: entry.content, turn: Math.max(1, turn), endsTurn: !entry.toolCalls?.length });
  }
  return replies;
}

/** Replies of about `limit` characters in all: the newest, and the rest spread evenly over the older ones. */
function sample(replies: Reply[], limit: number): Reply[] {
  const sizeOf = ({ text }: Reply) => Math.min(text.length, 12_000) + 40;
  const total = (some: Reply[]) => some.reduce((sum, reply) => sum + sizeOf(reply), 0);
  if (total(replies) <= limit) return replies;
  let newest = 0;
  const split = replies.findLastIndex((reply) => {
    newest += sizeOf(reply);
    return newest > limit / 2;
  });
  const older = replies.slice(0, split + 1);
  const closing = older.filter(({ endsTurn }) => endsTurn);
  const pool = total(closing) > limit / 2 ? closing : older;
  const rate = limit / 2 / total(pool);
  let credit = 0;
  const spread = pool.filter((reply) => {
    const taken = credit >= 0;
    credit += sizeOf(reply) * (rate - Number(taken));
    return taken;
  });
  return [...spread, ...replies.slice(split + 1)];
}
