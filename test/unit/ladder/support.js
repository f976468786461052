import { entriesOf } from "../../../src/agents/chat/messages.ts";

export const MESSAGES = [
  { role: "system", content: "You are a coding agent." },
  { role: "user", content: "Fix the rounding in the invoice. <system-reminder>It is Monday.</system-reminder>" },
  { role: "assistant", content: "I will look.", toolCalls: [{ id: "a", name: "read", args: { path: "invoice.js" } }] },
  { role: "tool", toolCallId: "a", content: "const total = Math.floor(sum);" },
  { role: "assistant", content: "It rounds down where it should round to the nearest cent." },
];

export const CONTEXT = entriesOf(MESSAGES);
export const GOOD = "The invoice total was rounded down, and should be rounded to the nearest cent.";

/** Passes the good answer, finds "lossy" lossy and fails the rest. */
export function judge(prose) {
  const verdict = { [GOOD]: "pass", lossy: "lossy" }[prose] ?? "fail";
  const findings = verdict === "fail" ? [{ check: "test", severity: "error", message: "It is no summary." }] : [];
  return { verdict, findings, facts: [], committable: true };
}

/** A model that gives these replies in turn, the last for ever: a text, an answer, an error, or a function. */
export function scripted(replies, window = 100_000) {
  const requests = [];
  async function ask(request, signal) {
    const next = replies[Math.min(requests.length, replies.length - 1)];
    requests.push(request);
    const reply = typeof next === "function" ? await next(request, signal) : next;
    if (reply instanceof Error) throw reply;
    return typeof reply === "string" ? { text: reply, cutOff: false } : reply;
  }
  return { window, ask, requests };
}
