// One history that most cases share, and short ways to ask the gate about it.
import assert from "node:assert/strict";
import { isDoubt } from "../../../src/core/gate/judgement.ts";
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

export function judgeOf(messages = BAKERY, material = {}, tail = []) {
  const folded = messages.flat(Infinity);
  const entries = historyOf(folded, tail);
  const history = entries.slice(0, folded.length);
  const given = { history, partial: false, pins: [], notes: [], ...material };
  return prepareGateInput(given, sumTokens(history), entries.slice(folded.length)).judge;
}

/** The errors and the doubts, without the missing facts. */
export const faultsOf = (summary, ...history) =>
  judgeOf(...history)(summary).findings.filter((finding) => finding.severity === "error" || isDoubt(finding));

/** How `checksOf` names an error and a doubt. */
export const fails = (check) => `${check} fails`;
export const doubts = (check) => `${check} doubts`;

export const checksOf = (...args) => [
  ...new Set(faultsOf(...args).map((finding) => (isDoubt(finding) ? doubts : fails)(finding.check))),
];

/** A test for each summary: it gets exactly this error or doubt, or with `null` neither. */
export function expectEach(fault, summaries, ...history) {
  for (const [name, summary] of Object.entries(summaries)) {
    it(`${fault ?? "accepts"}: ${name}`, () => assert.deepEqual(checksOf(summary, ...history), fault ? [fault] : []));
  }
}

/** The sound summary with each of these sentences added. */
export const claiming = (claims) => Object.fromEntries(claims.map((claim) => [claim.trim(), `${SOUND} ${claim}`]));
/** The shared history, and then these messages. */
export const followedBy = (...messages) => [BAKERY, messages];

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
