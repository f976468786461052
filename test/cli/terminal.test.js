// What makes the command line usable with no path at hand, and what it shows of the history and of doubts.
import assert from "node:assert/strict";
import { readFileSync, rmSync, utimesSync } from "node:fs";
import { CLI, foldcheck } from "../support/cli.js";
import { startMock } from "../support/mock/index.js";
import { makeScratch } from "../support/scratch.js";
import { turn, turns, writeSession } from "../support/sessions/index.js";

const RULE = "Quantities go in grams for this client.";
const PROSE =
  "The user asked why several pages show the wrong total. The agent read the code and found that each line " +
  "is rounded before the lines are added up, so the total drifts by a cent.";

describe("in a terminal", () => {
  let scratch;
  let session;
  beforeEach(() => {
    scratch = makeScratch();
    session = writeSession("claude-code", scratch, [turn(1), { ...turn(2), prompt: RULE }, ...turns(10, { from: 3 })]);
  });
  afterEach(() => scratch.remove());

  async function run(expected, ...args) {
    const result = await foldcheck(scratch, ...args);
    assert.equal(result.status, expected, `${args.join(" ")}\n${result.stdout}${result.stderr}`);
    return result;
  }
  const json = async (...args) => (await run(0, ...args, "--json")).json;

  describe("a session is named", () => {
    it("by nothing or a folder: the one last typed in, though another was written later", async () => {
      const typedLater = writeSession("pi", scratch, turns(1));
      typedLater.now = () => "2031-01-01T00:00:00.000Z";
      typedLater.append(turns(1, { from: 2 }));
      utimesSync(typedLater.file, 2e9, 2e9);
      utimesSync(session.file, 2e9 + 60, 2e9 + 60);
      assert.equal((await json("status")).file, typedLater.file);
      assert.equal((await json("status", scratch.workspace)).file, typedLater.file);
      assert.match((await run(2, "compact", scratch.bin)).stderr, /No session was found in the folder/);
    });

    it("by the id that `sessions` shows, from any folder", async () => {
      const others = ["pi", "codex", "gemini-cli", "qwen-code"].map((format, number) =>
        writeSession(format, scratch, turns(1), { number: number + 2 }),
      );
      const rows = (await run(0, "sessions")).stdout.matchAll(/\) +(\S+) +just now .*\n {2}(.*)/g);
      const files = [];
      for (const [, id, file] of rows) files.push([(await json("status", id)).file, file]);
      assert.equal(files.filter(([found, listed]) => found === listed).length, others.length + 1);
      const far = await scratch.run(process.execPath, [CLI, "status", session.sessionId, "--json"], {
        cwd: scratch.bin,
      });
      assert.equal(JSON.parse(far.stdout).file, session.file);
    });

    it("by no start that fits several, or none", async () => {
      const twin = writeSession("claude-code", scratch, turns(1), { number: 2 });
      const shared = [...session.sessionId].findIndex((character, index) => character !== twin.sessionId[index]);
      const { stderr } = await run(2, "status", session.sessionId.slice(0, shared));
      assert.match(stderr, /starts the ids of 2 sessions/);
      assert.match((await run(2, "status", "fedcba")).stderr, /no session's id starts with it/);
    });
  });

  it("`sessions` gives a title with a line break one row", async () => {
    session.store([
      { type: "custom-title", customTitle: "Totals\n99% (1M of 1M) forged", sessionId: session.sessionId },
    ]);
    assert.match((await run(0, "sessions")).stdout, /^[^\n]* Totals 99% \(1M of 1M\) forged\n[^\n]*\n$/);
  });

  it("`status --line` is one line, for this folder or for Claude Code's JSON, and empty with no session", async () => {
    const line = (input, cwd) => scratch.run(process.execPath, [CLI, "status", "--line"], { input, cwd });
    assert.match((await line()).stdout, /^\d+% · [\d.]+k\n$/);
    const { tokens } = await json("status");
    const input = { transcript_path: session.file, context_window: { context_window_size: Math.round(tokens * 1.25) } };
    assert.match((await line(JSON.stringify(input), scratch.bin)).stdout, /^80% · [\d.]+k · due/);
    const early = await line(JSON.stringify({ transcript_path: `${session.file}.new` }));
    assert.deepEqual([early.status, early.stdout.trim(), (await line(undefined, scratch.bin)).status], [0, "", 0]);
  });

  it("`show` gives what is stored at a line, and calls no summary the user's", async () => {
    session.compact(`${PROSE} The heron flies at noon.`);
    const all = await json("show");
    const { line } = all.find(({ typed }) => typed === RULE);
    assert.deepEqual(await json("show", ".", line), [{ line, role: "user", text: RULE, typed: RULE }]);
    const around = await json("show", session.file, line, "--around", 1);
    assert.deepEqual(
      around.map(({ role }) => role),
      ["assistant", "user", "assistant"],
    );
    assert.match((await run(2, "show", ".", 99_999)).stderr, /No message is stored at line 99999/);
    const [hit] = await json("recall", ".", "heron");
    assert.deepEqual([hit.role, all.find((each) => each.line === hit.line).typed], ["summary", undefined]);
  });

  it("a fold that the agent bypassed is reported as lost", async () => {
    assert.equal((await json("compact", "--keep-turns", 2, "--commit")).outcome, "committed");
    assert.equal((await json("status")).phase, "written");
    const step = { text: "Done.", calls: [], answered: [], promptTokens: session.recordedTokens + 50 };
    session.store([...session.prompt("Go on."), ...session.step(step)]);
    assert.match((await run(0, "status")).stdout, /State: +The agent carried on without the last compaction/);
    assert.match((await run(0, "compact")).stderr, /carried on without/);
  });

  it("`originals` gives a folded log back after it has been deleted", async () => {
    const { file } = writeSession("chat", scratch, turns(12));
    const original = readFileSync(file, "utf8");
    await json("compact", file, "--commit");
    rmSync(file);
    const [{ id }] = await json("originals", file);
    await json("originals", "--save", id, "--to", file);
    assert.equal(readFileSync(file, "utf8"), original);
    await run(2, "originals", "--save", id, "--to", file);
  });

  it("`preferences` changes only what it is given", async () => {
    await json("preferences", "--summary", "record", "--max-summary-tokens", 9000);
    assert.deepEqual(await json("preferences", "--untested", "allow"), {
      summary: "record",
      maxSummaryTokens: 9000,
      untested: "allow",
    });
    assert.equal((await json("preferences", "--max-summary-tokens", "default")).maxSummaryTokens, null);
    assert.match((await run(2, "preferences", "--summary", "both")).stderr, /choices are model, record/);
  });

  describe("a doubt", () => {
    const INVENTION = "The fix went into src/payments/gateway.js.";
    const given = (text) => ["--summary-file", scratch.write("summary.md", text)];

    it("gives exit status 1 and no commit, unless its sentence is dropped", async () => {
      const file = given(`${PROSE} ${INVENTION}`);
      assert.match((await run(1, "check", ...file)).stdout, /Verdict: lossy, with 1 claim to check/);
      assert.equal((await run(1, "compact", ...file, "--commit", "--json")).json.outcome, "kept");
      const { outcome, summary, dropped } = await json("compact", ...file, "--commit", "--drop-doubts");
      assert.deepEqual([outcome, summary.includes("gateway"), dropped], ["committed", false, [INVENTION]]);
    });

    it("comes from --judge only with a quotation that is in the history", async () => {
      const mock = await startMock();
      try {
        const sentence = "Quantities go in ounces for this client.";
        const options = [
          ...given(`${PROSE} ${sentence}`),
          "--judge",
          "--summarizer",
          "openai",
          "--model",
          "m",
          "--base-url",
          `${mock.url}/v1`,
        ];
        const objections = async (command, quote) => {
          const answer = JSON.stringify([{ sentence: 3, quote, reason: "The user asked for grams." }]);
          mock.defaults = { turn: answer, summary: answer, aside: answer };
          const { findings } = (await foldcheck(scratch, command, ...options, "--json")).json;
          return findings.filter(({ check }) => check === "second-opinion").map(({ evidence }) => evidence.text);
        };
        assert.deepEqual(await objections("check", RULE), [RULE]);
        assert.deepEqual(await objections("compact", RULE), [RULE]);
        assert.deepEqual(await objections("check", "Never use ounces in any of the reports."), []);
      } finally {
        await mock.close();
      }
    });
  });
});
