// Turns a fold or an undo of the session as we read it into the messages that the mod hands to Claude Code.

import { setTimeout as sleep } from "node:timers/promises";
import type { Entry } from "../../core/session/message.ts";
import { type Compaction, contextWithout } from "../../core/session/transcript.ts";
import {
  type ClaudeSession,
  type Fold,
  joinReminders,
  listLoadedTools,
  openClaudeSession,
} from "../../engine/companion.ts";
import type { Opened } from "../../engine/status.ts";
import type { ModMessage, Plan, Replacement } from "./requests.ts";

export type Held = Opened & { session: ClaudeSession };

const FLUSH_MS = 3000;

/** Claude Code writes its file a moment late, so this reads until the session is as expected, or time is up. */
export async function openWhen(file: string, isReady: (held: Held) => boolean = () => true): Promise<Held> {
  for (const deadline = Date.now() + FLUSH_MS; ; await sleep(100)) {
    const isLast = Date.now() > deadline;
    try {
      const held = await openClaudeSession(file);
      if (isLast || isReady(held)) return held;
    } catch (error) {
      if (isLast || (error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
  }
}

export const openWith = (file: string, handles: string[]): Promise<Held> =>
  openWhen(file, ({ session }) => handles.slice(-1).every((handle) => session.entryIds.has(handle)));

/** Whether the file and the process agree on the conversation. They do not just after a rewind, say. */
export function isInStep({ context, entryIds }: ClaudeSession, handles: string[]): boolean {
  const held = new Set(handles.map((handle) => entryIds.get(handle)));
  return (
    !held.has(undefined) && context.every(({ id, role, isError }) => role !== "assistant" || isError || held.has(id))
  );
}

/** Thinking is signed over the history before it, which a fold or an undo changes. */
function dropThinking({ replay }: ClaudeSession, handles: string[]): string[] {
  const thinking = new Set(replay.links.flatMap(({ id, kind }) => (kind === "thinking" ? id : [])));
  return handles.filter((handle) => !thinking.has(handle));
}

/** Messages that the file does not show yet are newer than any that it does, so they are kept. */
export function planFoldRows(session: ClaudeSession, handles: string[], { cut, summary }: Fold): Replacement {
  const { context, entryIds, replay } = session;
  const folded = new Set(context.slice(0, cut).map(({ id }) => id));
  const kept = handles.slice(handles.findLastIndex((handle) => folded.has(entryIds.get(handle) ?? "")) + 1);
  const firstKept = replay.links.findIndex(({ id }) => id === kept[0]);
  return {
    plan: [{ role: "user", text: summary, toolUses: [] }, ...dropThinking(session, kept)],
    tools: listLoadedTools(replay.active),
    reminders: joinReminders(replay.links, firstKept < 0 ? replay.links.length : firstKept),
  };
}

/**
 * Claude Code no longer holds the folded messages, so they are built again from the file. A mod can build only text
 * and tool traffic: with an image or a PDF among them there is no plan, and the undo waits for the session to close.
 */
export function planUndoRows(
  session: ClaudeSession,
  handles: string[],
  compaction: Compaction,
): Replacement | undefined {
  const { context, entryIds, replay } = session;
  const present = new Set(context.map(({ id }) => id));
  const before = replay.linksBefore.get(compaction.line) ?? [];
  const gone = before.filter((link) => !present.has(replay.entryIds.get(link) ?? link.id));
  if (gone.some(({ setup }) => setup?.isOpaque)) return undefined;

  const held = new Map<string | undefined, string[]>();
  for (const handle of dropThinking(session, handles)) {
    const id = entryIds.get(handle);
    held.set(id, [...(held.get(id) ?? []), handle]);
  }
  const plan = contextWithout(session, compaction).flatMap((entry): Plan => {
    if (present.has(entry.id)) return held.get(entry.id) ?? [];
    const row = buildRow(entry);
    return row.text || row.toolUses.length || row.toolResults ? [row] : [];
  });
  return { plan, tools: listLoadedTools(replay.active), reminders: "" };
}

function buildRow({ role, content: text, toolCalls = [], toolCallId = "", isError = false }: Entry): ModMessage {
  if (role === "tool") {
    return { role: "user", text: "", toolUses: [], toolResults: [{ tool_use_id: toolCallId, text, isError }] };
  }
  const toolUses = toolCalls.map(({ id, name, args }) => ({ tool_use_id: id, tool: name, input: args }));
  return { role: role === "assistant" ? role : "user", text, toolUses };
}
