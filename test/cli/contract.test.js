// The command line's promises: its commands, options, JSON and exit statuses. Models are in ladder.test.js.
import assert from "node:assert/strict";
import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { program } from "../../src/cli/commands.ts";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turn, turns, writeSession } from "../support/sessions/index.js";
import { holdOpen } from "../unit/engine/helpers.js";

const RULE = "Quantities go in grams for this client";
const SCRIPT = [turn(1), { ...turn(2), prompt: RULE }, ...turns(8, { from: 3 })];
const PROSE =
  "The user asked why several pages show the wrong total. The agent read the code and found that each line " +
  "is rounded before the lines are added up, so the total drifts by a cent.";
const REFUSAL = "I am sorry, but I cannot help with summarising this conversation.";

const pick = (value, ...keys) => Object.fromEntries(keys.map((key) => [key, value[key]]));
const assertHas = (value, expected) => assert.deepEqual(pick(value, ...Object.keys(expected)), expected);

describe("the command line", () => {
  let scratch;
  let session;
  let file;
  let original;
  beforeEach(() => {
    scratch = makeScratch();
    session = writeSession("claude-code", scratch, SCRIPT);
    file = session.file;
    original = readFileSync(file);
  });
  afterEach(() => scratch.remove());

  async function run(expected, ...args) {
    const result = await foldcheck(scratch, ...args);
    assert.equal(result.status, expected, `${args.join(" ")}\n${result.stdout}${result.stderr}`);
    return result;
  }
  const json = async (status, ...args) => (await run(status, ...args, "--json")).json;
  const text = async (status, ...args) => (await run(status, ...args)).stdout;
  const written = (content) => ["--summary-file", scratch.write("summary.md", content)];
  const assertUntouched = () => assert.deepEqual(readFileSync(file), original);

  describe("sessions", () => {
    it("lists every agent's sessions of a folder, newest first", async () => {
      const others = ["pi", "codex", "gemini-cli", "qwen-code", "chat"].map((format) =>
        writeSession(format, scratch, turns(2)),
      );
      const all = [session, ...others];
      for (const [age, each] of all.entries()) utimesSync(each.file, 2e9 - age, 2e9 - age);
      const rows = await json(0, "sessions");
      assert.deepEqual(
        rows.map((row) => pick(row, "file", "agent")),
        all.map((each) => pick(each, "file", "agent")),
      );
      assert.ok(rows.every(({ title, tokens, window }) => title.startsWith("Task 1") && 0 < tokens && tokens < window));
      assert.match(await text(0, "sessions", scratch.workspace), /^\d+% \(.* claude-code +Task 1.*\n {2}\/.*\.jsonl\n/);
    });

    it("says where it looked, and finds logs by another pattern", async () => {
      const log = writeSession("chat", scratch, turns(2), { file: join(scratch.root, "logs", "monday.jsonl") });
      assert.deepEqual(await json(0, "sessions", "../logs"), []);
      assert.match(await text(0, "sessions", "../logs"), /No session of .*logs was found. Looked in:\n {2}Claude Code/);
      const [row] = await json(0, "sessions", "../logs", "--glob", "*.jsonl", "--window", 9000);
      assertHas(row, { file: log.file, window: 9000 });
    });
  });

  describe("status", () => {
    it("gives the fill, and recognises a copy by its content", async () => {
      const status = await json(0, "status", scratch.write("copy.txt", String(original)));
      assertHas(status, { agent: "claude-code", recordedTokens: session.recordedTokens, due: false, live: null });
      assert.ok(status.recordedTokens <= status.tokens && status.tokens < status.window);
      assert.match(status.model, /claude/);
      assertHas(await json(0, "status", file, "--window", 20_000), { window: 20_000, windowSource: "setting" });
      assert.match(await text(0, "status", file), /^Task 1.*\nAgent: +Claude Code.*\nContext: +\d+% \(/);
    });

    it("is due above half of the window, and an estimate after a fold", async () => {
      session.append([{ prompt: "Go on.", steps: [{ text: "The totals are right now.", promptTokens: 60_000 }] }]);
      assert.equal((await json(0, "status", file, "--window", 100_000)).due, true);
      await run(0, "compact", file, "--commit");
      assert.equal((await json(0, "status", file)).recordedTokens, null);
      assert.match(await text(0, "status", file), /Context: +~\d+%/);
    });
  });

  describe("compact", () => {
    it("only proposes, and then commits that text once", async () => {
      const proposal = await json(0, "compact", file);
      const { summary, tokensBefore, tokensAfter } = proposal;
      assert.deepEqual(proposal, {
        outcome: "proposed",
        verdict: "pass",
        summary,
        findings: [],
        tokensBefore,
        tokensAfter,
        cutLine: 17,
        paybackRequests: 0,
      });
      assert.match(summary, /^<previous-context-summary>\n.*\n<\/previous-context-summary>$/s);
      assert.ok(summary.includes(RULE) && summary.includes(`The full history is in ${file}`));
      assert.ok(0 < tokensAfter && tokensAfter < tokensBefore);
      const shown = await text(0, "compact", file);
      assert.ok(shown.startsWith(summary));
      assert.match(
        shown,
        /12 messages folded: .* → .* \(−\d+%\)\nSaves about .* It pays at once.*\nEverything that you and the agent said is kept\..*\nVerdict: pass\nNothing was written. --commit commits/,
      );
      assertUntouched();

      assert.deepEqual(await json(0, "compact", file, "--commit"), { ...proposal, outcome: "committed" });
      const folded = readFileSync(file);
      assert.deepEqual(folded.subarray(0, original.length), original);
      assert.ok(folded.includes(JSON.stringify(summary).slice(1, -1)));
      assertHas(await json(0, "compact", file, "--commit"), { outcome: "nothing-to-do", summary: null });
      assert.match(await text(0, "compact", file), /Nothing to compact.*--keep-turns/);
      assert.deepEqual(readFileSync(file), folded);
    });

    it("cuts where --keep-turns and --keep-tokens say", async () => {
      const lastFolded = async (...options) =>
        (await json(0, "compact", file, ...options)).summary.match(/(?<=- User, turn )\d+(?=: Task)/g).at(-1);
      assert.equal(await lastFolded("--keep-turns", 3), "7");
      assert.equal(await lastFolded("--keep-turns", 0), "10");
      assert.equal(await lastFolded("--keep-tokens", 1500), "9");
    });

    it("fits --max-summary-tokens, and dwells on --focus", async () => {
      const tight = ["compact", file, "--keep-turns", 0, "--max-summary-tokens", 550];
      const [plain, focused] = [await json(0, ...tight), await json(0, ...tight, "--focus", "- the search")];
      assert.ok([plain, focused].every(({ summary }) => summary.length <= 550 * 3.5));
      assert.doesNotMatch(plain.summary, /the search code rounds/);
      assert.match(focused.summary, /the search code rounds/);
    });

    it("commits a lossy summary only with --force", async () => {
      const lossy = ["compact", file, "--keep-turns", 0, "--max-summary-tokens", 150];
      const { verdict, findings } = await json(0, ...lossy);
      assert.equal(verdict, "lossy");
      assertHas(findings[0], { check: "missing-fact", severity: "warning" });
      assert.match(
        await text(0, ...lossy),
        /missing-fact: .*"\.? \(line \d+\)\n.*--max-summary-tokens.*--commit --force/s,
      );
      assertHas(await json(1, ...lossy, "--commit"), { outcome: "kept", verdict: "lossy" });
      assertUntouched();
      assertHas(await json(0, ...lossy, "--commit", "--force"), { outcome: "committed", verdict: "lossy" });
    });

    it("commits a failing summary only with --force, and exits with 1 all the same", async () => {
      const failing = ["compact", file, ...written(REFUSAL)];
      assertHas(await json(1, ...failing), { outcome: "proposed", verdict: "fail" });
      assertHas(await json(1, ...failing, "--commit"), { outcome: "kept", verdict: "fail" });
      assertUntouched();
      assertHas(await json(1, ...failing, "--commit", "--force"), { outcome: "committed", verdict: "fail" });
    });

    it("never commits a summary with next to no prose", async () => {
      for (const prose of ["", "Done."]) {
        assertHas(await json(1, "compact", file, ...written(prose), "--commit", "--force"), { outcome: "kept" });
      }
      assert.match(await text(1, "compact", file, ...written("")), /cannot be committed, even with --force/);
      assertUntouched();
    });

    it("adds the record to --summary-file, however it was saved", async () => {
      const { summary, verdict } = await json(0, "compact", file, ...written(PROSE));
      assert.ok(verdict === "pass" && summary.includes(PROSE) && summary.includes(RULE));
      for (const saved of [`\ufeff${PROSE}\r\n`, `<previous-context-summary>${PROSE}</previous-context-summary>`]) {
        assert.equal((await json(0, "compact", file, ...written(saved))).summary, summary);
      }
    });

    it("says that the offline summariser takes no brief", async () => {
      const { stderr } = await run(0, "compact", file, "--summarizer", "offline", "--brief", "conversation");
      assert.match(stderr, /--brief has no effect/);
    });
  });

  it("names the ways forward from a queued fold, and writes it when told that the session is closed", async () => {
    const close = holdOpen({ scratch, home: scratch.home }, session);
    const said = await text(0, "compact", file, "--commit");
    for (const way of [
      "companion install claude-code",
      `apply --closed ${file}`,
      `continue ${file} --in claude-code`,
    ]) {
      assert.ok(said.includes(`\n  foldcheck ${way}\n`), said);
    }
    assert.deepEqual(await json(0, "apply", "--closed", file), [{ file, outcome: "committed" }]);
    assert.equal(await text(0, "apply", "--closed", file), "Nothing is queued.\n");
    await close();
  });

  it("queues the fold of a running session, for apply to commit once it has closed", async () => {
    assert.equal(await text(0, "apply"), "Nothing is queued.\n");
    const close = holdOpen({ scratch, home: scratch.home }, session);
    assert.equal((await json(0, "status", file)).live, true);
    assert.equal((await json(0, "compact", file, "--commit")).outcome, "queued");
    assertHas((await json(0, "apply"))[0], { file, outcome: "queued" });
    assertUntouched();
    await close();
    assert.deepEqual(await json(0, "apply"), [{ file, outcome: "committed" }]);
    assert.deepEqual(await json(0, "apply"), []);
  });

  it("checks a text as it is, with no record added", async () => {
    const prompts = SCRIPT.map(({ prompt }) => `The user said: ${prompt}`).join("\n");
    assert.deepEqual(await json(0, "check", file, ...written(`${PROSE}\n${prompts}`)), {
      verdict: "pass",
      findings: [],
    });
    const { verdict, findings } = await json(0, "check", file, ...written(PROSE));
    assert.ok(verdict === "lossy" && findings.some(({ message }) => message.includes(RULE)));
    assert.match(await text(1, "check", file, ...written("")), /^Verdict: fail\n {2}error empty: /);
    assertUntouched();
  });

  it("audits and undoes compactions, ours and the agent's", async () => {
    assert.deepEqual(await json(0, "audit", file), []);
    assert.equal((await json(0, "undo", file)).outcome, "nothing-to-do");
    assert.match(await text(0, "compact", file, "--commit"), /Committed.*foldcheck undo.*claude --resume/s);
    session.append(turns(2, { from: 11 })).compact("Done.");

    const rows = await json(1, "audit", file);
    assert.deepEqual(
      rows.map(({ by, verdict, findings }) => [by, verdict, findings.length > 0]),
      [
        ["foldcheck", "pass", false],
        ["agent", "fail", true],
      ],
    );
    const records = session.records();
    assert.ok(rows[0].line < rows[1].line);
    assert.ok(rows.every(({ line }) => /compact_boundary|isCompactSummary/.test(JSON.stringify(records[line - 1]))));
    assert.match(
      await text(1, "audit", file),
      /by Foldcheck: pass\n {2}just now: \d+k → \d+k tokens.*\nLine \d+, by Claude Code: fail\n.*foldcheck undo/s,
    );

    assert.deepEqual(await json(0, "undo", file), { outcome: "undone" });
    assert.match(await text(0, "audit", file), /Claude Code: fail \(undone\)/);
    assert.match(await text(0, "undo", file), /^Undone\./);
    assert.match(await text(0, "undo", file), /no compaction in force/);
  });

  it("recalls folded history, best first", async () => {
    await run(0, "compact", file, "--commit");
    const line = session.records().findIndex((record) => JSON.stringify(record.message ?? "").includes(RULE)) + 1;
    assert.deepEqual((await json(0, "recall", file, "grams client"))[0], { line, role: "user", text: RULE });
    assert.equal(await text(0, "recall", file, "grams", "client", "--limit", 1), `Line ${line}, user:\n  ${RULE}\n`);
    assert.deepEqual(await json(0, "recall", file, "zeppelin"), []);
    assert.equal(await text(0, "recall", file, "--", "--help"), "No message matches.\n");
  });

  it("prints session text without what would act on a terminal", async () => {
    session.append([{ ...turn(11), prompt: "Paint it \x1b[31mcrimson\x07." }]);
    assert.match(await text(0, "recall", file, "crimson"), /Paint it \[31mcrimson\./);
  });

  it("gives each companion's path, and installs and uninstalls it", async () => {
    for (const agent of ["pi", "claude-code"]) {
      const { path } = await json(0, "companion", "path", agent);
      assert.ok(existsSync(path));
      assert.equal(await text(0, "companion", "path", agent), `${path}\n`);
    }
    assert.equal((await json(0, "companion", "install", "pi")).connected, true);
    assert.equal((await json(0, "companion", "uninstall", "pi")).connected, false);
  });

  it("explains every command and option, in its help and in the manual", async () => {
    const manual = readFileSync(new URL("../../docs/cli.md", import.meta.url), "utf8");
    const help = await text(0, "--help");
    for (const command of program.commands) {
      const names = [`foldcheck ${command.name()}`, ...command.options.map(({ long }) => long)];
      assert.match(help, new RegExp(`^  ${command.name()} `, "m"));
      assert.deepEqual(
        names.filter((name) => !manual.includes(name)),
        [],
      );
    }
    const one = await text(0, "apply", "-h");
    assert.match(one, /^Usage: foldcheck apply .*--closed <FILE>.*--json/s);
    assert.equal(await text(0, "help", "apply"), one);
    assert.equal(await text(0, "--version"), `${manifest.version}\n`);
  });

  const MISTAKES = {
    "": /Name a command/,
    fold: /unknown command 'fold'/,
    "undo FILE FILE": /too many arguments for 'undo'/,
    "status absent.jsonl": /absent.jsonl: it does not exist/,
    "status /dev/null": /not a file/,
    "audit notes.txt": /not a session/,
    "sessions notes.txt": /not a folder/,
    "status FILE --commit": /unknown option '--commit'/,
    "compact FILE --force": /goes with --commit/,
    "compact FILE --commit=no": /unknown option '--commit=no'/,
    "compact FILE --focus --commit": /--focus.* needs a value/,
    "compact FILE --commit --keep-turns -1": /'-1' is invalid.* whole number of at least 0/,
    "compact FILE --commit --max-summary-tokens 4k": /whole number/,
    "compact FILE --commit --summary-file=": /needs a value/,
    "compact FILE --commit --summary-file absent.md": /absent.md: it does not exist/,
    "compact FILE --commit --force --summary-file utf16.md": /not UTF-8/,
    "compact FILE --commit --brief poetry": /not coding, conversation or/,
    "compact FILE --commit --summarizer oracle": /offline, openai, claude/,
    "compact FILE --commit --summarizer openai": /needs --model/,
    "compact FILE --commit --model small": /need --summarizer/,
    "check FILE": /needs --summary-file/,
    "recall FILE": /query is empty/,
    "pin FILE --remove": /needs the text/,
    "companion path codex": /Codex has no companion.*companion install codex/,
  };
  for (const [line, message] of Object.entries(MISTAKES)) {
    it(`exits with 2 and says why on: foldcheck ${line}`, async () => {
      scratch.write("notes.txt", "Buy flour.\n");
      writeFileSync(join(scratch.workspace, "utf16.md"), `\ufeff${PROSE}`, "utf16le");
      const args = (line.match(/\S+/g) ?? []).map((arg) => (arg === "FILE" ? file : arg));
      const result = await run(2, ...args, "--json");
      assert.match(result.json.error, message);
      assert.equal(result.stderr, `foldcheck: ${result.json.error}\n`);
      assertUntouched();
    });
  }
});
