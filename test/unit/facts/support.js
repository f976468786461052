// Short ways to write a history, and to get its facts and its summary.
import { chatTools } from "../../../src/agents/chat/tools.ts";
import { collectFacts } from "../../../src/core/facts/collect.ts";
import { makeEntry, sumTokens } from "../../../src/core/session/message.ts";
import { draftSummary } from "../../../src/engine/propose/checked-summary.ts";
import { prepareGateInput } from "../../../src/engine/propose/gate-input.ts";

let count = 0;

export const user = (typed, more) => ({ role: "user", content: typed, typed, ...more });
export const agent = (content) => ({ role: "assistant", content });

/** A call with its result. `said` is the agent's text before the call; the other options go on the result. */
export function call(name, args, content = "ok", { said = "", ...more } = {}) {
  const id = `call-${++count}`;
  return [
    { role: "assistant", content: said, toolCalls: [{ id, name, args }] },
    { role: "tool", content, toolCallId: id, ...more },
  ];
}

export const shell = (command, ...rest) => call("Bash", { command }, ...rest);
export const edit = (path, ...rest) => call("Edit", { file_path: path, old_string: "a", new_string: "b" }, ...rest);
/** Tool traffic that makes a history worth folding. */
export const bulk = (lines = 3000) => call("Read", { file_path: "data/stock.csv" }, "rye,4,kg,shelf 2\n".repeat(lines));

export const historyOf = (...messages) =>
  messages
    .flat(3)
    .map((message, index) => makeEntry({ id: `e${index}`, line: index + 1, tools: chatTools, ...message }));

const materialOf = (messages, more) => ({ history: historyOf(messages), partial: false, pins: [], notes: [], ...more });

export const factsOf = (kind, messages, more) =>
  collectFacts(materialOf(messages, more)).filter((fact) => fact.kind === kind);

export const textsOf = (...args) => factsOf(...args).map(({ text, state }) => (state ? `${text} (${state})` : text));

/** The draft with its grounds. `options` are those of a draft, and `material` adds to the material. */
export function summarise(messages, { material, tail = [], ...options } = {}) {
  const given = materialOf(messages, material);
  const grounds = prepareGateInput(
    given,
    sumTokens(given.history),
    historyOf(messages, tail).slice(given.history.length),
  );
  return { ...grounds, ...draftSummary(grounds, options) };
}
