// What happens without being asked for, and the commands around the inspector.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turns } from "../support/sessions/index.js";
import { until } from "../support/until.js";
import { startVsCode } from "../support/vscode/index.js";
import { isFolded, onlySession, showClaudeIsClosed, textOf } from "../support/vscode/sessions.js";

const LARGE = { resultChars: 8000 };

describe("everyday use, with automatic commits", () => {
  let scratch;
  let window;
  before(async () => {
    scratch = makeScratch();
    showClaudeIsClosed(scratch);
    window = await startVsCode(scratch, {
      settings: { "foldcheck.whenDue": "commit", "foldcheck.contextWindow": 80_000 },
    });
  });
  after(async () => {
    await window.stop();
    scratch.remove();
  });
  beforeEach(() => window.tidy());
  afterEach("no session text is in the log", () => assert.doesNotMatch(log(), /wrong total|whole cents|_rule\d/));

  const log = () =>
    scratch
      .find(`${scratch.root}/data/logs`, /Foldcheck\.log$/)
      .map((file) => readFileSync(file, "utf8"))
      .join("");
  const start = (format, script) => onlySession(window, scratch, format, script);
  const audit = async ({ file }) =>
    (await foldcheck(scratch, "audit", file, "--json")).json.map(
      ({ by, verdict, undone }) => `${by} ${verdict}${undone ? " undone" : ""}`,
    );

  it("commits once with two windows open, and not again after Undo", async () => {
    const session = await start("claude-code", turns(3, LARGE));
    const second = await window.another();
    await second.gauge.waitFor();
    session.append(turns(9, { from: 4, ...LARGE }));
    const told = await until("the notice", async () => {
      for (const each of [window, second]) if (await each.toast("Compacted Claude Code").count()) return each;
    });
    await told.toast("Compacted Claude Code").getByRole("button", { name: "Undo" }).click();
    await told.toast("The history is back").waitFor();

    session.append([{ prompt: "Carry on.", steps: [{ text: "Done.", promptTokens: 56_000 }] }]);
    for (const each of [window, second]) await each.gauge.getByText("70%").waitFor();
    assert.match(await window.gauge.getAttribute("class"), /warning-kind/);
    await second.page.close();
    assert.deepEqual(await audit(session), ["foldcheck pass undone"]);
  });

  it("opens the inspector instead when the summary does not pass", async () => {
    // More prompts than the summary's budget can hold.
    const session = await start("claude-code", turns(700, { steps: 1, resultChars: 100 }));
    await window.verdict("Lossy");
    assert.ok(!isFolded(session));
  });

  it("only suggests for a session that may be running", async () => {
    const session = await start("pi", turns(12, LARGE));
    await window.toast(/% full.*not compacted automatically.*cannot tell/).waitFor();
    assert.ok(!isFolded(session));
  });

  it("only suggests for a plain log, in a folder that is new", async () => {
    const file = `${scratch.workspace}/bots/deep/help.session.json`;
    const session = await onlySession(window, scratch, "chat-array", turns(12, LARGE), { file });
    await window.respond("full", "Review");
    await window.verdict("Pass");
    assert.ok(!isFolded(session));
    await window.press("Accept");
    await window.outcome("Compacted");
    assert.ok(JSON.parse(textOf(session)).some(({ content }) => content.startsWith("<previous-context-summary>")));
  });

  it("tells at once of an agent's failing summary, and restores the history", async () => {
    const session = await start("pi", turns(4));
    session.compact("ok").append(turns(1, { from: 5 }));
    await window.respond("fails the check", "Restore history");
    await window.toast("The history is back").waitFor();
    assert.deepEqual(await audit(session), ["agent fail undone"]);
  });

  it("warns before a restore that would overflow the window, and repairs instead", async () => {
    const session = await start("claude-code", turns(1));
    session.append(turns(20, { from: 2, ...LARGE })).compact("ok");
    await window.respond("fails the check", "Inspect");
    await window.press("Restore history");
    await window.page.locator(".monaco-dialog-box", { hasText: "would overflow the window" }).waitFor();
    await window.confirm("Cancel");
    await window.press("Repair");
    await window.verdict("Pass");
    await window.press("Accept");
    await window.outcome("Compacted");
    assert.deepEqual(await audit(session), ["agent fail", "foldcheck pass"]);
  });

  it("offers to connect an agent in the first notice of a session that is not connected, and says first what changes", async () => {
    (await start("codex", turns(4))).compact("ok");
    await window.respond("The agent is not connected", "Connect agent");
    await window.page.locator(".monaco-dialog-box", { hasText: /Connect Codex\?.*config\.toml/s }).waitFor();
    await window.confirm("Cancel");
    (await start("codex", turns(4))).compact("ok");
    assert.doesNotMatch(await window.toast("fails the check").innerText(), /Connect agent/);
  });

  it("logs a commit", async () => {
    await start("claude-code", turns(12));
    const commits = () => log().match(/Accept with the verdict pass: committed/g)?.length ?? 0;
    const before = commits();
    await window.command("Compact session");
    await window.press("Accept");
    await until("the commit in the log", () => commits() > before);
  });
});
