import { event, message, textOf } from "./neutral.js";

const STOPS = { end: "end_turn", tools: "tool_use", length: "max_tokens", refusal: "refusal" };

const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content);

function readMessage({ role, content }) {
  const blocks = blocksOf(content);
  const results = blocks
    .filter((block) => block.type === "tool_result")
    .map((block) => message("tool", textOf(block.content), { results: [block.tool_use_id] }));
  if (results.length === blocks.length) return results;
  const calls = blocks.filter((block) => block.type === "tool_use").map((block) => block.id);
  return [...results, message(role, textOf(blocks), { calls })];
}

function read(body) {
  const tools = (body.tools ?? []).map((tool) => tool.name);
  const lastBlock = blocksOf(body.messages.findLast(({ role }) => role === "user")?.content ?? []).at(-1);
  const asksForSummary = tools.length === 0 || lastBlock?.text?.includes("<summary>");
  const system = body.system ? [message("system", textOf(body.system))] : [];
  return {
    kind: asksForSummary ? "summary" : "turn",
    model: body.model,
    stream: body.stream === true,
    tools,
    messages: [...system, ...body.messages.flatMap(readMessage)],
  };
}

function json({ id, model, text, thinking, blocks = [], toolCalls, stop, promptTokens, outputTokens }) {
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [
      ...(thinking ? [{ type: "thinking", thinking, signature: "mock-signature" }] : []),
      ...blocks,
      ...(text ? [{ type: "text", text }] : []),
      ...toolCalls.map((call) => ({ type: "tool_use", id: call.id, name: call.name, input: call.args })),
    ],
    stop_reason: STOPS[stop] ?? stop,
    stop_sequence: null,
    usage: {
      input_tokens: 0,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: promptTokens,
      output_tokens: outputTokens,
    },
  };
}

/** A block as its empty start, followed by the deltas that fill it. */
function split(block) {
  if (block.type === "text")
    return [
      { ...block, text: "" },
      { type: "text_delta", text: block.text },
    ];
  if (block.type.endsWith("tool_use")) {
    return [
      { ...block, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
    ];
  }
  if (block.type !== "thinking") return [block];
  return [
    { ...block, thinking: "", signature: "" },
    { type: "thinking_delta", thinking: block.thinking },
    { type: "signature_delta", signature: block.signature },
  ];
}

function events(reply) {
  const whole = json(reply);
  const blocks = whole.content.flatMap((block, index) => {
    const [start, ...deltas] = split(block);
    return [
      { type: "content_block_start", index, content_block: start },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  });
  return {
    content: [{ type: "message_start", message: { ...whole, content: [], stop_reason: null } }, ...blocks].map(event),
    ending: [
      { type: "message_delta", delta: { stop_reason: whole.stop_reason, stop_sequence: null }, usage: whole.usage },
      { type: "message_stop" },
    ].map(event),
  };
}

export const anthropic = { name: "anthropic", path: /\/v1\/messages$/, read, json, events };
