import { event, message, textOf } from "./neutral.js";

const STOPS = { end: "STOP", tools: "STOP", length: "MAX_TOKENS", refusal: "SAFETY" };

// Gemini pairs a call with its result by name when there is no id.
const idOf = ({ id, name }) => id ?? name;

function readContent({ role, parts }) {
  const results = parts
    .flatMap((part) => part.functionResponse ?? [])
    .map((result) => message("tool", JSON.stringify(result.response), { results: [idOf(result)] }));
  if (results.length === parts.length) return results;
  const calls = parts.flatMap((part) => part.functionCall ?? []).map(idOf);
  const text = textOf(parts.filter((part) => !part.thought));
  return [...results, message(role === "model" ? "assistant" : "user", text, { calls })];
}

function read(body, { path }) {
  const tools = (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []).map((tool) => tool.name);
  const system = textOf(body.systemInstruction?.parts);
  const toolless = system.includes("state_snapshot") ? "summary" : "aside";
  return {
    kind: tools.length > 0 ? "turn" : toolless,
    model: path.match(/models\/([^:]+):/)[1],
    stream: path.endsWith(":streamGenerateContent"),
    tools,
    messages: [message("system", system), ...body.contents.flatMap(readContent)],
  };
}

function json({ text, thinking, toolCalls, stop, promptTokens, outputTokens }) {
  const parts = [
    ...(thinking ? [{ text: thinking, thought: true }] : []),
    ...(text ? [{ text }] : []),
    ...toolCalls.map((functionCall) => ({ functionCall })),
  ];
  return {
    candidates: [{ content: { role: "model", parts }, finishReason: STOPS[stop] ?? stop }],
    usageMetadata: {
      promptTokenCount: promptTokens,
      candidatesTokenCount: outputTokens,
      totalTokenCount: promptTokens + outputTokens,
    },
  };
}

function events(reply) {
  const { candidates, usageMetadata } = json(reply);
  const [{ content, finishReason }] = candidates;
  return {
    content: [event({ candidates: [{ content }] })],
    ending: [event({ candidates: [{ content: { role: "model", parts: [] }, finishReason }], usageMetadata })],
  };
}

export const gemini = { name: "gemini", path: /:(streamG|g)enerateContent$/, read, json, events };
