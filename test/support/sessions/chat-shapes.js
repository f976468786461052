// One conversation in each shape that programs save. A shape writes a prompt, a step with one call, and a reply.
const roles = (user, assistant) => ({
  system: (content) => ({ role: "system", content }),
  user: (content) => ({ role: user, content }),
  reply: (content) => ({ role: assistant, content }),
});
const plain = roles("user", "assistant");
const textPart = (text) => ({ type: "text", text });
const uiMessage = (role) => (text) => ({ id: `${role}-${text.length}`, role, parts: [textPart(text)] });
const content = (role) => (text) => ({ role, parts: [{ text }] });

const langChain = (make) => ({
  system: (content) => make("system", "System", { content }),
  user: (content) => make("human", "Human", { content }),
  reply: (content) => make("ai", "AI", { content }),
  step: ({ id, name, args, result }) => [
    make("ai", "AI", { content: "", tool_calls: [{ id, name, args, type: "tool_call" }] }),
    make("tool", "Tool", { content: result, tool_call_id: id, status: "success" }),
  ],
});

export const SHAPES = {
  openai: {
    ...plain,
    step: ({ id, name, args, result }) => [
      { role: "assistant", content: null, tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }] },
      { role: "tool", tool_call_id: id, content: result },
    ],
  },
  legacy: {
    ...roles("human", "bot"),
    step: ({ name, args, result }) => [
      { role: "bot", content: null, function_call: { name, arguments: JSON.stringify(args) } },
      { role: "function", name, content: result },
    ],
  },
  responses: {
    system: (content) => ({ role: "developer", content }),
    user: (text) => ({ type: "message", role: "user", content: [{ type: "input_text", text }] }),
    reply: (text) => ({ type: "message", id: "msg_1", role: "assistant", content: [{ type: "output_text", text }] }),
    step: ({ id, name, args, result }) => [
      { type: "reasoning", id: `rs_${id}`, summary: [] },
      { type: "function_call", call_id: id, name, arguments: JSON.stringify(args) },
      { type: "function_call_output", call_id: id, output: result },
    ],
  },
  anthropic: {
    ...plain,
    step: ({ id, name, args, result }) => [
      { role: "assistant", content: [{ type: "tool_use", id, name, input: args }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: [textPart(result)] }] },
    ],
  },
  "model-message": {
    ...plain,
    step: ({ id: toolCallId, name: toolName, args: input, result: value }) => [
      { role: "assistant", content: [{ type: "tool-call", toolCallId, toolName, input }] },
      { role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output: { type: "text", value } }] },
    ],
  },
  "ui-message": {
    system: uiMessage("system"),
    user: uiMessage("user"),
    reply: uiMessage("assistant"),
    step: ({ id, name, args: input, result: output }) => [
      {
        id,
        role: "assistant",
        parts: [
          { type: "step-start" },
          { type: `tool-${name}`, toolCallId: id, state: "output-available", input, output },
        ],
      },
    ],
  },
  gemini: {
    system: content("system"),
    user: content("user"),
    reply: content("model"),
    step: ({ name, args, result }) => [
      { role: "model", parts: [{ functionCall: { name, args }, thoughtSignature: "c2ln" }] },
      { role: "user", parts: [{ functionResponse: { name, response: { output: result } } }] },
    ],
  },
  "langchain-stored": langChain((type, _, data) => ({ type, data })),
  "langchain-dumped": langChain((type, _, fields) => ({ type, ...fields })),
  "langchain-serialised": langChain((_, name, kwargs) => ({
    lc: 1,
    type: "constructor",
    id: ["langchain_core", "messages", `${name}Message`],
    kwargs,
  })),
};

export const promptOf = (number) => `Why does till ${number} show the wrong total?`;

export function exchange(shape, number) {
  const args = { path: `tills/till-${number}.js`, content: "round(total)" };
  const result = `till ${number}: rye, 4.005, rounded\n`.repeat(150);
  return [
    shape.user(promptOf(number)),
    ...shape.step({ id: `call_${number}`, name: "write_file", args, result }),
    shape.reply(`Till ${number} rounds each line before the lines are added up, so the total is wrong.`),
  ];
}

export const exchanges = (shape, ...numbers) => numbers.flatMap((number) => exchange(shape, number));
