// Faults that people have reported in other tools.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { commit } from "../../src/engine/deliver.ts";
import { edited } from "../../src/engine/propose/proposal.ts";
import { toStored } from "../../src/engine/propose/stored-proposal.ts";
import { foldcheck } from "../support/cli.js";
import { startMock } from "../support/mock/index.js";
import { turn, turns, writeSession } from "../support/sessions/index.js";
import { read, useScratch } from "../unit/agents/helpers.js";
import { APPENDED, assertOutcome, holdOpen, proposalFor, SCRIPT, summariesIn } from "../unit/engine/helpers.js";

describe("faults of other tools", () => {
  const place = useScratch();
  const run = (...args) => foldcheck(place.scratch, ...args, "--json");
  const fold = ({ file }, ...args) => run("compact", file, "--commit", "--keep-turns", 1, ...args);

  it("a guard adopted the summary that it had failed", async () => {
    const built = writeSession("pi", place, SCRIPT);
    const bytes = readFileSync(built.file);
    const bad = "I'm sorry, but I can't help with that request. Please let me know if there is anything else.";
    const { status, json } = await fold(built, "--summary-file", place.scratch.write("summary.md", bad));
    assert.deepEqual([status, json.outcome, json.verdict], [1, "kept", "fail"]);
    // Nor does the engine take a caller's word for the verdict.
    const claimed = { ...toStored(await proposalFor(built, { prose: bad })), verdict: "pass" };
    assertOutcome(await commit(claimed), "kept");
    assert.deepEqual([(await run("apply")).json, readFileSync(built.file)], [[], bytes]);
  });

  it("a guard checked one text and stored another", async () => {
    for (const [number, format] of [...APPENDED, "chat", "chat-anima"].entries()) {
      const built = writeSession(format, place, SCRIPT, { number });
      const proposal = await proposalFor(built);
      const checked = edited(proposal, proposal.summary.replace("\n", '\nTotals drift:\t"$&" \\n é 二 🙂\u2028 \r\n'));
      assertOutcome(await commit(toStored(checked)), "committed");
      assert.deepEqual(await summariesIn(built), [checked.summary], format);
    }
    const built = writeSession("claude-code", place, SCRIPT, { number: 20 });
    assert.deepEqual([(await fold(built)).json.summary], await summariesIn(built));
  });

  it("a guard blocked for ever in silence", async () => {
    const built = writeSession("pi", place, SCRIPT);
    const mock = await startMock();
    const model = ["--summarizer", "openai", "--base-url", `${mock.url}/v1`, "--model", "mock"];
    mock.replyToSummary("ok", "ok", "ok");
    const { status, json } = await fold(built, ...model).finally(() => mock.close());
    assert.deepEqual([status, json.outcome, mock.summaries.length], [1, "kept", 2]);
    assert.ok(json.reason && json.findings.length);
    assertOutcome((await fold(built)).json, "committed");
  });

  it("a cut fell between a call and its result", async () => {
    for (const keepTokens of [1, 700, 1300, 1900]) {
      const built = writeSession("claude-code", place, [turn(1, { steps: 6, calls: 3 })]);
      assertOutcome((await fold(built, "--keep-tokens", keepTokens)).json, "committed");
      const { context } = await read(built);
      assert.deepEqual(
        context.flatMap(({ toolCallId }) => toolCallId ?? []),
        context.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id)),
      );
    }
  });

  it("a pruner rewrote a running session", async () => {
    const built = writeSession("claude-code", place, SCRIPT);
    const bytes = readFileSync(built.file);
    const close = holdOpen(place, built);
    await fold(built, "--force");
    await run("apply");
    assert.deepEqual(readFileSync(built.file), bytes);
    await close();
    assertOutcome((await run("apply")).json[0], "committed");
    assert.deepEqual(readFileSync(built.file).subarray(0, bytes.length), bytes);
  });

  it("an edited summary was saved, but the running agent kept the old one", async () => {
    const built = writeSession("claude-code", place, SCRIPT);
    const close = holdOpen(place, built);
    const proposal = await proposalFor(built);
    const better = edited(proposal, proposal.summary.replace("\n", "\nThe totals drift by a cent.\n"));
    for (const each of [proposal, better]) assertOutcome(await commit(toStored(each)), "queued");
    await close();
    // Another process applies it, as after a restart.
    assertOutcome((await run("apply")).json[0], "committed");
    assert.deepEqual(await summariesIn(built), [better.summary]);
  });

  it("a gauge showed 750k of 200k", async () => {
    const built = writeSession("claude-code", place, SCRIPT);
    assert.equal((await run("status", built.file)).json.window, 200_000);
    built.append([{ prompt: "Go on.", steps: [{ text: "Done.", promptTokens: 750_000 }] }]);
    const { recordedTokens, window } = (await run("status", built.file)).json;
    assert.deepEqual([recordedTokens, window], [750_000, 1_000_000]);
  });

  it("a gauge followed a subagent", async () => {
    const built = writeSession("claude-code", place, SCRIPT);
    const reply = built.step({ text: "Searching.", calls: [], answered: [], promptTokens: 150_000 });
    const sidechain = reply.map((record) => ({ ...record, isSidechain: true, parentUuid: null }));
    built.store(sidechain);
    writeFileSync(join(dirname(built.file), "agent-1.jsonl"), `${JSON.stringify(sidechain[0])}\n`);
    assert.deepEqual(
      (await run("sessions")).json.map(({ file, recordedTokens }) => [file, recordedTokens]),
      [[built.file, built.recordedTokens]],
    );
  });

  it("a gauge was wrong after a compaction", async () => {
    for (const format of ["claude-code", "pi", "codex", "gemini-cli", "qwen-code"]) {
      const built = writeSession(format, place, turns(20, { steps: 8 })).compact("Twenty totals drift.");
      const { tokens, recordedTokens } = (await run("status", built.file)).json;
      const next = built.append([{ prompt: "Go on.", steps: [{ text: "Done." }] }]).recordedTokens;
      assert.equal(recordedTokens, null);
      // Of 85,000 before it. Some agents keep a turn or send files again, which the builders do not count.
      assert.ok(tokens > 0.75 * next && tokens < next + 6000, `${format}: ${tokens} for ${next}`);
    }
  });
});
