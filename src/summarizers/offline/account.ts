// Writes chosen statements as an account in order, and reads such an account back.
import type { Candidate, Reply } from "./candidates.ts";

export const GOAL = "The first request:";
export const NOTHING_SAID = "No conclusions of the agent are quoted here";
const CONCLUSIONS = "What the agent reported, in its own words:";
const LATEST = "Where the agent left off, in its own words:";

/** `chosen` is in the order of the history. */
export function accountOf(chosen: Candidate[]): string {
  const earlier = chosen.filter(({ isLatest }) => !isLatest);
  const latest = chosen.filter(({ isLatest }) => isLatest);
  return [
    earlier.length ? `${CONCLUSIONS}\n${byTurn(earlier)}` : "",
    latest.length ? `${LATEST}\n${byTurn(latest)}` : "",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A paragraph this long starts a new line at the next message or list. */
const PARAGRAPH = 450;

function byTurn(all: Candidate[]): string {
  // A line that introduces a list is written with the list.
  const chosen = all.filter(({ text }, index) => text !== `${all[index + 1]?.lead}.`);
  let account = "";
  let length = 0;
  chosen.forEach(({ reply, lead, listed, text }, index) => {
    const [previous, next] = [chosen[index - 1], chosen[index + 1]];
    const opens = previous?.reply !== reply || previous.lead !== lead;
    let gap = opens && length > PARAGRAPH ? "\n  - " : " ";
    if (previous?.reply.turn !== reply.turn) gap = `\n- ${reply.turn ? `Turn ${reply.turn}` : "Earlier"}: `;
    const listGoesOn = listed && next?.listed && !next.continues && next.reply === reply && next.lead === lead;
    const stop = /[.!?。！？…;]["”)]?$/.test(text) ? "" : listGoesOn ? ";" : ".";
    const written = `${opens && lead ? `${lead}: ` : ""}${text}${stop}`;
    length = written.length + (gap === " " ? length : 0);
    account += gap + written;
  });
  return account.trimStart();
}

/** The prose of an earlier summary as replies to choose from again, without our own framing. */
export function carriedReplies(prose: string): Reply[] {
  const replies: Reply[] = [];
  for (const line of prose.split("\n")) {
    if (line.startsWith(GOAL) || line === CONCLUSIONS || line === LATEST || line.startsWith(NOTHING_SAID)) continue;
    const label = /^- (?:Turn (\d{1,9})|Earlier): /.exec(line);
    const last = replies.at(-1);
    if (last && !label) last.text += `\n${line}`;
    else replies.push({ text: line.slice(label?.[0].length), turn: Number(label?.[1] ?? 0), endsTurn: true });
  }
  return replies;
}
