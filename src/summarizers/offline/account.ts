// Writes chosen statements as an account in order, and reads such an account back.
import type { AgentReply, Candidate } from "./replies.ts";

export const GOAL = "The first request:";
export const NOTHING_SAID = "No conclusions of the agent are quoted here.";
export const NO_REPLY = "No reply is quoted.";
export const CALLS_MADE = "The agent made";
const CONCLUSIONS = "What the agent reported, in its own words:";
const LATEST = "Where the agent left off, in its own words:";
const FRAMING = [CONCLUSIONS, LATEST, NOTHING_SAID, NO_REPLY];
const COUNT = new RegExp(`^${CALLS_MADE} [\\d,]+ tool calls?\\.$`);
const ASIDE = ", while working";
/** A paragraph this long ends with its message, or with an item of a list that has no lead. */
const PARAGRAPH = 400;

/** `chosen` is in the order of the history. */
export function accountOf(chosen: Candidate[]): string {
  const earlier = chosen.filter(({ isLatest }) => !isLatest);
  const latest = chosen.filter(({ isLatest }) => isLatest);
  return [earlier.length && CONCLUSIONS + byTurn(earlier), latest.length && LATEST + byTurn(latest)]
    .filter(Boolean)
    .join("\n\n");
}

/** A bullet for what was said during a turn and one for its end, and under each one for each list, titled passage or long paragraph. */
function byTurn(chosen: Candidate[]): string {
  let account = "";
  let length = 0;
  chosen.forEach((candidate, index) => {
    const { reply, lead, listed, continues, text, isAside } = candidate;
    const [previous, next] = [chosen[index - 1], chosen[index + 1]];
    const changesLead = previous?.lead !== lead;
    const startsPassage = previous?.reply !== reply || (listed && !continues && !lead);
    let gap = changesLead || (length > PARAGRAPH && startsPassage) ? "\n  - " : " ";
    if (previous?.reply.turn !== reply.turn || previous.isAside !== isAside) gap = `\n- ${turnLabel(candidate)}: `;
    const listGoesOn =
      listed && !continues && next?.listed && !next.continues && next.reply === reply && next.lead === lead;
    const stop = /[.!?。！？…;,]["”)]?$/.test(text) ? "" : listGoesOn ? semicolon(text) : ".";
    const written = `${changesLead ? leadLabel(candidate, chosen) : ""}${text}${stop}`;
    length = written.length + (gap === " " ? length : 0);
    account += gap + written;
  });
  return account;
}

const semicolon = (item: string): string => (/ (?:and|or)$/i.test(item) ? "" : ";");

/** A remark in the middle of the work may be a guess that the turn's conclusion overturned. */
const turnLabel = ({ reply: { turn }, isAside, answers }: Candidate): string =>
  `${turn ? `Turn ${turn}` : "Earlier"}${isAside ? ASIDE : ""}${answers ? `, asked “${answers}”` : ""}`;

/** A list that has lost items says so, or it would be taken for the whole. */
function leadLabel({ lead }: Candidate, chosen: Candidate[]): string {
  if (!lead) return "";
  const items = chosen.filter((each) => each.lead === lead && each.listed && !each.continues).length;
  return `${lead.text}${items < lead.items ? " (in part)" : ""}: `;
}

/** The prose of an earlier summary as replies to choose from again, without our own framing. */
export function carriedReplies(prose: string): AgentReply[] {
  const replies: AgentReply[] = [];
  let isOurs = false;
  for (const line of prose.split("\n")) {
    if (line.startsWith(GOAL) || FRAMING.includes(line) || COUNT.test(line)) continue;
    const label = /^- (?:Turn (\d{1,9})|Earlier)(, while working)?(?:, asked “([^”]*)”)?: /.exec(line);
    const last = replies.at(-1);
    isOurs ||= !!label;
    if (last && !label) last.text += isOurs ? line.replace(/^(?: {2}- )?/, "\n\n") : `\n${line}`;
    else {
      const text = line.slice(label?.[0].length);
      replies.push({ text, turn: Number(label?.[1] ?? 0), prompt: label?.[3], endsTurn: !label?.[2] });
    }
  }
  return replies;
}
