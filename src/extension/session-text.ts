// How a session is named to the person, and found by what they type.
import { oneLine } from "../core/format.ts";
import type { SessionInfo } from "../protocol/server.ts";

export const nameSession = ({ agentName, title, rewrites }: SessionInfo): string =>
  `${rewrites ? "The chat log" : `${agentName}'s session`} “${oneLine(title, 48)}”`;

/** Whether each of the words is in the session's title, its agent's name or its id. */
export function matchesWords({ title, agentName, id }: SessionInfo, words: string): boolean {
  const text = `${title} ${agentName} ${id}`.toLowerCase();
  return words
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** To stand beside a percentage that rests on no knowledge of the model. */
export const markGuessedWindow = ({ windowSource }: SessionInfo): string =>
  windowSource === "default" ? "default window" : "";
