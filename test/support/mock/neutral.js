// The protocol-neutral view of a request, and the pieces that every protocol needs to build it.
import assert from "node:assert/strict";

/** The text of a string, or of a list of blocks or parts. */
export function textOf(content) {
  if (!Array.isArray(content)) return content ?? "";
  return content.flatMap((part) => part.text ?? []).join("\n");
}

/** `role` is system, user, assistant or tool; `calls` and `results` hold tool call ids. */
export const message = (role, text, { calls = [], results = [] } = {}) => ({ role, text, calls, results });

/** One server-sent event, named after its `type` if it has one. */
export const event = (data) => `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;

/** Fails if a provider would: a call unanswered when the model next speaks, or a result that answers no call. */
export function assertPaired({ messages }) {
  const waiting = [];
  let previous;
  for (const { role, calls, results } of messages) {
    if (role === "assistant" && previous !== "assistant") assert.deepEqual(waiting, [], "calls without a result");
    for (const id of results) {
      assert.ok(waiting.includes(id), `the result ${id} answers no call`);
      waiting.splice(waiting.indexOf(id), 1);
    }
    waiting.push(...calls);
    previous = role;
  }
  assert.deepEqual(waiting, [], "calls without a result");
}
