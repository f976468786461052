// "Continue in…", and the ways forward from a queued compaction.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { makeScratch } from "../support/scratch.js";
import { turns } from "../support/sessions/index.js";
import { until } from "../support/until.js";
import { startVsCode } from "../support/vscode/index.js";
import { onlySession, textOf } from "../support/vscode/sessions.js";
import { holdOpen } from "../unit/engine/helpers.js";

const NOTE = "Refunds are rounded by the bank, so leave them as they are.";

describe("continuing a session", () => {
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
    await window.tidy();
    session = await onlySession(window, scratch, "claude-code", turns(12));
  });

  it("makes a new session in another agent, with an edit that has been through a reload", async () => {
    const source = textOf(session);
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

    const [file] = scratch.find(scratch.home, /rollout-.*\.jsonl$/);
    const created = readFileSync(file, "utf8");
    rmSync(file);
    assert.ok(created.includes(NOTE) && created.includes("Task 12"));
    assert.equal(textOf(session), source);
  });

  it("is offered for a queued compaction, and can copy the text", async () => {
    const close = holdOpen({ scratch, home: scratch.home }, session);
    await window.command("Compact session");
    await window.press("Accept");
    await window.outcome("Queued");
    await window.inspector.locator(".done").getByRole("button", { name: "Continue in…" }).click();
    await window.pick("Copy the text");
    await window.says("Text to copy");
    await window.press("Accept");
    await window.outcome("Copied");
    const copied = () => window.page.evaluate(() => navigator.clipboard.readText());
    await until("the copied text", async () => (await copied()).includes("Task 12"));
    await close();
  });
});
