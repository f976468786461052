// The person's edits and cut stay with a proposal, whatever happens to it.
import assert from "node:assert/strict";
import { makeScratch } from "../support/scratch.js";
import { turns } from "../support/sessions/index.js";
import { startVsCode } from "../support/vscode/index.js";
import { FALSE_CLAIM, isFolded, onlySession, RED_RUN, textOf } from "../support/vscode/sessions.js";
import { holdOpen } from "../unit/engine/helpers.js";

const RULE = "Quantities go in grams for this client.";
const NOTE = "Refunds are rounded by the bank, so leave them as they are.";
const WRONG = "The cause in task 2 is that the invoices code";
const PIN = "Totals are whole cents.";

describe("a draft", () => {
  let scratch;
  let window;
  let session;
  before(async () => {
    scratch = makeScratch();
    window = await startVsCode(scratch);
  });
  after(async () => {
    await window.stop();
    scratch.remove();
  });
  beforeEach(async () => {
    const script = turns(14);
    script[2].prompt = RULE;
    script[1].steps.unshift(RED_RUN);
    await window.tidy();
    session = await onlySession(window, scratch, "claude-code", script);
  });

  async function propose() {
    await window.command("Compact session");
    await window.verdict("Pass");
  }

  async function addAndStrike() {
    await propose();
    await window.press("Edit");
    await window.addLine(NOTE);
    for (const text of [WRONG, RULE]) await window.strike(text);
    await window.verdict("Lossy");
  }

  function assertEdited(text) {
    const times = (part) => text.split(part).length - 1;
    assert.deepEqual([NOTE, WRONG, RULE].map(times), [1, 0, 0], text);
  }
  const assertShowsEdits = async () => assertEdited(await window.summary.innerText());

  /** An offline summary comes out the same and shows no progress, so a move of the cut tells that it is done. */
  async function regenerate() {
    await window.press("Regenerate…");
    await window.pick("Offline");
    await window.answer("", "dwell on");
    await window.moveCut("ArrowLeft");
  }

  async function accept() {
    await window.press("Accept");
    await window.outcome("Compacted");
    return textOf(session).split("<previous-context-summary>")[1];
  }

  /** Queues an edited summary for a running agent. Gives a way to close that agent. */
  async function queueEdited() {
    const close = holdOpen({ scratch, home: scratch.home }, session);
    await addAndStrike();
    await window.press("Accept");
    await window.outcome("Queued");
    await window.state("queued");
    return close;
  }

  it("still fails for a false claim after a move of the cut and Regenerate", async () => {
    await propose();
    await window.press("Edit");
    await window.addLine(FALSE_CLAIM);
    await window.verdict("Fail");
    for (const change of [() => window.moveCut("End"), regenerate]) {
      await change();
      assert.match(await window.inspector.locator(".verdict").innerText(), /Fail:/);
      assert.match(await window.inspector.getByRole("list", { name: "Problems" }).innerText(), /All tests pass/);
      assert.doesNotMatch(await window.summary.innerText(), /Added by the user/);
    }
  });

  it("keeps its edits through a move of the cut and Regenerate, and asks before they are discarded", async () => {
    await addAndStrike();
    for (const change of [() => window.moveCut("End"), regenerate]) {
      await change();
      await assertShowsEdits();
      await window.press("Discard");
      await window.page.locator(".monaco-dialog-box", { hasText: "Discard your edits?" }).waitFor();
      await window.confirm("Cancel");
    }
    await window.state("draft");
    assertEdited(await accept());
  });

  it("keeps a moved cut through a reload, until it is discarded", async () => {
    await propose();
    const heading = window.inspector.getByRole("heading", { name: /^After:/ });
    const usual = await heading.innerText();
    const moved = await window.moveCut("End");
    await window.state("draft");
    await window.reload();
    assert.equal(await heading.innerText(), moved);

    await window.press("Discard");
    await window.gauge.filter({ hasNotText: "draft" }).waitFor();
    await propose();
    assert.equal(await heading.innerText(), usual);
  });

  it("comes back with its edits when the queued compaction is cancelled", async () => {
    const close = await queueEdited();
    await window.press("Cancel it");
    await window.says("was cancelled");
    await assertShowsEdits();
    await window.state("draft");
    await close();
    assert.ok(!isFolded(session));
    assertEdited(await accept());
  });

  it("comes back with its edits when the queued compaction has gone stale", async () => {
    const close = await queueEdited();
    await window.tidy();
    session.compact("The user asked why several pages of the shop show the wrong total, and rounding is the cause.");
    session.append(turns(12, { from: 15 }));
    await close();
    await window.state("review");
    await window.gauge.click();
    await window.summary.filter({ hasText: "Task 15" }).waitFor();
    await assertShowsEdits();
    assert.ok(!isFolded(session));
  });

  it("is a compaction, and not the repair whose tab was closed", async () => {
    session.compact("ok").append(turns(12, { from: 15 }));
    const heading = window.inspector.getByRole("heading", { level: 1 });
    await window.command("Repair last compaction");
    await heading.getByText("Repaired summary").waitFor();
    assert.doesNotMatch(await window.summary.innerText(), /Task 15/);
    await window.tidy();
    await propose();
    assert.doesNotMatch(await heading.innerText(), /Repaired summary/);
    assert.match(await window.summary.innerText(), /Task 15/);
  });

  it("loses a pin that is withdrawn while it is open", async () => {
    await window.command("Pin a fact");
    await window.answer(PIN);
    await window.pick("This session");
    await window.command("Focus on Sessions View");
    const row = window.page.getByRole("treeitem", { name: PIN });
    await row.waitFor();
    await propose();
    await window.summary.getByText(PIN).waitFor();
    await row.hover();
    await row.getByRole("button", { name: "Unpin" }).click();
    await window.summary.filter({ hasNotText: PIN }).waitFor();
    await window.verdict("Pass");
    assert.ok(!(await accept()).includes(PIN));
  });

  it("shows its outcome with Undo after Accept and a reload", async () => {
    await propose();
    await accept();
    await window.reload();
    await window.outcome("Compacted");
    await window.press("Undo");
    await window.outcome("The history is back");
  });

  it("is made anew after Undo from the tooltip", async () => {
    await propose();
    await accept();
    await (await window.tooltip()).getByText("Undo", { exact: true }).click();
    await window.verdict("Pass");
    await window.summary.getByText(RULE).waitFor();
    assert.ok(session.records().some(({ foldcheck }) => foldcheck?.undoes));
  });
});
