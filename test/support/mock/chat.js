// OpenAI chat completions: Pi, Qwen Code, OpenCode and Foldcheck's own summariser.
import { event, message, textOf } from "./neutral.js";

const STOPS = { end: "stop", tools: "tool_calls", length: "length", refusal: "content_filter" };

function readMessage({ role, content, tool_calls, tool_call_id }) {
  return message(role === "developer" ? "system" : role, textOf(content), {
    calls: (tool_calls ?? []).map((call) => call.id),
    results: tool_call_id ? [tool_call_id] : [],
  });
}

function kindOf(messages, tools) {
  if (/You are a title generator|You name conversations/.test(messages[0]?.text ?? "")) return "aside";
  // Qwen Code keeps its tools in a summary request, and asks for this element.
  const last = messages.at(-1)?.text ?? "";
  const asksForSnapshot = last.includes("state_snapshot") && !last.includes("</state_snapshot>");
  // So do Copilot CLI and OpenCode 2, in these words.
  const asksForSummary = /detailed summary of the conversation|<template>/.test(last);
  return tools.length === 0 || asksForSnapshot || asksForSummary ? "summary" : "turn";
}

function read(body) {
  const messages = body.messages.map(readMessage);
  const tools = (body.tools ?? []).map((tool) => tool.function?.name);
  return { kind: kindOf(messages, tools), model: body.model, stream: body.stream === true, tools, messages };
}

function json({ id, model, text, thinking, toolCalls, stop, promptTokens, outputTokens }) {
  const calls = toolCalls.map((call, index) => ({
    index,
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.args) },
  }));
  const said = {
    role: "assistant",
    content: text,
    reasoning_content: thinking,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
  return {
    id: `chatcmpl-${id}`,
    object: "chat.completion",
    created: Math.floor(Date.now() / 1000),
    model,
    choices: [{ index: 0, message: said, finish_reason: STOPS[stop] ?? stop }],
    usage: { prompt_tokens: promptTokens, completion_tokens: outputTokens, total_tokens: promptTokens + outputTokens },
  };
}

function events(reply) {
  const { choices, usage, ...rest } = json(reply);
  const [{ message: delta, finish_reason }] = choices;
  const chunk = (fields) => event({ ...rest, object: "chat.completion.chunk", ...fields });
  return {
    content: [chunk({ choices: [{ index: 0, delta, finish_reason: null }] })],
    ending: [
      chunk({ choices: [{ index: 0, delta: {}, finish_reason }] }),
      chunk({ choices: [], usage }),
      "data: [DONE]\n\n",
    ],
  };
}

export const chat = { name: "chat", path: /\/chat\/completions$/, read, json, events };
