// OpenAI Responses: Codex, and Pi on OpenAI's models.
import { event, message, textOf } from "./neutral.js";

function readItem(item) {
  if (item.type?.endsWith("_output")) return [message("tool", textOf(item.output), { results: [item.call_id] })];
  if (item.call_id) return [message("assistant", "", { calls: [item.call_id] })];
  if (item.content === undefined || !item.role) return [];
  return [message(item.role === "developer" ? "system" : item.role, textOf(item.content))];
}

function read(body, { headers }) {
  const input = typeof body.input === "string" ? [{ role: "user", content: body.input }] : body.input;
  // The newest models get their tools as items of `input`.
  const offered = body.tools ?? input.flatMap((item) => (item.type === "additional_tools" ? item.tools : []));
  const tools = offered.map((tool) => tool.name ?? tool.type);
  // Codex names the kind itself.
  const named = JSON.parse(headers["x-codex-turn-metadata"] ?? "{}").request_kind;
  const asksForSummary = named ? named === "compaction" : tools.length === 0;
  const system = body.instructions ? [message("system", body.instructions)] : [];
  return {
    kind: asksForSummary ? "summary" : "turn",
    model: body.model,
    stream: body.stream === true,
    tools,
    messages: [...system, ...input.flatMap(readItem)],
  };
}

function outputOf({ text, thinking, toolCalls }, { body }) {
  const sealed = (plain) => Buffer.from(plain).toString("base64");
  if (body.input.at(-1)?.type === "compaction_trigger")
    return [{ type: "compaction", encrypted_content: sealed(text) }];
  const summary = [{ type: "summary_text", text: thinking }];
  return [
    ...(thinking ? [{ type: "reasoning", summary, encrypted_content: sealed(thinking) }] : []),
    ...(text ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }] : []),
    ...toolCalls.map(({ id, name, namespace, args }) =>
      typeof args === "string"
        ? { type: "custom_tool_call", call_id: id, name, input: args }
        : { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(args) },
    ),
  ];
}

function json(reply, request) {
  const { id, model, stop, promptTokens, outputTokens } = reply;
  const reason = { length: "max_output_tokens", refusal: "content_filter" }[stop];
  return {
    id: `resp_${id}`,
    object: "response",
    model,
    status: reason ? "incomplete" : "completed",
    incomplete_details: reason ? { reason } : null,
    output: outputOf(reply, request),
    usage: { input_tokens: promptTokens, output_tokens: outputTokens, total_tokens: promptTokens + outputTokens },
  };
}

function events(reply, request) {
  const response = json(reply, request);
  const items = response.output.map((item, output_index) => ({
    type: "response.output_item.done",
    output_index,
    item,
  }));
  return {
    content: [{ type: "response.created", response: { id: response.id } }, ...items].map(event),
    ending: [event({ type: `response.${response.status}`, response })],
  };
}

export const responses = { name: "responses", path: /\/responses$/, read, json, events };
