// Turns the items of Codex's history into entries.
import { type Json, object, text, tryParse } from "../../core/json.ts";
import { type Entry, makeEntry, type ToolCall, tokensIn } from "../../core/session/message.ts";
import { describeUnknown, extendReply, makeEntryWith, makeUnknownEntry, readExtras, textOf } from "../content.ts";
import { findMentionedFiles } from "./editor-context.ts";
import { readAgentMessage } from "./notices.ts";
import { classifyMessage } from "./typed.ts";

export interface RolloutItem {
  /** As it is stored, to be written again unchanged. */
  payload: Json;
  /** What this item alone says. */
  part: Entry;
}

/** The items that make one entry: those of a reply, or any other item alone. */
export interface ItemGroup {
  entry: Entry;
  items: RolloutItem[];
}

const FAILURE =
  /^(Process exited with code|Exit code:) -?[1-9]|^(apply_patch verification failed|Script failed|(exec command|patch) rejected|aborted|failed to |\w+ failed[: ])|"exit_code":\s*-?[1-9]\d*[^"]*("duration_seconds"[^"]*)?$/m;

/** Codex states the outcome before a command's own output, or, in its older JSON form, after it. */
function hasFailed(output: string): boolean {
  if (output.startsWith('{"output"')) return FAILURE.test(output.slice(-80));
  const outputAt = output.indexOf("\nOutput:");
  return FAILURE.test(outputAt < 0 ? (output.slice(0, 200).split("\n")[0] ?? "") : output.slice(0, outputAt));
}

/** Encrypted text is base64 with a fixed overhead. */
const sealedTokens = (payload: Json): number =>
  Math.max(0, Math.round((text(payload.encrypted_content).length * 0.75 - 650) / 4));

function readCall({ call_id, type, name, arguments: encoded, input, action }: Json): ToolCall {
  const args = typeof encoded === "string" ? (tryParse(encoded) ?? encoded) : (encoded ?? input ?? action);
  return { id: text(call_id), name: text(name) || text(type), args };
}

export function readItem(payload: Json, place: Pick<Entry, "id" | "line" | "time">): Entry {
  const type = text(payload.type);
  const entry = (role: Entry["role"], content: string, more: Partial<Entry> = {}, hidden = 0) =>
    makeEntry({ ...place, role, content, ...more }, hidden);

  if (type === "message") {
    const [content, extras] = [textOf(payload.content), readExtras(payload.content)];
    if (payload.role === "assistant") return makeEntryWith({ ...place, role: "assistant", content }, extras);
    const role = payload.role === "user" ? "user" : "system";
    const message = makeEntryWith({ ...place, role, content, ...classifyMessage(payload) }, extras);
    const mentioned = findMentionedFiles(content);
    return mentioned.length ? { ...message, attachments: [...(message.attachments ?? []), ...mentioned] } : message;
  }
  if (type === "reasoning")
    return entry("assistant", "", { thinkingTokens: sealedTokens(payload) }, sealedTokens(payload));
  if (type.endsWith("_output")) {
    const content = textOf(payload.output) || text(object(payload.output).content);
    const outcome = { toolCallId: text(payload.call_id), isError: hasFailed(content) };
    return makeEntryWith({ ...place, role: "tool", content, ...outcome }, readExtras(payload.output));
  }
  if (type.endsWith("_call")) {
    if (text(payload.call_id)) return entry("assistant", "", { toolCalls: [readCall(payload)] });
    // A call with no id, such as a web search, is run by the provider and has no result of its own.
    return entry("assistant", "", { kind: "unknown", name: type, body: describeUnknown(payload.action ?? payload) });
  }
  if (type.includes("compaction")) return entry("user", "", { isSummary: true }, sealedTokens(payload));
  if (type === "agent_message") return entry("user", textOf(payload.content), readAgentMessage(payload));
  if (payload.tools || type === "configuration_update") {
    return entry(
      "system",
      "",
      { isPrefix: true, name: "Tool definitions" },
      tokensIn(JSON.stringify(payload.tools ?? "")),
    );
  }
  return makeUnknownEntry(place, type, payload);
}

export const startGroup = (item: RolloutItem): ItemGroup => ({
  entry: item.part.role === "assistant" ? { ...item.part } : item.part,
  items: [item],
});

/** Adds a further item of the same reply. */
export function extend({ entry, items }: ItemGroup, item: RolloutItem): void {
  items.push(item);
  extendReply(entry, item.part);
}
