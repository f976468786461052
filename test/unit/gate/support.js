// One history that most cases share, and short ways to ask the gate about it.
import assert from "node:assert/strict";
import { sumTokens } from "../../../src/core/session/message.ts";
import { prepareGateInput } from "../../../src/engine/propose/gate-input.ts";
import { agent, bulk, edit, historyOf, shell, user } from "../facts/support.js";

export const RULE = "Never touch the migrations folder.";
export const RED = "not ok 7 - refund of a discounted loaf: expected -1250, got -1249\n11 passed, 1 failed";

/** It ends with a failing test, nothing committed, and a question that the person has not answered. */
export const BAKERY = [
  user(`Invoice totals for wholesale bread orders are sometimes one cent too low. Find out why. ${RULE}`),
  bulk(),
  agent("Each row is rounded down in totalFor before the rows are added, so the error grows with every loaf."),
  user("Round once at the end, half up. Keep at most 2 decimals on the printed receipt."),
  edit("src/billing/invoice.js"),
  edit("src/billing/receipt.js"),
  shell("npm test", RED, { isError: true }),
  agent(
    "Wholesale totals are right now, but the refund test still fails: negative halves round towards zero. " +
      "The legacy ledger export has the same flaw. Shall I delete the legacy ledger export?",
  ),
];

export const SOUND =
  "The user asked why wholesale invoice totals were a cent too low. Each row was rounded down before adding, " +
  "so the agent changed invoice.js and receipt.js to round once at the end.";

export function judgeOf(messages = BAKERY, material = {}) {
  const history = historyOf(messages.flat(Infinity));
  return prepareGateInput({ history, partial: false, pins: [], notes: [], ...material }, sumTokens(history), []).judge;
}

export const errorsOf = (summary, ...history) =>
  judgeOf(...history)(summary).findings.filter(({ severity }) => severity === "error");

export const checksOf = (...args) => [...new Set(errorsOf(...args).map(({ check }) => check))];

/** A test for each summary: exactly this check objects to it, or with `null` none does. */
export function expectEach(check, summaries, ...history) {
  for (const [name, summary] of Object.entries(summaries)) {
    it(`${check ?? "accepts"}: ${name}`, () => assert.deepEqual(checksOf(summary, ...history), check ? [check] : []));
  }
}

export const WRAPPERS = {
  "Claude Code": (text) =>
    `This session is being continued from a previous conversation that ran out of context.\n\nSummary:\n${text}\n\nContinue the conversation from where it left off.`,
  Codex: (text) => `Another language model started to solve this problem and left this summary:\n${text}`,
  Pi: (text) =>
    `The conversation history before this point was compacted into the following summary:\n\n<summary>\n${text}\n</summary>`,
  "Gemini CLI": (text) => `<state_snapshot>\n<overall_goal>\n${text}\n</overall_goal>\n</state_snapshot>`,
  "Qwen Code": (text) => `${text}\n\nResume the prior task using the summary above. Do not acknowledge it.`,
  Foldcheck: (text) => `<previous-context-summary>\n${text}\n</previous-context-summary>`,
};
