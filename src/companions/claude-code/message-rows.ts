// Turns a fold or an undo of the session as we read it into the messages that the mod hands to Claude Code.

import { setTimeout as sleep } from "node:timers/promises";
import { type Entry, messageTokens } from "../../core/session/message.ts";
import { type Compaction, contextWithout } from "../../core/session/transcript.ts";
import { type ClaudeSession, openClaudeSession } from "../../engine/companion.ts";
import type { Opened } from "../../engine/status.ts";
import type { ModMessage, Plan } from "./requests.ts";

export type Held = Opened & { session: ClaudeSession };

const FLUSH_MS = 3000;

/** Claude Code writes its file a moment late, so this reads until the session is as expected, or time is up. */
export async function openWhen(file: string, isReady: (session: ClaudeSession) => boolean = () => true): Promise<Held> {
  for (const deadline = Date.now() + FLUSH_MS; ; await sleep(100)) {
    const isLast = Date.now() > deadline;
    try {
      const held = await openClaudeSession(file);
      if (isLast || isReady(held.session)) return held;
    } catch (error) {
      if (isLast || (error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
  }
}

export const openWith = (file: string, handles: string[]): Promise<Held> =>
  openWhen(file, ({ entryIds }) => handles.slice(-1).every((handle) => entryIds.has(handle)));

/** Whether the file and the process agree on the conversation. They do not just after a rewind, say. */
export function isInStep({ context, entryIds }: ClaudeSession, handles: string[]): boolean {
  const held = new Set(handles.map((handle) => entryIds.get(handle)));
  return (
    !held.has(undefined) && context.every(({ id, role, isError }) => role !== "assistant" || isError || held.has(id))
  );
}

/** Messages that the file does not show yet are newer than any that it does, so they are kept. */
export function foldPlan({ context, entryIds }: ClaudeSession, handles: string[], cut: number, summary: string): Plan {
  const folded = new Set(context.slice(0, cut).map(({ id }) => id));
  const lastFolded = handles.findLastIndex((handle) => folded.has(entryIds.get(handle) ?? ""));
  return [{ role: "user", text: summary, toolUses: [] }, ...handles.slice(lastFolded + 1)];
}

/**
 * Claude Code no longer holds the folded messages, so they are built again from the file. A mod can build only text
 * and tool traffic: with an image among them there is no plan, and the undo waits for the session to close.
 */
export function undoPlan(session: ClaudeSession, handles: string[], compaction: Compaction): Plan | undefined {
  const held = new Map<string | undefined, string[]>();
  for (const handle of handles) {
    const id = session.entryIds.get(handle);
    held.set(id, [...(held.get(id) ?? []), handle]);
  }
  const present = new Set(session.context.map(({ id }) => id));
  const restored = contextWithout(session, compaction);
  const isGone = ({ id }: Entry) => !present.has(id);
  const hasImage = (entry: Entry) => entry.role !== "assistant" && entry.tokens > messageTokens(entry);
  if (restored.some((entry) => isGone(entry) && !entry.isSummary && hasImage(entry))) return undefined;
  return restored.flatMap((entry): Plan => (isGone(entry) ? [rowOf(entry)] : (held.get(entry.id) ?? [])));
}

function rowOf({ role, content: text, toolCalls = [], toolCallId = "", isError = false }: Entry): ModMessage {
  if (role === "tool") {
    return { role: "user", text: "", toolUses: [], toolResults: [{ tool_use_id: toolCallId, text, isError }] };
  }
  const toolUses = toolCalls.map(({ id, name, args }) => ({ tool_use_id: id, tool: name, input: args }));
  return { role: role === "assistant" ? role : "user", text, toolUses };
}
