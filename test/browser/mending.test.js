// Mending a summary in the inspector and in its editor.
import assert from "node:assert/strict";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turns } from "../support/sessions/index.js";
import { until } from "../support/until.js";
import { startVsCode } from "../support/vscode/index.js";
import { FALSE_CLAIM, isFolded, onlySession, RED_RUN, textOf } from "../support/vscode/sessions.js";

const RULE = "Quantities go in grams for this client.";
const INVENTION = "The agent rewrote src/payments/gateway.js to retry.";

describe("mending a summary", () => {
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
    await window.command("Compact session");
    await window.verdict("Pass");
  });

  const keys = async (...names) => {
    for (const name of names) await window.page.keyboard.press(name);
  };
  async function deleteRule() {
    await window.strike(RULE);
    await window.verdict("Lossy");
  }
  async function claim(sentence, verdict) {
    await window.press("Edit");
    await window.addLine(sentence);
    await window.verdict(verdict);
  }
  async function accept() {
    await window.press("Accept");
    await window.outcome("Compacted");
    return textOf(session).split("<previous-context-summary>")[1];
  }

  it("goes from lossy through Restore to pass, and commits the restored text", async () => {
    await deleteRule();
    await window.inspector.getByRole("list", { name: "Problems" }).getByRole("button", { name: RULE }).click();
    await window.inspector.locator(".row.selected", { hasText: RULE }).getByText("shortened").waitFor();
    await window.press("Restore");
    await window.verdict("Pass");
    await window.inspector.locator(".summary .block.selected", { hasText: RULE }).waitFor();
    assert.ok((await accept()).includes(RULE));
  });

  it("keeps an edit through a reload, and mends it with Restore all", async () => {
    await deleteRule();
    await window.reload();
    await window.verdict("Lossy");
    await window.press("Restore all");
    await window.verdict("Pass");
  });

  it("shows a draft in the gauge after a reload with no tab, and brings it back on a click", async () => {
    await deleteRule();
    await window.tidy();
    await window.reload();
    await window.state("draft");
    assert.equal(await window.page.getByRole("tab", { name: /^Compact:/ }).count(), 0);
    await window.gauge.click();
    await window.verdict("Lossy");
    await window.inspector.getByRole("list", { name: "Problems" }).getByRole("button", { name: RULE }).waitFor();
  });

  it("pins a missing fact", async () => {
    await deleteRule();
    await window.press("Pin");
    await window.verdict("Pass");
    const { json } = await foldcheck(scratch, "pin", session.file, "--json");
    assert.deepEqual(json, [{ text: RULE, scope: "session" }]);
  });

  it("squiggles an invented claim, and drops it by a quick fix", async () => {
    await claim(INVENTION, "Lossy");
    await window.page.locator(".squiggly-warning").waitFor();
    await keys("ArrowUp", "Control+.");
    await window.page.locator(".action-widget").getByText("Drop this claim").waitFor();
    await keys("Enter");
    await window.verdict("Pass");
    await window.page.locator(".squiggly-warning").waitFor({ state: "detached" });
    assert.ok(!(await accept()).includes("gateway"));
    await window.editor.waitFor({ state: "detached" });
  });

  it("asks again before it commits a summary that fails, and names the finding", async () => {
    await claim(FALSE_CLAIM, "Fail");
    await window.press("Accept");
    assert.match(await window.page.locator(".monaco-dialog-box").innerText(), /npm test/);
    await window.confirm("Cancel");
    assert.ok(!isFolded(session));
    await window.press("Accept");
    await window.confirm("Replace anyway");
    await window.outcome("Compacted");
    assert.ok(textOf(session).includes(FALSE_CLAIM));
  });

  it("lists what is struck out, and takes it back", async () => {
    await deleteRule();
    await window.inspector.getByRole("button", { name: "Your edits 1" }).click();
    await window.press("Take back");
    await window.verdict("Pass");
    await window.summary.getByText(RULE).waitFor();
  });

  it("keeps a file from the context's parts, and drops a reply from its row", async () => {
    const [file, reply] = ["checkout_1_1_1_rule20 ", "The cause in task 6 "];
    await window.inspector.locator(".row", { hasText: reply }).getByRole("button", { name: "Drop" }).click();
    await window.summary.filter({ hasNotText: reply }).waitFor();
    await window.press("Context");
    await window.press("Show more (24 left)");
    await window.inspector.locator(".part", { hasText: "part-1-1-1.js" }).getByRole("button", { name: "Keep" }).click();
    await window.summary.getByText("Kept by the user").waitFor();
    const written = await accept();
    assert.ok(written.includes(file) && !written.includes(reply), written);
  });

  it("undoes only the typing with Ctrl+Z after a move of the cut", async () => {
    await claim("Ask Finance first.", "Pass");
    await window.moveCut("End");
    await window.editor.click();
    await keys(...Array(6).fill("Control+z"));
    await window.summary.filter({ hasNotText: "Ask Finance" }).waitFor();
    assert.match(await window.summary.innerText(), /Task 14/);
    await window.verdict("Pass");
  });

  it("moves the cut by keyboard, and makes the summary again", async () => {
    const summary = window.inspector.locator(".row.summary");
    assert.ok(!(await summary.innerText()).includes("Task 14"));
    await window.inspector.getByRole("slider", { name: "Cut" }).press("End");
    await window.inspector.getByRole("heading", { name: "After: summary + 0 messages" }).waitFor();
    assert.ok((await summary.innerText()).includes("Task 14"));
  });

  it("says so when the proposal is stale, and makes it again", async () => {
    session.compact("The user asked why several pages of the shop show the wrong total, and rounding is the cause.");
    session.append(turns(12, { from: 15 }));
    await window.inspector.getByText("The session changed").waitFor();
    await window.inspector.locator(".row.summary", { hasText: "Task 15" }).waitFor();
  });

  it("loses no edit when the server crashes", async () => {
    await deleteRule();
    await claim("Ask Finance first.", "Lossy");
    const servers = async () => {
      const { stdout } = await scratch.run("ps", ["-A", "-o", "pid=,args="]);
      return stdout.split("\n").filter((line) => line.includes(scratch.root) && line.includes("dist/server.js"));
    };
    const killed = await servers();
    for (const line of killed) process.kill(Number.parseInt(line, 10), "SIGKILL");
    await until("a new server", async () => (await servers()).some((line) => !killed.includes(line)));
    await window.verdict("Lossy");
    // The open editor is connected to the new server.
    await window.addLine("Vouchers can wait.");
    const written = await accept();
    assert.ok(!written.includes(RULE) && written.includes("Ask Finance first.\\nVouchers can wait."), written);
    await window.gauge.getByText("~").waitFor();
  });
});
