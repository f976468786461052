// The Sessions view and the picker, in a workspace of two folders.
import assert from "node:assert/strict";
import { rmSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turns, writeSession } from "../support/sessions/index.js";
import { startVsCode } from "../support/vscode/index.js";

const DAY_MS = 86_400_000;
const OLDER = 40;

describe("the list of sessions", () => {
  let scratch;
  let window;
  let newest;
  let failed;
  let oldest;
  before(async () => {
    scratch = makeScratch();
    const second = dirname(scratch.write(`${scratch.root}/second/README.md`, ""));
    const write = (format, workspace, number, days) => {
      const session = writeSession(format, { home: scratch.home, workspace }, [], { number });
      const time = new Date(Date.now() - days * DAY_MS);
      session.now = () => time.toISOString();
      session.append(turns(4, { from: number }));
      if (format === "pi")
        session
          .compact("ok")
          .append(turns(2, { from: 210 }))
          .compact("fine");
      utimesSync(session.file, time, time);
      return session;
    };
    newest = write("claude-code", scratch.workspace, 100, 2);
    failed = write("pi", second, 200, 3);
    for (let n = 1; n <= OLDER; n++) oldest = write("claude-code", scratch.workspace, 300 + n, 3 + n);
    const folders = [{ path: scratch.workspace }, { path: second }];
    const workspaceFile = scratch.write(`${scratch.root}/both.code-workspace`, { folders });
    window = await startVsCode(scratch, { workspaceFile });
    await window.gauge.waitFor();
    await window.command("Focus on Sessions View");
  });
  after(async () => {
    await window.stop();
    scratch.remove();
  });
  beforeEach(() => window.tidy());

  const rows = (text) => window.page.getByRole("treeitem").filter({ hasText: text });
  const choices = () => window.page.locator(".quick-input-list .monaco-list-row:visible");

  it("shows each one's age, agent and protection, and a failed compaction on the collapsed row", async () => {
    await rows(/Task 100: find out why .* total.*2d · Claude Code · not connected/s).waitFor();
    const row = rows(/Task 200.*3d · Pi · failed compaction/s);
    assert.equal(await row.getAttribute("aria-expanded"), "false");
    await window.command("Pick session");
    await choices()
      .filter({ hasText: /Task 200.*3 days ago · Pi.*failed compaction/s })
      .waitFor();
  });

  it("lists the newest first, and finds any by its id", async () => {
    const filter = async (words) => {
      await window.command("Filter sessions");
      await window.answer(words, "name, agent or id");
    };
    await rows("Task 100").click();
    await rows("12 older sessions").click();
    await rows("Task 329").waitFor();
    await filter(oldest.sessionId);
    await window.page.getByText(`matches 1 of ${OLDER + 2} sessions`).waitFor();
    await rows("Task 340").waitFor();
    await filter("");

    await window.command("Pick session");
    await window.page.getByPlaceholder(/Which session/).fill(oldest.sessionId);
    await choices().filter({ hasText: "Task 340" }).waitFor();
    assert.equal(await choices().count(), 1);
    await window.page.getByPlaceholder(/Which session/).fill("claude task 317");
    await choices().filter({ hasText: "Task 317" }).waitFor();
    assert.equal(await choices().count(), 1);
  });

  it("pins for every folder, says so, shows the pin once, and unpins it everywhere", async () => {
    const text = "Totals are whole cents.";
    const pins = () =>
      Promise.all(
        [newest, failed].map(async ({ file }) => (await foldcheck(scratch, "pin", file, "--json")).json.length),
      );
    await window.command("Pin a fact");
    await window.answer(text);
    await window.pick("Every session of this workspace");
    await window.toast(`Pinned for every session of this workspace: “${text}”`).waitFor();
    assert.deepEqual(await pins(), [1, 1]);
    await rows("Workspace pins").waitFor();
    await rows("Task 200").click();
    await rows("Compacted by Pi").first().waitFor();
    assert.equal(await rows(text).count(), 1);

    await rows(text).hover();
    await rows(text).getByRole("button", { name: "Unpin" }).click();
    await rows("Workspace pins").waitFor({ state: "detached" });
    assert.deepEqual(await pins(), [0, 0]);
  });

  it("shows a compaction's sizes, and offers Repair on an older one that failed", async () => {
    await rows(/k → .* tokens/).waitFor();
    const older = rows("Compacted by Pi").last();
    await older.hover();
    await older.getByRole("button", { name: "Repair" }).click();
    await window.verdict("Pass");
  });

  it("searches every session, and opens the hit in place", async () => {
    await window.command("Search session history");
    await window.answer("cause in task 203");
    await window.pick(/The cause in task 203 .*compacted · Pi/s);
    await window.page.getByRole("tab", { name: /^History: Task 200/ }).waitFor();
    await window.inView(window.inspector.locator("mark", { hasText: "203" }));
  });

  it("says once that a session that was never compacted has nothing to repair", async () => {
    await window.command("Repair last compaction");
    await window.toast("never been compacted, so there is nothing to repair").waitFor();
    assert.equal(await window.page.getByRole("tab", { name: /^Compact:/ }).count(), 0);
  });

  it("removes what is stored about a deleted session, once the person agrees", async () => {
    await foldcheck(scratch, "pin", oldest.file, "Only for this one.");
    rmSync(oldest.file);
    await window.command("Remove stored data");
    await choices().filter({ hasText: oldest.sessionId }).waitFor();
    await window.page.keyboard.press("Enter");
    await window.confirm("Remove");
    await window.toast("Removed the stored data of 1 session").waitFor();
    await window.command("Remove stored data");
    await window.toast("holds nothing about sessions that are gone").waitFor();
  });
});
