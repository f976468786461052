import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { applyAgain, cancel, catchUp, commit, drain, drainAll, undo } from "../../../src/engine/deliver.ts";
import { readState, states } from "../../../src/engine/session-state.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { read, useScratch } from "../agents/helpers.js";
import { APPENDED, accepted, assertOutcome, holdOpen, SCRIPT, said, storePart, summariesIn } from "./helpers.js";

const apply = () => drainAll(assert.ifError);
const settle = async ({ file }) => (await catchUp(file)).outcome.type;
const outcomes = async () => (await apply()).map(({ outcome }) => outcome);

describe("a fold accepted while the agent runs", () => {
  const place = useScratch();
  let built;
  let ticket;
  let close;
  let bytes;
  beforeEach(async () => {
    built = writeSession("claude-code", place, SCRIPT);
    bytes = readFileSync(built.file);
    close = holdOpen(place, built);
    ticket = await accepted(built);
    assertOutcome(await commit(ticket), "queued");
  });

  it("waits, and is applied once after the close, with later turns in its tail", async () => {
    assert.deepEqual([await outcomes(), readFileSync(built.file)], [["queued"], bytes]);
    built.append([turn(5, { steps: 0 })]);
    await close();
    assert.deepEqual([await outcomes(), await outcomes()], [["committed"], []]);
    assert.deepEqual(await summariesIn(built), [ticket.summary]);
    assert.deepEqual(
      (await said(built)).filter((text) => text.startsWith("Task")),
      [turn(4).prompt, turn(5).prompt],
    );
  });

  for (const [name, withdraw] of Object.entries({ cancel, undo })) {
    it(`is withdrawn by ${name}`, async () => {
      await withdraw(built.file);
      await close();
      assert.deepEqual([await outcomes(), readFileSync(built.file)], [[], bytes]);
    });
  }

  it("is written when the person says that the session is closed", async () => {
    assertOutcome(await drain(built.file, { isClosed: true }), "committed");
    assert.deepEqual([await summariesIn(built), await outcomes()], [[ticket.summary], []]);
  });

  it("gives way to a newer one", async () => {
    const newer = await accepted(built.append([turn(5)]));
    await commit(newer);
    await close();
    assert.deepEqual([await outcomes(), await summariesIn(built)], [["committed"], [newer.summary]]);
  });

  const RETURNS = {
    "the agent has compacted meanwhile": [() => built.compact("Four totals."), /has changed since/],
    "its saving has halved": [() => built.append(turns(12, { from: 5, calls: 2 })), /less than half/],
  };
  for (const [when, [change, reason]] of Object.entries(RETURNS)) {
    it(`goes back to review when ${when}`, async () => {
      const changed = readFileSync(change().file);
      await close();
      assertOutcome((await apply())[0], "kept", reason);
      assert.match((await readState(built.file)).pending.returned, reason);
      assert.deepEqual([await outcomes(), readFileSync(built.file)], [[], changed]);
    });
  }

  it("is not held up by another job whose session is gone or whose file is damaged", async () => {
    const [gone, damaged] = [2, 3].map((number) => writeSession("claude-code", place, SCRIPT, { number }));
    await storePart(gone.file, "pending", { file: gone.file, fold: await accepted(gone) });
    rmSync(gone.file);
    writeFileSync(states.pathOf(damaged.file), '{"v":1,"fi');
    await close();
    const errors = [];
    const results = await drainAll((error) => errors.push(error.message));
    assertOutcome(
      results.find(({ file }) => file === built.file),
      "committed",
    );
    assertOutcome(
      results.find(({ file }) => file === gone.file),
      "kept",
      /does not exist/,
    );
    assert.match(errors.join(), /is damaged/);
  });

  it("is not written twice if a crash left its job behind", async () => {
    await close();
    await apply();
    await storePart(built.file, "pending", { file: built.file, fold: ticket });
    assert.deepEqual([await outcomes(), (await read(built)).compactions.length], [["committed"], 1]);
  });

  it("is not reported as committed after it has been undone", async () => {
    await close();
    await apply();
    await undo(built.file);
    assertOutcome(await commit(ticket), "kept", /undone/);
  });

  it("has its undo queued too, which keeps the turns since", async () => {
    await close();
    await apply();
    const closeAgain = holdOpen(place, built);
    assertOutcome(await undo(built.file), "queued");
    built.append([turn(5)]);
    await closeAgain();
    assert.deepEqual(await outcomes(), ["undone"]);
    assert.equal((await said(built)).filter((text) => text.startsWith("Task")).length, 5);
  });
});

describe("a committed fold", () => {
  const place = useScratch();

  for (const format of APPENDED) {
    it(`is confirmed by ${format}'s next reply, if its prompt is smaller`, async () => {
      const built = writeSession(format, place, SCRIPT);
      await commit(await accepted(built));
      assert.equal(await settle(built), "written");
      assert.equal(await settle(built.append([turn(5)])), "confirmed");
      assert.equal((await readState(built.file)).last, undefined);
    });

    it(`is reported lost if ${format} went on with the history that it had in memory`, async () => {
      const built = writeSession(format, place, SCRIPT);
      const ticket = await accepted(built);
      await commit(ticket);
      const step = { text: "Done.", calls: [], answered: [], promptTokens: built.recordedTokens + 50 };
      built.store([...built.prompt("Go on."), ...built.step(step)]);
      assert.equal(await settle(built), "lost");
      const { lost } = (await readState(built.file)).last;
      assert.ok(lost);

      assertOutcome(await applyAgain(built.file), "committed");
      assert.equal(await settle(built), "written");
      assert.deepEqual(await summariesIn(built), [ticket.summary]);
      assert.deepEqual((await said(built)).slice(-2), ["Go on.", "Done."]);
    });
  }
});
