// Keeps each session's rewrite, and asks the helper again only when it may have changed.
import { statSync } from "node:fs";
import type { RewriteAnswer } from "../../engine/plugin.ts";
import { askHelper } from "../standalone/ask-helper.ts";

const known = new Map<string, { first?: string; answer: RewriteAnswer }>();

/** The agent's own compaction changes its first message, and taking turns back may remove one that we leave out. */
function holds({ sideFile, size, dropped }: RewriteAnswer, ids: unknown[]): boolean {
  const hasDropped = !dropped.length || ids.includes(dropped.at(-1));
  return hasDropped && (statSync(sideFile, { throwIfNoEntry: false })?.size ?? 0) === size;
}

/** `ids` are those of the request's messages. If the helper fails, which it logs, the agent goes on as it last did. */
export async function findRewrite(session: string, ids: (string | undefined)[]): Promise<RewriteAnswer | undefined> {
  const last = known.get(session);
  const first = ids.find(Boolean);
  const usable = last?.first === first ? last?.answer : undefined;
  if (usable && holds(usable, ids)) return usable;
  const answer = await askHelper({ type: "rewrite", session }).catch(() => undefined);
  if (answer) known.set(session, { first, answer });
  return answer ?? (ids.includes(usable?.dropped.at(-1) ?? first) ? usable : undefined);
}
