// The size, the window and the name that the gauge gives a session.
import assert from "node:assert/strict";
import { openSession } from "../../../src/agents/open.ts";
import { calibrate, measure } from "../../../src/core/session/gauge.ts";
import { readListed } from "../../../src/engine/watch/listing.ts";
import { readStatus } from "../../../src/engine/watch/status.ts";
import { advance, readFromEnd } from "../../../src/engine/watch/tail-reader.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { KEEP_ONE } from "../engine/helpers.js";
import { apply, fold, read, useScratch } from "./helpers.js";

const statusOf = async ({ file }) => readStatus(await readFromEnd(file, KEEP_ONE), KEEP_ONE);
const LONG = turns(8, { from: 3, resultChars: 30_000 });

describe("the gauge", () => {
  const place = useScratch();
  const reply = (built, fields) =>
    built.store([built.link({ type: "assistant", message: { id: "last", content: [], ...fields } })]);

  it("takes the last request of a reply that made several", async () => {
    const iterations = [
      { type: "message", input_tokens: 179_000 },
      { type: "message", input_tokens: 180_000 },
      { type: "advisor_message", input_tokens: 181_000 },
    ];
    const built = reply(writeSession("claude-code", place, turns(1)), { usage: { input_tokens: 359_000, iterations } });
    assert.equal((await statusOf(built)).recordedTokens, 180_000);
  });

  it("applies CLAUDE_CODE_MAX_CONTEXT_TOKENS where Claude Code does", async () => {
    const windowOf = async (model) =>
      (await statusOf(reply(writeSession("claude-code", place, turns(1)), { model, usage: { input_tokens: 9 } })))
        .window;
    process.env.CLAUDE_CODE_MAX_CONTEXT_TOKENS = "131072";
    assert.equal(await windowOf("local-27b"), 131_072);
    assert.equal(await windowOf("local-27b[1m]"), 1_000_000);
    assert.equal(await windowOf("claude-sonnet-4-6"), 200_000);
    process.env.DISABLE_COMPACT = "1";
    assert.equal(await windowOf("claude-opus-4-7"), 131_072);
  });

  it("enlarges a guessed window for a recorded size, and not for an estimate", async () => {
    const built = writeSession("claude-code", place, turns(3));
    const [compaction] = (await fold(built, "Task 3")).compactions;
    apply(built, await (await read(built)).undo(compaction, { v: 1, id: "u", undoes: compaction.id, tokens: 343_000 }));
    const { tokens, window } = await statusOf(built);
    assert.deepEqual([tokens, window], [343_000, 200_000]);
    built.append([{ prompt: "Go on.", steps: [{ text: "Done.", promptTokens: 343_000 }] }]);
    assert.equal((await statusOf(built)).window, 1_000_000);
  });

  it("gives from the end of a file the figure that a whole read gives", async () => {
    const unanswered = { prompt: "Read it.", steps: [turn(1, { resultChars: 40_000 }).steps[0]] };
    const built = writeSession("claude-code", place, [...LONG, unanswered]);
    const { agent, session } = await openSession(built.file);
    assert.equal((await statusOf(built)).tokens, measure(session, calibrate(session, agent.usualPrefix)).tokens);
  });

  it("counts the files that Claude Code reads again after its compaction, whole, unless they are large", async () => {
    const sizeAfter = async (totalLines) => {
      const detail = { file: { filePath: "a.js", content: "x".repeat(280), numLines: 10, totalLines } };
      const steps = [{ calls: [{ name: "Read", args: {}, result: "Ten lines.", detail }] }];
      return (await read(writeSession("claude-code", place, [{ prompt: "Read.", steps }]).compact("Read."))).context[0]
        .tokens;
    };
    assert.equal((await sizeAfter(100)) - (await sizeAfter(10_000)), 1000);
  });

  for (const format of ["claude-code", "codex", "pi", "gemini-cli", "qwen-code", "copilot-cli"]) {
    it(`lists a long ${format} session with the status that the gauge gives it, due or not`, async () => {
      const { file } = writeSession(format, place, [...LONG, ...turns(3, { from: 20 })]);
      for (const threshold of [0.001, 0.99]) {
        const settings = { ...KEEP_ONE, keepTurns: 5, contextWindow: 1_000_000, threshold };
        const { status } = await readListed(file, settings);
        assert.deepEqual(status, await readStatus(await readFromEnd(file, settings), settings));
        assert.equal(status.dueReason === "fill", threshold < 0.5);
      }
    });
  }

  for (const format of ["copilot-chat", "cline"]) {
    it(`reads an unchanged ${format} session once, and a changed one again`, async () => {
      const built = writeSession(format, place, turns(3));
      const reading = await readFromEnd(built.file, KEEP_ONE);
      assert.equal(await advance(reading, KEEP_ONE, Infinity), reading);
      await fold(built, "Task 3");
      assert.notEqual((await advance(reading, KEEP_ONE, Infinity)).tokens, reading.tokens);
    });
  }

  it("keeps Claude Code's own title from the middle of a long session", async () => {
    const built = writeSession("claude-code", place, LONG).store([{ type: "ai-title", aiTitle: "A guess" }]);
    assert.equal((await statusOf(built.append(LONG))).title, "A guess");
  });

  const NAMES = {
    "claude-code": () => [{ type: "custom-title", customTitle: "Totals" }],
    pi: (built) => [built.link({ type: "session_info", name: "Totals" })],
    "qwen-code": (built) => [built.system("custom_title", { customTitle: "Totals" })],
    "gemini-cli": () => [{ $set: { summary: "Totals" } }],
  };
  for (const [format, naming] of Object.entries(NAMES)) {
    it(`keeps a name from the middle of a long ${format} session`, async () => {
      const built = writeSession(format, place, LONG);
      const reading = await readFromEnd(built.store(naming(built)).append(LONG).file, KEEP_ONE);
      assert.equal(reading.identity.title, "Totals");
      assert.equal((await readListed(built.file, KEEP_ONE)).status.title, "Totals");
      built.store([{ type: "ai-title", aiTitle: "A guess" }]);
      assert.equal((await advance(reading, KEEP_ONE, Infinity)).identity.title, "Totals");
    });
  }
});
