// "Continue in…", and the ways forward from a queued compaction.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turns } from "../support/sessions/index.js";
import { until } from "../support/until.js";
import { assertAccessible } from "../support/vscode/accessibility.js";
import { installAgentPanel } from "../support/vscode/agent-panel.js";
import { startVsCode } from "../support/vscode/index.js";
import { isFolded, onlySession, showClaudeIsClosed, textOf } from "../support/vscode/sessions.js";
import { holdOpen } from "../unit/engine/helpers.js";

const NOTE = "Refunds are rounded by the bank, so leave them as they are.";
const APPLY_NOW = "It is closed: apply now";

describe("ways to go on with a session", () => {
  let scratch;
  let window;
  let session;
  let panel;
  before(async () => {
    scratch = makeScratch();
    showClaudeIsClosed(scratch);
    panel = installAgentPanel(scratch);
    window = await startVsCode(scratch);
  });
  after(async () => {
    await window.stop();
    scratch.remove();
  });
  beforeEach(async () => {
    await window.tidy();
    session = await onlySession(window, scratch, "claude-code", turns(12));
  });

  const ways = () => window.inspector.getByRole("list", { name: "Ways forward" }).getByRole("button");
  async function queue() {
    await window.command("Compact session");
    await window.press("Accept");
    await window.outcome("Queued");
  }

  it("makes a new session in another agent, with an edit that has been through a reload", async () => {
    const source = textOf(session);
    await window.command("Pick session");
    await window.pick("Task 1");
    await window.command("Continue in");
    await window.pick("Codex");
    await window.press("Edit");
    await window.addLine(NOTE);
    await window.page.locator(".tab.dirty").waitFor({ state: "detached" });
    await window.reload();
    await window.says("New session in Codex");
    await window.press("Accept");
    await window.outcome("Continued in Codex");
    await window.says(/^codex resume /);
    await until("the gauge to follow", async () => /^Codex/.test(await window.gauge.getAttribute("aria-label")));

    const [file] = scratch.find(".codex", /rollout-.*\.jsonl$/);
    const created = readFileSync(file, "utf8");
    rmSync(file);
    assert.ok(created.includes(NOTE) && created.includes("Task 12"));
    assert.equal(textOf(session), source);
  });

  it("is offered for a queued compaction, and can copy the text", async () => {
    const close = holdOpen({ scratch, home: scratch.home }, session);
    await queue();
    await window.inspector.locator(".done").getByRole("button", { name: "Continue in…" }).click();
    await window.pick("Copy the text");
    await window.says("Text to copy");
    await window.press("Accept");
    await window.outcome("Copied");
    const copied = () => window.page.evaluate(() => navigator.clipboard.readText());
    await until("the copied text", async () => (await copied()).includes("Task 12"));
    await close();
  });

  it("applies a queued compaction during a reload, before the agent's panel reopens the session", async () => {
    session = await onlySession(window, scratch, "claude-code", turns(12), { entrypoint: "claude-vscode" });
    panel.give(session);
    await window.command("Open the agent's panel");
    await until("the panel to hold the session", panel.loaded);
    await queue();
    assert.deepEqual(await ways().allInnerTexts(), ["Reload Window", "Connect agent", APPLY_NOW, "Continue in…"]);
    await assertAccessible(window);
    const before = panel.loaded();
    await Promise.all([window.page.waitForEvent("load"), window.press("Reload Window")]);
    await window.outcome("Compacted");
    await until("the panel to have read the compaction", () => panel.loaded() !== before);
    assert.ok(panel.loaded().includes("<previous-context-summary>"));
  });

  it("applies a queued compaction, and then its undo, on the person's word that the session is closed", async () => {
    const close = holdOpen({ scratch, home: scratch.home }, session);
    await queue();
    await window.press(APPLY_NOW);
    await window.confirm("Cancel");
    await window.press(APPLY_NOW);
    assert.ok(!isFolded(session));
    await window.confirm("Apply now");
    await window.outcome("Compacted");
    assert.ok(isFolded(session));

    await window.tidy();
    await window.command("Undo compaction");
    await window.toast("Queued").getByRole("button", { name: "Show options" }).click();
    await window.press(APPLY_NOW);
    await window.confirm("Apply now");
    await window.outcome("The history is back");
    assert.ok((await foldcheck(scratch, "audit", session.file, "--json")).json[0].undone);
    await close();
  });
});
