// Writes recorded events in Pi's session format 3.
import { randomBytes, randomUUID } from "node:crypto";
import { join } from "node:path";
import { tokensIn } from "./recorder.js";

const MODEL = { api: "anthropic-messages", provider: "anthropic", model: "claude-sonnet-4-5" };
const PREFIX_TOKENS = 1900;
const NO_COST = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };

const textBlocks = (text) => (text ? [{ type: "text", text }] : []);

function toolOf({ tool, path, content, before, after, command, output }) {
  if (tool === "bash") return { args: { command }, output };
  if (tool === "read") return { args: { path }, output };
  if (tool === "write") return { args: { path, content }, output: `Successfully wrote to ${path}` };
  return { args: { path, edits: [{ oldText: before, newText: after }] }, output: `Successfully edited ${path}` };
}

/** The session's `{id, path, records}`, with `path` relative to HOME. A compaction keeps the last turn. */
export function piSession({ events, workspace }, { title, start, duration }) {
  const header = {
    type: "session",
    version: 3,
    id: randomUUID(),
    timestamp: new Date(start).toISOString(),
    cwd: workspace,
  };
  const entries = [];
  let time = start;
  let used = PREFIX_TOKENS;
  let lastTurn;

  const append = (type, fields) => {
    const id = randomBytes(4).toString("hex");
    entries.push({
      type,
      id,
      parentId: entries.at(-1)?.id ?? null,
      timestamp: new Date(time).toISOString(),
      ...fields,
    });
    return id;
  };
  const say = (message) => {
    used += tokensIn(JSON.stringify(message.content));
    return append("message", { message: { ...message, timestamp: time } });
  };

  const reply = ({ text, calls }) => {
    const tools = calls.map((call) => ({
      id: `toolu_${randomBytes(12).toString("hex")}`,
      name: call.tool,
      ...toolOf(call),
    }));
    const uses = tools.map(({ id, name, args }) => ({ type: "toolCall", id, name, arguments: args }));
    const content = [...textBlocks(text), ...uses];
    const output = tokensIn(JSON.stringify(content));
    const usage = { input: used, output, cacheRead: 0, cacheWrite: 0, totalTokens: used + output, cost: NO_COST };
    say({ role: "assistant", content, ...MODEL, usage, stopReason: tools.length > 0 ? "toolUse" : "stop" });
    for (const tool of tools) {
      say({
        role: "toolResult",
        toolCallId: tool.id,
        toolName: tool.name,
        content: textBlocks(tool.output),
        isError: false,
      });
    }
  };

  append("model_change", { provider: MODEL.provider, modelId: MODEL.model });
  append("session_info", { name: title });
  for (const [index, event] of events.entries()) {
    time = start + Math.round((duration * index) / events.length);
    if (event.prompt) {
      lastTurn = { usedBefore: used, id: say({ role: "user", content: textBlocks(event.prompt) }) };
    } else if (event.summary) {
      append("compaction", {
        summary: event.summary,
        firstKeptEntryId: lastTurn.id,
        tokensBefore: used,
        fromHook: false,
      });
      used = PREFIX_TOKENS + tokensIn(event.summary) + used - lastTurn.usedBefore;
    } else reply(event);
  }
  const folder = `--${workspace.replace(/^\//, "").replace(/[/\\:]/g, "-")}--`;
  const name = `${header.timestamp.replace(/[:.]/g, "-")}_${header.id}.jsonl`;
  return { id: header.id, path: join(".pi", "agent", "sessions", folder, name), records: [header, ...entries] };
}
