// Writes recorded events as Claude Code 2.1.358 does.
import { randomBytes, randomUUID } from "node:crypto";
import { join } from "node:path";
import { tokensIn } from "./recorder.js";

const MODEL = "claude-opus-4-6";
const PREFIX_TOKENS = 18_400;

// Readers recognise a refusal by Claude Code's fixed wording.
const REFUSAL =
  "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, " +
  "the new_string was NOT written to the file). To tell you how to proceed, the user said:\n";

const numbered = (text) =>
  text
    .split("\n")
    .map((line, index) => `${index + 1}\t${line}`)
    .join("\n");

function toolOf(call, workspace) {
  const file_path = call.path && join(workspace, call.path);
  switch (call.tool) {
    case "read":
      return { name: "Read", input: { file_path }, content: numbered(call.output) };
    case "write": {
      const content = `File created successfully at: ${file_path}`;
      return { name: "Write", input: { file_path, content: call.content }, content };
    }
    case "edit": {
      const input = { file_path, old_string: call.before, new_string: call.after };
      return { name: "Edit", input, content: `The file ${file_path} has been updated successfully.` };
    }
    case "todos": {
      const todos = call.todos.map((todo) => ({ ...todo, activeForm: todo.content }));
      return { name: "TodoWrite", input: { todos }, content: "Todos have been modified successfully." };
    }
    default: {
      const input = { command: call.command, description: call.description };
      const failure = call.feedback
        ? REFUSAL + call.feedback
        : call.status && `Exit code ${call.status}\n${call.output}`;
      return { name: "Bash", input, content: failure || call.output, is_error: Boolean(failure) };
    }
  }
}

/** The session's `{id, path, records}`, with `path` relative to HOME. It starts at `start` and takes `duration` ms. */
export function claudeSession({ events, workspace }, { title, start, duration }) {
  const sessionId = randomUUID();
  const records = [];
  let leaf = null;
  let time = start;
  let cached = 0;
  let used = PREFIX_TOKENS;

  const append = (type, message, extra) => {
    const uuid = randomUUID();
    time += 400;
    const where = { userType: "external", entrypoint: "cli", cwd: workspace, sessionId, version: "2.1.358" };
    const timestamp = new Date(time).toISOString();
    records.push({ parentUuid: leaf, isSidechain: false, type, message, uuid, timestamp, ...where, ...extra });
    leaf = uuid;
    return uuid;
  };

  const reply = ({ text, calls }) => {
    const tools = calls.map((call) => ({ id: `toolu_${randomBytes(12).toString("hex")}`, ...toolOf(call, workspace) }));
    const uses = tools.map(({ id, name, input }) => ({ type: "tool_use", id, name, input }));
    const blocks = [...(text ? [{ type: "text", text }] : []), ...uses];
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: used - cached - 3,
      cache_read_input_tokens: cached,
      output_tokens: tokensIn(JSON.stringify(blocks)),
    };
    const id = randomBytes(12).toString("hex");
    const stop_reason = tools.length > 0 ? "tool_use" : "end_turn";
    const shared = { id: `msg_${id}`, type: "message", role: "assistant", model: MODEL, stop_reason, usage };
    const uuids = blocks.map((block, apiBlockIndex) =>
      append(
        "assistant",
        { ...shared, content: [block] },
        { apiBlockIndex, requestId: `req_${id}`, requestedModel: MODEL },
      ),
    );
    cached = used - 3;
    used += usage.output_tokens;

    // Each result hangs off its own call, so parallel calls branch the chain.
    for (const [index, { id: tool_use_id, content, is_error }] of tools.entries()) {
      const call = uuids[blocks.length - tools.length + index];
      const result = { tool_use_id, type: "tool_result", content, is_error };
      append("user", { role: "user", content: [result] }, { parentUuid: call, sourceToolAssistantUUID: call });
      used += tokensIn(content);
    }
  };

  for (const [index, event] of events.entries()) {
    time = start + Math.round((duration * index) / events.length);
    if (event.prompt) {
      append("user", { role: "user", content: event.prompt }, { promptId: randomUUID(), permissionMode: "default" });
      used += tokensIn(event.prompt);
    } else reply(event);
  }
  const lastPrompt = events.findLast((event) => event.prompt).prompt;
  records.push(
    { type: "ai-title", aiTitle: title, sessionId },
    { type: "last-prompt", lastPrompt, leafUuid: leaf, sessionId },
  );
  const path = join(".claude", "projects", workspace.replace(/[^A-Za-z0-9]/g, "-"), `${sessionId}.jsonl`);
  return { id: sessionId, path, records };
}
