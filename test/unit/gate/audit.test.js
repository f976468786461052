import assert from "node:assert/strict";
import { audit } from "../../../src/engine/propose/audit.ts";
import { agent, bulk, call, edit, historyOf, user } from "../facts/support.js";
import { SOUND } from "./support.js";

const PIN = "Prices include tax.";
const REFUSAL = "Leave the oven schedule alone";
const CORRECTION = "No, do not round the receipt's rows.";
const TASK = "Round refunds away from zero";
const REQUESTS = ["Why are wholesale bread invoices a cent low?", "Show me the stock of rye.", "Now list the shelves."];
const NEWEST = "Print one sample for the baker.";

const HISTORY = historyOf(
  REQUESTS.map((text) => [user(text), bulk(), agent("Each row is rounded down before adding.")]),
  ["invoice.js", "receipt.js", "voucher.js"].flatMap((name) => edit(`src/billing/${name}`)),
  call("TodoWrite", { todos: [{ content: TASK, status: "pending" }] }),
  user(CORRECTION),
  edit("src/oven.js", REFUSAL, { isError: true, typed: REFUSAL }),
  user(NEWEST),
  agent("Totals are rounded once at the end."),
);

function auditOf(more, pins = []) {
  const whole = { before: HISTORY, after: [], historyLength: HISTORY.length };
  const compaction = { id: "c", line: 99, time: 2000, by: "agent", summary: SOUND, undone: false, ...whole, ...more };
  return audit(
    { file: "absent.jsonl", history: HISTORY, context: [], compactions: [compaction], partial: false },
    pins,
  )[0];
}

const quotedIn = ({ findings }) => findings.map(({ message }) => /"(.*)"/.exec(message)?.[1] ?? message);
const typed = HISTORY.filter((entry) => entry.typed && entry.role === "user");

describe("the audit of an agent's compaction", () => {
  it("leads with pins, refusals, corrections, open work and files, and counts the rest", () => {
    assert.deepEqual(quotedIn(auditOf({}, [{ text: PIN, time: 1000 }])), [
      ...[PIN, REFUSAL, CORRECTION, NEWEST, TASK, "src/billing/voucher.js"],
      "Not quoted: 2 earlier messages of yours, such as requests and short answers.",
    ]);
  });

  it("puts what is wrong before what is missing", () => {
    const { findings } = auditOf({ summary: `${SOUND} It created money.js.` }, [{ text: PIN, time: 1000 }]);
    assert.equal(findings[0].check, "invented-file");
  });

  it("does not pass a summary that drops only a pin", () => {
    const summary = [SOUND, ...REQUESTS, REFUSAL, CORRECTION, NEWEST, TASK, "It changed voucher.js."].join("\n- ");
    const verdicts = [[], [{ text: PIN, time: 1000 }]].map((pins) => auditOf({ summary }, pins).verdict);
    assert.deepEqual(verdicts, ["pass", "lossy"]);
  });

  it("asks for a later pin only if its words had been typed by then", () => {
    const pinsMissed = (text) =>
      auditOf({}, [{ text, time: 3000 }]).findings.filter(({ message }) => message.startsWith("A pin")).length;
    assert.deepEqual([PIN, CORRECTION].map(pinsMissed), [0, 1]);
  });

  it("misses none of the words that the agent keeps by itself, and says so", () => {
    const row = auditOf({ after: typed });
    assert.deepEqual(quotedIn(row), [REFUSAL, TASK, "src/billing/voucher.js"]);
    assert.equal(row.note, "The agent kept 5 of your 6 messages word for word.");
  });

  it("says of an encrypted summary what is still protected", () => {
    const rows = [typed, []].map((after) => auditOf({ summary: null, after }));
    for (const { verdict, findings } of rows) assert.deepEqual([verdict, findings], ["unreadable", []]);
    assert.match(rows[0].note, /encrypted.*kept 5 of your 6 messages.*still in the session's file/);
    assert.match(rows[1].note, /encrypted.*None of your messages was kept/);
  });
});
