// A notice comes when it should, and says what really happened.
import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turns, writeSession } from "../support/sessions/index.js";
import { until } from "../support/until.js";
import { startVsCode } from "../support/vscode/index.js";
import { isFolded, onlySession, showClaudeIsClosed } from "../support/vscode/sessions.js";
import { holdOpen } from "../unit/engine/helpers.js";

const WINDOW = 100_000;

/** Twelve turns, after which the context is this full. */
function filling(percent, from = 1) {
  const script = turns(12, { from, resultChars: 4000 });
  script.at(-1).steps.at(-1).promptTokens = (WINDOW * percent) / 100;
  return script;
}

describe("notices", () => {
  let scratch;
  let window;
  let other;
  before(async () => {
    scratch = makeScratch();
    showClaudeIsClosed(scratch);
    scratch.write(".vscode/settings.json", {});
    window = await startVsCode(scratch, { settings: { "foldcheck.contextWindow": WINDOW } });
  });
  after(async () => {
    await window.stop();
    scratch.remove();
  });
  beforeEach(() => window.tidy());
  afterEach(() => other && rmSync(other.file, { force: true }));

  const shows = (percent) => window.gauge.getByText(`${percent}%`).waitFor();
  const audit = async ({ file }) => (await foldcheck(scratch, "audit", file, "--json")).json;

  async function start(whenDue) {
    await window.configure(scratch, { "foldcheck.whenDue": whenDue });
    const session = await onlySession(window, scratch, "claude-code", filling(30));
    await shows(30);
    return session;
  }

  async function compact() {
    await window.command("Compact session");
    await window.press("Accept");
    await window.outcome("Compacted");
  }

  /** The answer comes through the server, after anything that the gauge's last change has set off. */
  async function assertNeverCompacted(session) {
    await window.command("Audit past compactions");
    await window.toast("never been compacted").waitFor();
    assert.ok(!isFolded(session));
  }

  async function typeInAnother() {
    other = writeSession("pi", scratch, []);
    other.now = () => new Date().toISOString();
    other.append(filling(21));
    await shows(21);
  }

  it("say that a queued undo is cancelled, in the inspector or else in a toast", async () => {
    const session = await start("suggest");
    await compact();
    const close = holdOpen({ scratch, home: scratch.home }, session);
    await window.press("Undo");
    await window.state("undo queued");
    await window.press("Cancel it");
    await window.outcome("The undo is cancelled");
    await window.gauge.filter({ hasNotText: "queued" }).waitFor();

    await window.tidy();
    await window.command("Undo compaction");
    await window.state("undo queued");
    await window.command("Cancel queued");
    await window.toast(/The queued undo of .* was cancelled/).waitFor();
    assert.equal(await window.toast("is applied").count(), 0);
    await close();
    assert.deepEqual((await foldcheck(scratch, "apply", "--json")).json, []);
    assert.ok(!(await audit(session))[0].undone);
  });

  it("suggest again at the next crossing, while the last outcome's tab is open", async () => {
    const session = await start("suggest");
    session.append(filling(60, 13));
    await window.respond("60% full", "Review");
    await window.press("Accept");
    await window.outcome("Compacted");
    session.append(filling(70, 25));
    await window.respond("70% full", "Review");
    await window.summary.filter({ hasText: "Task 25" }).waitFor();
  });

  it("give way to a commit at the next crossing, while the last outcome's tab is open", async () => {
    const session = await start("commit");
    await compact();
    session.append(filling(70, 13));
    await until("a second compaction", async () => (await audit(session)).length === 2);
  });

  it("suggest again for a session that was compacted while the gauge followed another", async () => {
    const session = await start("suggest");
    session.append(filling(60, 13));
    const notice = window.toast(/Claude Code's session “Task 1.*” is 60% full/);
    await notice.waitFor();
    await typeInAnother();
    assert.equal((await foldcheck(scratch, "compact", session.file, "--commit", "--json")).json.outcome, "committed");
    await notice.waitFor({ state: "hidden", timeout: 30_000 });
    session.append(filling(70, 25));
    await window.toast("70% full").waitFor();
  });

  it("tell of a second commit after the gauge has followed another session", async () => {
    const session = await start("commit");
    session.append(filling(60, 13));
    await window.toast("Compacted Claude Code").waitFor();
    await typeInAnother();
    await window.tidy();
    session.append(filling(70, 25));
    await window.toast("Compacted Claude Code").waitFor();
    assert.equal((await audit(session)).length, 2);
  });

  it("commit nothing for an old session that is picked, until it grows", async () => {
    await start("commit");
    // It is written elsewhere and moved in, so that it is never seen to grow.
    other = writeSession("claude-code", scratch, filling(69, 101), { number: 900, file: join(scratch.root, "old") });
    utimesSync(other.file, new Date("2026-03-02"), new Date("2026-03-02"));
    renameSync(other.file, other.path());
    other.file = other.path();
    await window.command("Focus on Sessions View");
    await window.page.getByRole("treeitem", { name: /Task 101/ }).waitFor();
    await window.command("Pick session");
    await window.pick("Task 101");
    await shows(69);
    await assertNeverCompacted(other);

    other.append([{ prompt: "Carry on.", steps: [{ text: "Done.", promptTokens: 70_000 }] }]);
    await window.toast("Compacted Claude Code").waitFor();
    assert.ok(isFolded(other));
  });

  it("stop after Stop suggesting, though the workspace's settings ask for them", async () => {
    (await start("suggest")).append(filling(60, 13));
    await window.respond("60% full", "Stop suggesting");
    const saved = () => readFileSync(join(scratch.workspace, ".vscode/settings.json"), "utf8");
    await until("the choice to be saved", () => saved().includes('"nothing"'));
    await window.configure(scratch, JSON.parse(saved()));
    const next = await onlySession(window, scratch, "claude-code", filling(30));
    await shows(30);
    next.append(filling(70, 13));
    await shows(70);
    await assertNeverCompacted(next);
    assert.equal(await window.toast("% full").count(), 0);
  });
});
