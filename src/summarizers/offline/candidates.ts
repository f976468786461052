// The agent's statements that the offline summariser chooses from, with how much each is worth beforehand.

import { carriedBy } from "../../core/facts/carried.ts";
import type { FoldedHistory } from "../../core/facts/fact.ts";
import { isNarration, LONGEST_MESSAGE, statementsOf } from "../../core/facts/statements.ts";
import { quoteLine } from "../../core/record/quote.ts";
import { isPrompt } from "../../core/session/message.ts";
import { carriedReplies } from "./account.ts";
import { overturnedClaims } from "./overturned.ts";
import type { AgentReply, Candidate } from "./replies.ts";

/** However long the history, only this many times the room is read, so that the cost follows the summary's size. */
const READ_PER_ROOM = 3;
const LEAST_READ = 100_000;
const PLEASANTRY =
  /^(?:(?:you['’]re|you are) (?:\w+ )?(?:right|correct)|(?:that['’]s )?(?:an? )?(?:good|great|excellent) (?:point|catch|question|idea|call|observation)|I see(?: the (?:issue|problem))?|I found (?:it|the (?:issue|problem))|found it|(?:now )?I understand|got it|perfect|excellent|great|good|done|ok(?:ay)?|sure|understood|agreed|absolutely|sorry|ah|all done|interesting|you['’]re welcome|(?:good|great|excellent) progress|(?:now )?I(?: now| have|['’]ve)? (?:have|got|see|understand) (?:a|the|enough) (?:\w+ ){0,2}(?:picture|understanding|context)(?: (?:of|to) .*)?|here['’]s (?:a summary|what)\b[^:`]*)(?: now)?[.!]*$|^(?:API Error|No response requested|Let me know)/i;
const INTERJECTION = /^(?:I see(?: the (?:issue|problem))?|Ah|Good|Perfect|Great)(?: [-—]|,) ([a-z](?=[a-z]* )|[^a-z])/;
const GIVES_REASON =
  /\b(?:because|since|instead|rather than|so that|to (?:avoid|prevent|keep|preserve))\b|, (?:as|so) /i;
const REFERS_BACK =
  /^(?:\(|(?:this|that|these|those|it(?! (?:seems|looks|appears|turns))|its|they|so|but|or|however|instead|otherwise|which|both)\b)/i;
/** Only the rest of the same message is announced like this, so it is never a promise. */
const PRELUDE = /^(?:now,? )?let me\b/i;
/** Announcing a change to a named thing tells what was done. Announcing a look tells nothing. */
const LOOKING =
  /^(?:\S+ ){0,5}?(?:check|look|see|read|find|search|examine|explore|inspect|investigate|verify|debug|understand|run|rerun|test|try)(?:n?ing)? /i;
/** Anything shorter is an exclamation, or half an exchange such as "All five." */
const SHORTEST = 24;
/** A closing message tends to open with its outcome, which the details need before them. */
const OPENING = 1.5;
const BARE = 10;
const LONGEST_QUESTION = 120;

export function candidatesOf(material: FoldedHistory, room: number): Candidate[] {
  const replies = sample(repliesOf(material), Math.max(LEAST_READ, room * READ_PER_ROOM));
  const isOverturned = overturnedClaims(material.history);
  const split = replies
    .map((reply) => ({
      reply,
      statements: statementsOf(reply.text.replace(INTERJECTION, (_, first) => first.toUpperCase())).filter(
        ({ text }) => !PLEASANTRY.test(text) && !isOverturned(text, reply.line ?? 0),
      ),
    }))
    .filter(({ statements }) => statements.length);
  const isUnderWay = !split.at(-1)?.reply.endsTurn;
  return split.flatMap(({ reply, statements }, index) => {
    const age = split.length - 1 - index;
    const recency = 1 + (index + 1) / split.length + 1.5 / (1 + age / 2);
    const isOld = age > (isUnderWay ? 2 : 0);
    return statements.flatMap((statement, place): Candidate[] => {
      const { text, lead, listed } = statement;
      const leansBack = !listed && REFERS_BACK.test(text);
      // What the agent says that it will do, as it hands back to the person, is a promise and no narration.
      const isPassing = reply.endsTurn
        ? PRELUDE.test(text) && place < statements.length - 1
        : !listed && (isNarration(text) || text.length < SHORTEST);
      const announces = isPassing && !GIVES_REASON.test(text);
      if (announces && isOld && isNarration(text) && (LOOKING.test(text) || !text.includes("`"))) return [];
      const isOvertaken = isOld && (announces || /[?？]$/.test(text));
      const isElliptical = place === 0 && !lead && (leansBack || text.length < SHORTEST);
      const candidate = {
        ...statement,
        reply,
        isLatest: age === 0,
        isOvertaken,
        isAside: isOld && !reply.endsTurn,
        refersBack: leansBack && (place > 0 || reply.prompt === undefined),
        answers: isElliptical ? questionOf(reply) : undefined,
        weight:
          recency * (reply.endsTurn ? 1.15 : 1) * (age ? 1 : 1.5) * (reply.endsTurn && !place && !listed ? OPENING : 1),
      };
      // A bare "Yes." is nothing without its question.
      return age && text.length < BARE && !listed && !candidate.answers ? [] : [candidate];
    });
  });
}

function questionOf({ prompt = "" }: AgentReply): string | undefined {
  return prompt.length <= LONGEST_QUESTION && /[?？]$/.test(prompt) ? quoteLine(prompt, LONGEST_QUESTION) : undefined;
}

function repliesOf(material: FoldedHistory): AgentReply[] {
  const { prose, turns } = carriedBy(material);
  const replies = carriedReplies(prose);
  let turn = turns;
  let said = "";
  let prompt: string | undefined;
  for (const entry of material.history) {
    if (isPrompt(entry)) {
      turn++;
      prompt = entry.typed;
    }
    // What the agent set out to do and the person refused would read as done.
    if (entry.typed && entry.isError && replies.at(-1)?.text === said) replies.pop();
    if (entry.role === "assistant") said = entry.content;
    if (entry.role !== "assistant" || entry.isSummary || !entry.content) continue;
    replies.push({
      text: entry.content,
      turn: Math.max(1, turn),
      line: entry.line,
      prompt,
      endsTurn: !entry.toolCalls?.length,
    });
    prompt = undefined;
  }
  return replies;
}

/** Replies of about `limit` characters in all: the newest, and the rest spread evenly over the older ones. */
function sample(replies: AgentReply[], limit: number): AgentReply[] {
  const sizeOf = ({ text }: AgentReply) => Math.min(text.length, LONGEST_MESSAGE) + 40;
  const total = (some: AgentReply[]) => some.reduce((sum, reply) => sum + sizeOf(reply), 0);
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
