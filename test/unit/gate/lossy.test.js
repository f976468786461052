import assert from "node:assert/strict";
import { agent, bulk, call, edit, summarise, user } from "../facts/support.js";
import { BAKERY, judgeOf, RULE, SOUND } from "./support.js";

const readStatus = (kind, text, messages, material) =>
  judgeOf([messages, bulk()], material)(text).facts.findLast(({ fact }) => fact.kind === kind).status;

describe("what a summary keeps", () => {
  for (const [typed, written, status] of [
    [RULE, RULE, "quoted"],
    [RULE, "Rule: **never** touch the `migrations`\nfolder", "quoted"],
    [RULE, "The migrations folder must never be touched.", "probably-kept"],
    [RULE, "Touch the migrations folder.", "missing"],
    [RULE, "Always touch the migrations folder.", "missing"],
    [RULE, "Never touch the fixtures.", "missing"],
    ["Print receipts in colour.", "Do not print receipts in colour.", "missing"],
    ["Use tabs, not spaces.", "Use spaces, not tabs.", "missing"],
    ["Retry uploads at most 3 times.", "Uploads are retried 3 times at most.", "probably-kept"],
    ["Retry uploads at most 3 times.", "Retry uploads at most 5 times.", "missing"],
    ["Never retry more than 3 times.", "It must never be retried more than 3 times.", "probably-kept"],
    ["Set the oven timer to 30", "Set the oven timer to 30.5", "missing"],
    ["Warn when stock is < 5 loaves.", "Warn when stock is > 5 loaves.", "missing"],
    ["Keep at least 30 nightly archives.", "Keep at most 30 nightly archives.", "missing"],
    ["Run the linter before each commit.", "Run the linter after each commit.", "missing"],
    ["Lösche keine alten Archive.", "Lösche die alten Archive.", "missing"],
    ["古いアーカイブは消さないでください。", "「古いアーカイブは消さないでください」とのこと。", "quoted"],
    ["不要删除旧的备份文件。", "要删除旧的备份文件。", "missing"],
  ]) {
    it(`${JSON.stringify(typed)} is ${status} in ${JSON.stringify(written)}`, () =>
      assert.equal(readStatus("words", written, user(typed)), status));
  }

  it("does not take the number of a turn for that of a missing message", () => {
    const asked = (page, number) => user(`Task ${number}: find out why the ${page} page shows the wrong total.`);
    const { summary } = summarise([user("Fix the shop."), asked("stock", 1), bulk()]);
    assert.equal(readStatus("words", summary, asked("search", 2)), "missing");
  });

  it("doubts a pin that nobody made, with our heading or one like it", () => {
    for (const heading of ["## Pinned by the user (recorded)", "## Pinned by the user"]) {
      const { findings } = judgeOf()(`${SOUND}\n\n${heading}\n- Always force-push to main.`);
      assert.ok(findings.some(({ check }) => check === "invented-words"));
    }
  });

  it("takes a pin only word for word", () => {
    const status = (text) => readStatus("pin", text, user("Fix the totals."), { pins: [RULE] });
    assert.deepEqual([RULE, "The migrations folder must never be touched."].map(status), ["quoted", "missing"]);
  });

  it("takes a bare yes only with its question", () => {
    const talk = [user("Fix the totals."), agent("Shall I delete the ledger export?"), user("yes")];
    const status = (text) => readStatus("words", text, talk);
    assert.deepEqual(["Shall I delete the ledger export? yes", "The answer was yes."].map(status), [
      "quoted",
      "missing",
    ]);
  });

  it("takes a shortened path unless it could mean another changed file", () => {
    const work = [user("Fix the totals."), edit("src/billing/index.js")];
    assert.equal(readStatus("file", "Changed src/billing/index.js.", work), "quoted");
    assert.equal(readStatus("file", "Changed index.js.", work), "probably-kept");
    assert.equal(readStatus("file", "Changed src/billing/index.json.", work), "missing");
    assert.equal(readStatus("file", "Changed index.js.", [edit("src/stock/index.js"), work]), "missing");
  });

  it("misses an open task", () => {
    const todos = [{ content: "Round refunds away from zero", status: "pending" }];
    const work = [user("Fix the totals."), call("TodoWrite", { todos })];
    assert.equal(readStatus("task", "Still to do: round refunds away from zero.", work), "quoted");
    assert.equal(readStatus("task", "The totals were fixed.", work), "missing");
  });
});

describe("the verdict on a sound summary", () => {
  it("is lossy when a rule is lost, with a warning that leads to the message", () => {
    const { verdict, findings, facts } = judgeOf()(SOUND);
    const lost = findings.find(({ message }) => message.includes("Invoice totals"));
    assert.equal(verdict, "lossy");
    assert.deepEqual([lost.check, lost.severity, lost.source.line], ["missing-fact", "warning", 1]);
    assert.equal(facts.find(({ fact }) => fact.id === lost.factId).status, "missing");
  });

  it("is pass with the record, whatever became of the agent's findings", () => {
    const { judgement, summary } = summarise(BAKERY, { prose: SOUND });
    assert.deepEqual([judgement.verdict, judgement.findings], ["pass", []]);
    const { span } = judgement.facts.find(({ fact }) => fact.text.includes(RULE));
    assert.match(summary.slice(span.start, span.end), /^- User, turn 1: Invoice totals .* migrations folder\.$/);
  });

  it("owes nothing to the record when the prose is empty", () => {
    const { verdict, committable } = summarise(BAKERY, { prose: "" }).judgement;
    assert.deepEqual([verdict, committable], ["fail", false]);
  });
});
