// Turns the items of Codex's history into entries.
import { type Json, object, text, tryParse } from "../../core/json.ts";
import { type Entry, makeEntry, type ToolCall, tokensIn } from "../../core/session/message.ts";
import { imageTokens, textOf } from "../content.ts";
import { natureOf } from "./typed.ts";

export interface RolloutItem {
  /** As it is stored, to be written again unchanged. Its long strings are shared with `part`. */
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

function callOf({ call_id, type, name, arguments: encoded, input, action }: Json): ToolCall {
  const args = typeof encoded === "string" ? (tryParse(encoded) ?? encoded) : (encoded ?? input ?? action);
  return { id: text(call_id), name: text(name) || text(type), args };
}

const KNOWN_ITEM =
  /^(message|reasoning|agent_message|additional_tools|configuration_update|ghost_snapshot)$|_(call|output)$|compaction/;

export const isKnownItem = ({ type }: Json): boolean => KNOWN_ITEM.test(text(type));

export function partOf(payload: Json, { id, line, time }: Pick<Entry, "id" | "line" | "time">): Entry {
  const type = text(payload.type);
  const entry = (role: Entry["role"], content: string, more: Partial<Entry> = {}, hidden = 0) =>
    makeEntry({ id, line, time, role, content, ...more }, hidden);

  if (type === "message") {
    const content = textOf(payload.content);
    if (payload.role === "assistant") return entry("assistant", content);
    return entry(payload.role === "user" ? "user" : "system", content, natureOf(payload), imageTokens(payload.content));
  }
  if (type === "reasoning") return entry("assistant", "", {}, sealedTokens(payload));
  if (type.endsWith("_output")) {
    const content = textOf(payload.output) || text(object(payload.output).content);
    const outcome = { toolCallId: text(payload.call_id), isError: hasFailed(content) };
    return entry("tool", content, outcome, imageTokens(payload.output));
  }
  // A call with no id, such as a web search, is run by the provider and has no result of its own.
  if (type.endsWith("_call"))
    return entry("assistant", "", text(payload.call_id) ? { toolCalls: [callOf(payload)] } : {});
  if (type.includes("compaction")) return entry("user", "", { isSummary: true }, sealedTokens(payload));
  if (type === "agent_message") return entry("user", textOf(payload.content));
  // Tool definitions, and whatever else a later version adds: what we do not understand, we keep.
  return entry("system", "", { isPrefix: true }, tokensIn(JSON.stringify(payload.tools ?? "")));
}

export const unitOf = (item: RolloutItem): ItemGroup => ({
  entry: item.part.role === "assistant" ? { ...item.part } : item.part,
  items: [item],
});

/** Adds a further item of the same reply. */
export function extend({ entry, items }: ItemGroup, item: RolloutItem): void {
  const { content, toolCalls, tokens } = item.part;
  items.push(item);
  if (content) entry.content = entry.content ? `${entry.content}\n${content}` : content;
  if (toolCalls) entry.toolCalls = [...(entry.toolCalls ?? []), ...toolCalls];
  entry.tokens += tokens;
}
