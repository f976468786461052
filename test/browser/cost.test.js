// The cache and the plan's limits on the gauge. The tests set the time of each reply, and so when its cache expires.
import assert from "node:assert/strict";
import { makeScratch } from "../support/scratch.js";
import { turns } from "../support/sessions/index.js";
import { startVsCode } from "../support/vscode/index.js";
import { isFolded, onlySession, showClaudeIsClosed } from "../support/vscode/sessions.js";

const CACHE_LIFE_MS = 5 * 60_000;
/** Long enough to see the session warm on a busy machine, and far shorter than any of the server's periodic checks. */
const LEFT_MS = 6000;

describe("what a session costs", () => {
  let scratch;
  let window;
  before(async () => {
    scratch = makeScratch();
    showClaudeIsClosed(scratch);
    scratch.write(".vscode/settings.json", {});
    window = await startVsCode(scratch);
  });
  after(async () => {
    await window.stop();
    scratch.remove();
  });
  beforeEach(() => window.tidy());

  const coldMark = () => window.gauge.filter({ hasText: "· cold" });
  const tooltip = async () => (await window.tooltip()).innerText();

  /** Adds a reply whose cache expires this much later, and gives that time. */
  async function reply(session, promptTokens, leftMs) {
    const expiry = Date.now() + leftMs;
    session.now = () => new Date(expiry - CACHE_LIFE_MS).toISOString();
    session.append([{ prompt: "Carry on.", steps: [{ text: "Done.", promptTokens }] }]);
    await window.gauge.getByText(`${promptTokens / 1000}k`).waitFor();
    return expiry;
  }

  async function start(whenDue) {
    await window.configure(scratch, { "foldcheck.whenDue": whenDue, "foldcheck.contextWindow": 1_000_000 });
    return onlySession(window, scratch, "claude-code", turns(12, { resultChars: 8000 }));
  }

  it("marks a cold cache at its expiry with no pop-up, also after a reload, until the next reply", async () => {
    const session = await start("suggest");
    const expiry = await reply(session, 210_000, LEFT_MS);
    await coldMark().waitFor();
    assert.ok(Date.now() >= expiry, "The mark came while the cache was warm.");
    assert.match(await tooltip(), /The cache is cold\. The next prompt rewrites 210k tokens; compacted, \D*\d+k/);
    assert.equal(await window.toasts.count(), 0);

    await window.reload();
    await coldMark().waitFor();
    await reply(session, 211_000, CACHE_LIFE_MS);
    assert.doesNotMatch(await window.gauge.innerText(), /cold/);
    assert.match(
      await tooltip(),
      /Cache: warm until .*\$0\.\d\d on a warm cache and \$\d\.\d\d on a cold one, at API prices/s,
    );
    assert.ok(!isFolded(session));
  });

  it("compacts at the expiry with `commit`, and not before", async () => {
    const session = await start("commit");
    const expiry = await reply(session, 210_000, LEFT_MS);
    await window.toast(/Compacted Claude Code.*cache had gone cold/).waitFor();
    assert.ok(Date.parse(session.records().findLast(({ foldcheck }) => foldcheck).timestamp) >= expiry);
    assert.doesNotMatch(await window.gauge.innerText(), /cold/);
  });

  it("offers to continue elsewhere near the plan's limit, once", async () => {
    const session = await onlySession(window, scratch, "codex", turns(3));
    const resets_at = Math.round(Date.now() / 1000) + 3600;
    const report = (used_percent) => {
      const rate_limits = { primary: { used_percent, window_minutes: 300, resets_at } };
      session.store([session.event("token_count", { info: null, rate_limits })].flat());
    };
    report(93);
    await window.respond(/Codex's plan: 93% of the limit for 5 hours is used/, "Continue in…");
    await window.page.getByPlaceholder(/You review the new session/).waitFor();
    await window.tidy();
    report(95);
    await reply(session, 30_000, 0);
    assert.match(await tooltip(), /Plan: 95% of the limit.*Continue in…/s);
    assert.equal(await window.toasts.count(), 0);
  });

  it("says that a window is only a default, and sets it", async () => {
    await window.configure(scratch, {});
    await onlySession(window, scratch, "chat-array", turns(3));
    await window.gauge.getByText("default window").waitFor();
    await (await window.tooltip()).getByText("Set the window").click();
    await window.answer("128k", "In tokens");
    await window.gauge.filter({ hasNotText: "default window" }).waitFor();
    assert.match(await tooltip(), /Window: 128k, from your setting/);
  });
});
