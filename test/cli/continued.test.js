import assert from "node:assert/strict";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { FORMATS, turn, turns, writeSession } from "../support/sessions/index.js";
import { read } from "../unit/agents/helpers.js";
import { SAMPLES } from "../unit/history/secrets.js";

const PIN = "Quantities go in grams for this client.";
const PASSWORD = "Plum77Tart";
const bash = (command, result, isError) => ({ calls: [{ name: "Bash", args: { command }, result, isError }] });
const WORK = {
  prompt: `Commit the rounding fix. Log in with ${PASSWORD} if you have to.`,
  steps: [
    bash(`mysql -p${PASSWORD} -e 'select 1'`, "1"),
    bash('git commit -m "Round once"', "[main 4f2a9c1] Round once\n 1 file changed"),
    bash("npm test", "FAIL test/total.js\n1 failed, 40 passed", true),
    { text: "It is committed, and one test fails." },
  ],
};

describe("a continued session", () => {
  let scratch;
  let source;
  beforeEach(() => {
    scratch = makeScratch();
    source = writeSession("claude-code", scratch, [...turns(2), WORK]);
  });
  afterEach(() => scratch.remove());

  async function run(...args) {
    const { json, stderr } = await foldcheck(scratch, ...args, "--json");
    assert.ok(json && !json.error, stderr);
    return json;
  }

  /** Continues it in that agent, which then works for three turns, numbered from `from`. */
  async function hop({ file: previous }, agent, from) {
    const { file, summary, outcome, masked } = await run("continue", previous, "--in", agent);
    assert.equal(outcome, "committed");
    const [Session, options] = FORMATS[agent];
    const built = new Session(scratch, { ...options, number: from, file });
    return Object.assign(built.append(turns(3, { from, resultChars: 9000 })), { summary, masked });
  }

  const fold = async ({ file }) => {
    const { outcome, summary, findings } = await run("compact", file, "--keep-turns", 0, "--commit");
    assert.equal(outcome, "committed", JSON.stringify(findings));
    return summary;
  };

  /** Each prompt's line has to fetch that prompt, and each other line has to hold a message. */
  async function assertLinesFetch({ file }, summary, tasks) {
    const history = await run("show", file);
    const fetch = (line, session) => history.filter((each) => each.line === Number(line) && each.session === session);
    for (const [, line, session] of summary.matchAll(/(?<!run, )\bline (\d+)(?: of session ([\w-]+))?[:,)]/g)) {
      assert.ok(fetch(line, session).length, `line ${line} of ${session}`);
    }
    for (const task of tasks)
      assert.equal(summary.match(new RegExp(`^- User, turn.*Task ${task}:`, "gm"))?.length, 1, `${task}`);
    const [state] = summary.match(/^.*Last test run, line .*$/m);
    const [, line] = state.match(/line (\d+)/);
    const [, session] = state.match(/session ([\w-]+)/);
    assert.match(state, /failed/);
    assert.match(
      JSON.stringify(await run("show", file, line, "--session", session, "--around", 1)),
      /1 failed, 40 passed/,
    );
  }

  it("has its source's history first, after a compaction and after a second hop", async () => {
    const second = await hop(source, "pi", 10);
    await assertLinesFetch(second, second.summary, [1, 2]);
    // What the source does afterwards is no part of this session.
    source.append([turn(5)]);
    const folded = await fold(second);
    await assertLinesFetch(second, folded, [1, 2, 10, 12]);

    const third = await hop(second, "claude-code", 20);
    const last = await fold(third);
    for (const summary of [third.summary, last]) await assertLinesFetch(third, summary, [1, 2, 10, 12]);
    for (const summary of [folded, third.summary, last]) {
      assert.match(summary.slice(summary.indexOf("## State")), /Round once/);
      assert.ok(!summary.includes("Task 5"));
    }
    const [hit] = await run("recall", third.file, "Commit the rounding fix");
    assert.deepEqual([hit.session, hit.text.includes("with [masked] if")], [source.sessionId.slice(0, 8), true]);
    const shown = JSON.stringify(await run("show", third.file));
    for (const text of [shown, readFileSync(second.file), readFileSync(third.file)])
      assert.ok(!text.includes(PASSWORD));
  });

  it("does not bring back a pin that was removed, even once the source is gone", async () => {
    await run("pin", source.file, PIN);
    const second = await hop(source, "pi", 10);
    const propose = async () => (await run("compact", second.file, "--keep-turns", 0)).summary;
    assert.ok((await propose()).includes(PIN));
    await run("pin", second.file, PIN, "--remove");
    assert.ok(!(await propose()).includes(PIN));
    rmSync(source.file);
    assert.ok(!(await propose()).includes(PIN));
  });

  it("lets its opening stand in for a source that is gone, and says so", async () => {
    const second = await hop(source, "codex", 10);
    rmSync(source.file);
    const summary = await fold(second);
    assert.match(summary, /Task 1:.*Task 10:/s);
    assert.match(summary, /00000001 is gone/);
    const { stderr } = await foldcheck(scratch, "show", second.file, 2, "--session", "00000001");
    assert.match(stderr, /is gone/);
  });

  it("keeps the branch that it continued when the source is rewound, and is known after a move", async () => {
    const second = await hop(source, "pi", 10);
    const session = await read(source);
    source.rewind(session.history.findLast(({ typed }) => typed).id, turn(5), session);
    const moved = join(scratch.root, "moved.jsonl");
    copyFileSync(second.file, moved);
    const shown = JSON.stringify((await run("show", moved)).filter(({ session }) => session));
    assert.deepEqual([shown.includes("one test fails"), shown.includes("Task 5")], [true, false]);
  });

  it("holds none of the common forms of secret, and lists what was masked", async () => {
    source.append([{ prompt: SAMPLES.map(({ text }) => text).join("\n\n"), steps: [{ text: "Noted." }] }]);
    const { file, summary, masked } = await run("continue", source.file, "--in", "codex", "--force");
    const left = [readFileSync(file, "utf8"), JSON.stringify([masked, await run("show", file)])].join();
    assert.deepEqual(
      SAMPLES.filter(({ secret }) => left.includes(secret)),
      [],
    );
    assert.ok(summary.includes("sshpass -p [masked] ssh") && masked.length > SAMPLES.length);
  });

  it("masks nothing within a session", async () => {
    assert.ok((await fold(source)).includes(`Log in with ${PASSWORD}`));
    assert.ok(!readFileSync(source.file, "utf8").includes("[masked]"));
  });
});
