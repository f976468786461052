import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { openSession } from "../../../src/agents/open.ts";
import { announce } from "../../../src/engine/connect/presence.ts";
import { applyAgain, cancel, catchUp, commit, drain, drainAll, undo } from "../../../src/engine/deliver.ts";
import { finalOutcome } from "../../../src/engine/review/snapshot.ts";
import { readState, states } from "../../../src/engine/session-state.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { until } from "../../support/until.js";
import { read, useScratch } from "../agents/helpers.js";
import {
  APPENDED,
  accepted,
  assertOutcome,
  bypass,
  holdOpen,
  SCRIPT,
  said,
  storePart,
  summariesIn,
} from "./helpers.js";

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
      const goOn = bypass(built);
      await commit(ticket);
      goOn();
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

describe("an undo", () => {
  const place = useScratch();
  const shown = async ({ file }) => finalOutcome(await catchUp(file), await openSession(file))?.type;
  const prompts = async (built) => (await said(built)).filter((text) => text.startsWith("Task")).length;

  /** A session with a fold that the agent has gone on with. */
  async function folded(format) {
    const built = writeSession(format, place, turns(6, { calls: 3 }));
    const { tokens } = await commit(await accepted(built));
    return built.append([{ prompt: turn(7).prompt, steps: [{ text: "Done.", promptTokens: tokens + 20 }] }]);
  }

  for (const format of [...APPENDED, "copilot-chat"]) {
    it(`stands once ${format}'s next prompt has the history`, async () => {
      const built = await folded(format);
      await undo(built.file);
      assert.equal(await shown(built.append([turn(8)])), "undone");
      assert.equal((await readState(built.file)).last, undefined);
    });

    it(`is reported lost if ${format} goes on from its memory, and the next undo repeats it`, async () => {
      const built = await folded(format);
      const goOn = bypass(built);
      assertOutcome(await undo(built.file), "undone");
      goOn();
      assert.deepEqual([await settle(built), await shown(built)], ["undo-lost", undefined]);
      assertOutcome(await undo(built.file), "undone");
      assert.deepEqual([await shown(built), await prompts(built), await summariesIn(built)], ["undone", 7, []]);
    });

    it(`is reported lost if ${format} compacts again at once`, async () => {
      const built = await folded(format);
      await undo(built.file);
      const { outcome } = await catchUp(built.compact("Seven totals.").file);
      assert.deepEqual([outcome.type, await shown(built)], ["undo-lost", undefined]);
      assert.match(outcome.reason, /compacted the session again/);
    });
  }

  it("is no longer called lost once Codex has loaded the session again", async () => {
    const built = await folded("codex");
    const goOn = bypass(built);
    const { tokens } = await undo(built.file);
    goOn();
    assert.equal(await settle(built), "undo-lost");
    built.append([{ prompt: "And now?", steps: [{ text: "Done.", promptTokens: tokens + 60 }] }]);
    assert.deepEqual(await catchUp(built.file), {});
  });

  it("is no longer shown once the agent has compacted, some turns later", async () => {
    const built = await folded("pi");
    await undo(built.file);
    assert.equal(await shown(built.append([turn(8)]).compact("Eight totals.")), undefined);
  });

  it("is refused if the agent's own compaction overtakes it while it waits for a companion", async () => {
    const built = await folded("pi");
    await announce(built.file, process.pid);
    const result = undo(built.file, { waitMs: 60_000 });
    await until("the job", async () => (await readState(built.file)).pending);
    await drain(built.compact("Seven totals.").file);
    assertOutcome(await result, "kept", /no longer the newest/);
    assert.equal(await settle(built), "undo-refused");
  });

  it("of a compaction that is no longer the newest is refused", async () => {
    const built = await folded("pi");
    const [{ id }] = (await read(built)).compactions;
    assertOutcome(await undo(built.compact("Seven totals.").file, { compaction: id }), "kept", /no longer the newest/);
  });
});
