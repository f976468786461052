// What a window does with the folds and undos that wait for its chats.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { openSession } from "../../../src/agents/open.ts";
import { announce, withdraw } from "../../../src/engine/connect/presence.ts";
import { readProtection } from "../../../src/engine/connect/protection.ts";
import { cancel, commit, nextStep, undo } from "../../../src/engine/deliver.ts";
import { takeChatJob } from "../../../src/engine/editor-chat.ts";
import { currentPhase } from "../../../src/engine/lifecycle/state.ts";
import { readState, withState } from "../../../src/engine/session-state.ts";
import { turn, writeSession } from "../../support/sessions/index.js";
import { until } from "../../support/until.js";
import { read, useScratch } from "../agents/helpers.js";
import { accepted, assertOutcome, SCRIPT, said } from "../engine/helpers.js";

describe("the jobs of a window's chat", () => {
  const place = useScratch();
  let built;
  let fold;
  beforeEach(async () => {
    built = writeSession("copilot-chat", place, SCRIPT);
    await announce(dirname(built.file), process.pid);
    fold = await accepted(built);
  });

  const phase = () => withState(built.file, async ({ state }) => currentPhase(state));
  const neverAsked = () => assert.fail("The chat was asked to compact.");
  async function queued(submission) {
    await until("the job", async () => (await readState(built.file)).pending);
    return { result: submission };
  }
  const advice = async (outcome) => (await nextStep(await openSession(built.file), outcome)).advice;

  it("answers /compact once, and reports it only when the file shows it", async () => {
    const { result } = await queued(commit(fold));
    const requests = [];
    const compact = async (request) => requests.push(request) && {};
    await takeChatJob(built.file, compact);
    await takeChatJob(built.file, compact);
    assert.deepEqual(
      requests.map(({ chatId, model, summary }) => [chatId, model, summary]),
      [[built.sessionId, { vendor: "customendpoint", id: "mock-model" }, fold.summary]],
    );
    assert.equal(await phase(), "queued");

    await takeChatJob(built.compact(fold.summary).file, neverAsked);
    assertOutcome(await result, "committed");
    const { compactions } = await read(built);
    assert.deepEqual(
      compactions.map(({ by, mark }) => [by, mark.id]),
      [["foldcheck", fold.id]],
    );
    assert.match(await advice("committed"), /has it already/);
  });

  it("writes nothing until asked where the chat has gone on, and then keeps the new turn", async () => {
    const { result } = await queued(commit(fold));
    const bytes = readFileSync(built.append([turn(5)]).file);
    const { outcome, reason, wholeSummary } = await takeChatJob(built.file, neverAsked);
    assert.deepEqual([outcome, wholeSummary, readFileSync(built.file)], ["closed", undefined, bytes]);
    assert.match(reason, /keeps none/);

    assert.equal((await takeChatJob(built.file)).outcome, "appended");
    assertOutcome(await result, "committed");
    assert.equal((await said(built))[0], turn(5).prompt);
    assert.match(await advice("committed"), /reloaded/);
  });

  it("undoes a fold that the chat has already, and does not call that cancelled", async () => {
    const before = await said(built);
    assertOutcome(await commit(fold, undefined, { waitMs: 0 }), "queued");
    await takeChatJob(built.file, async () => ({}));
    assert.equal(await cancel(built.file), false);
    assertOutcome(await undo(built.file), "queued", /has the compaction already/);
    await takeChatJob(built.file, neverAsked);
    assert.equal(await phase(), "undo-queued");
    assert.equal((await takeChatJob(built.compact(fold.summary).file, neverAsked)).outcome, "appended");
    assert.deepEqual([await said(built), (await readState(built.file)).outcome.type], [before, "undone"]);
  });

  it("says that a fold from the command line needs a reload", async () => {
    await withdraw(dirname(built.file), process.pid);
    assert.match((await commit(fold)).next.advice, /reloaded/);
  });

  it("sends the fold back if Copilot stored another text", async () => {
    const { result } = await queued(commit(fold));
    await takeChatJob(built.file, async () => ({ altered: "Another summary." }));
    assertOutcome(await result, "kept", /Another summary/);
    assert.equal(await phase(), "stale");
  });

  it("appends an undo, and says that it needs a reload", async () => {
    const before = await said(built);
    const { result } = await queued(undo(built.compact("Done.").file));
    assert.equal((await takeChatJob(built.file, neverAsked)).outcome, "appended");
    assertOutcome(await result, "undone");
    assert.deepEqual(await said(built), before);
    assert.match(await advice("undone"), /reloaded/);
  });

  it("does not call the chat protected", async () => {
    const { agent, session } = await openSession(built.file);
    assert.equal(await readProtection(agent, session), "audit-only");
  });
});
