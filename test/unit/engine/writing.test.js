// Whatever happens to the file or the writer during a commit, the context is the old one or the new one.
import assert from "node:assert/strict";
import fs, { appendFileSync, chmodSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { mock } from "node:test";
import { agents } from "../../../src/agents/index.ts";
import { explain } from "../../../src/core/explain-error.ts";
import { journal } from "../../../src/engine/deliver/session-writer.ts";
import { commit, drain, drainAll, undo } from "../../../src/engine/deliver.ts";
import { readFromEnd } from "../../../src/engine/watch/tail-reader.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { until } from "../../support/until.js";
import { buildFold, linesOf, read, typed, undoOf, useScratch, wrapped } from "../agents/helpers.js";
import { APPENDED, accepted, assertOutcome, KEEP_ONE, SCRIPT, said, summariesIn } from "./helpers.js";

const LATE = { prompt: "One more thing: leave the vouchers alone." };

/** Runs `fault` once, after the commit has read the session and before it writes. */
function afterReading({ agent }, fault) {
  const adapter = agents.find(({ id }) => id === agent);
  const live = mock.method(adapter, "live", async () => {
    live.mock.restore();
    fault();
    return null;
  });
}

/** Runs `fault` once, after the last look at the file and just before this call of ours changes it. */
function justBefore(call, isOurs, fault) {
  const original = fs[call];
  let isArmed = true;
  mock.method(fs, call, (...args) => {
    if (isArmed && isOurs(...args)) {
      isArmed = false;
      fault();
    }
    return original(...args);
  });
  syncBuiltinESMExports();
}

const beforeAppend = (fault) => justBefore("writeSync", (_, bytes) => bytes.includes('"foldcheck"'), fault);
const beforeRename = ({ file }, fault) => justBefore("renameSync", (_, to) => to === file, fault);
const failure = (promise) => promise.then((result) => assert.fail(JSON.stringify(result)), explain);

describe("writing to a session", () => {
  const place = useScratch();
  afterEach(() => {
    mock.restoreAll();
    syncBuiltinESMExports();
  });

  for (const format of [...APPENDED, "chat", "chat-object"]) {
    describe(format, () => {
      let built;
      let ticket;
      beforeEach(async () => {
        built = writeSession(format, place, SCRIPT);
        ticket = await accepted(built);
      });
      const atLastMoment = (fault) => (APPENDED.includes(format) ? beforeAppend(fault) : beforeRename(built, fault));

      it("keeps a turn that arrives before Accept, and one that arrives during it", async () => {
        built.append([turn(5, { steps: 0 })]);
        afterReading(built, () => built.append([LATE]));
        assertOutcome(await commit(ticket), "committed");
        const prompts = (await said(built)).filter((text) => /^(Task|One more)/.test(text));
        assert.deepEqual(prompts, [turn(4).prompt, turn(5).prompt, LATE.prompt]);
      });

      it("keeps a turn that arrives after the last look at the file", async () => {
        atLastMoment(() => built.append([LATE]));
        assertOutcome(await commit(ticket), "committed");
        const session = await read(built);
        assert.deepEqual([session.compactions.length, session.broken], [1, []]);
        assert.equal(session.context.at(-1).content, LATE.prompt);
        assertOutcome(await undo(built.file), "undone");
        assert.deepEqual(
          typed({ history: (await read(built)).context }),
          [...SCRIPT, LATE].map(({ prompt }) => prompt),
        );
      });

      it("refuses a read-only file, even as root", async () => {
        const bytes = readFileSync(built.file);
        chmodSync(built.file, 0o444);
        assert.match(await failure(commit(ticket)), /is read-only/);
        assert.deepEqual(readFileSync(built.file), bytes);
      });

      it("says that a file was deleted mid-way, and does not bring it back", async () => {
        afterReading(built, () => rmSync(built.file));
        assert.equal(await failure(commit(ticket)), `Cannot use ${built.file}: it does not exist.`);
        assert.ok(!existsSync(built.file));
      });

      it("writes nothing to a file that was truncated or replaced mid-way", async () => {
        const whole = readFileSync(built.file);
        const other = readFileSync(writeSession(format, place, turns(4, { from: 11 }), { number: 2 }).file);
        for (const bytes of [whole.subarray(0, whole.length / 2), other, Buffer.alloc(0)]) {
          writeFileSync(built.file, whole);
          afterReading(built, () => {
            if (bytes === other) rmSync(built.file);
            writeFileSync(built.file, bytes);
          });
          const reason = await commit(ticket).then((result) => result.outcome === "kept" && result.reason, explain);
          assert.match(reason, /has changed since|it is empty|is not valid JSON/);
          assert.deepEqual(readFileSync(built.file), bytes);
        }
      });

      if (!APPENDED.includes(format)) return;

      it("hides no turn when it loses a race and then finds the agent running", async () => {
        const before = await said(built);
        beforeAppend(() => {
          built.append([LATE]);
          mock.method(
            agents.find(({ id }) => id === built.agent),
            "live",
            async () => true,
          );
        });
        assertOutcome(await commit(ticket), "queued");
        assert.deepEqual([await said(built), await summariesIn(built)], [[...before, LATE.prompt], []]);
      });

      it("does not report a fold that went into a file deleted at the last moment", async () => {
        beforeAppend(() => rmSync(built.file));
        assert.match(await failure(commit(ticket)), /does not exist/);
      });
    });
  }

  for (const format of APPENDED) {
    describe(`a torn write to ${format}`, () => {
      /** Calls `check` with the file torn around every record boundary and inside every record, of a fold and an undo. */
      async function eachTear(check) {
        const built = writeSession(format, place, turns(3, { resultChars: 100 }));
        const state = async () => JSON.stringify([await summariesIn(built), await said(built)]);
        for (const plan of [(session) => buildFold(session, "Task 3", wrapped("Zwei Beträge, 二つ.")), undoOf]) {
          const [start, before] = [readFileSync(built.file), await state()];
          const text = linesOf(await plan(await read(built)));
          const whole = Buffer.concat([start, Buffer.from(text)]);
          writeFileSync(built.file, whole);
          const after = await state();
          const ends = [...whole.keys()].filter((at) => at > start.length && whole[at] === 10);
          const inCharacter = Math.max(start.length, whole.indexOf("二", start.length)) + 1;
          for (const length of [inCharacter, ...ends.flatMap((end) => [end - 20, end, end + 1])]) {
            writeFileSync(built.file, whole.subarray(0, length));
            const note = () => journal.put(built.file, { file: built.file, offset: start.length, text });
            await check({ built, note, state, before, after, where: `torn at ${length - start.length}` });
          }
          writeFileSync(built.file, whole);
        }
      }

      it("is completed at the next start", () =>
        eachTear(async ({ built, note, state, after, where }) => {
          await note();
          await drainAll(assert.ifError);
          assert.equal(await state(), after, where);
          assert.deepEqual([(await read(built)).broken, await journal.all()], [[], []]);
        }));

      it("is mended from the file alone if the journal is gone", () =>
        eachTear(async ({ built, state, before, after, where }) => {
          await drain(built.file);
          assert.ok([before, after].includes(await state()), where);
          assert.ok(!(await read(built)).torn, where);
        }));

      for (const [how, endsLine] of Object.entries({ "on a new line": true, "onto the torn line": false })) {
        it(`loses nothing if the agent first writes a turn ${how}`, () =>
          eachTear(async ({ built, note, where }) => {
            const torn = readFileSync(built.file);
            const added = readFileSync(built.append([LATE]).file).subarray(torn.length);
            const isGlued = !endsLine && added[0] === 10;
            if (isGlued) writeFileSync(built.file, Buffer.concat([torn, added.subarray(1)]));
            await note();
            await drainAll(assert.ifError);
            const context = await said(built);
            assert.equal(context.at(-1), LATE.prompt, where);
            assert.ok(context.includes(turn(3).prompt), where);
            assert.ok(context.includes(turn(1).prompt) || (await summariesIn(built)).length === 1, where);
          }));
      }
    });
  }

  it("gives the gauge its recorded figure back on undo", async () => {
    const built = writeSession("pi", place, SCRIPT);
    // The agent has dropped old output, so the messages alone suggest far more.
    built.append([{ prompt: "Go on.", steps: [{ text: "Done.", promptTokens: 6000 }] }]);
    const { tokens } = await readFromEnd(built.file, KEEP_ONE);
    assertOutcome(await commit(await accepted(built)), "committed");
    assert.equal((await undo(built.file)).tokens, tokens);
    assert.equal((await readFromEnd(built.file, KEEP_ONE)).tokens, tokens);
  });

  it("reverses one compaction only when an interrupted undo is asked for again", async () => {
    const built = writeSession("pi", place, SCRIPT);
    const first = await accepted(built);
    await commit(first);
    await commit(await accepted(built.append(turns(2, { from: 5 }))));
    const text = linesOf(await undoOf(await read(built)));
    await journal.put(built.file, { file: built.file, offset: statSync(built.file).size, text });
    appendFileSync(built.file, text.slice(0, 50));
    assertOutcome(await undo(built.file), "undone");
    assert.deepEqual(await summariesIn(built), [first.summary]);
  });

  it("keeps a plain log's mode, and gives its bytes back on undo", async () => {
    const built = writeSession("chat-array", place, SCRIPT);
    const bytes = readFileSync(built.file);
    chmodSync(built.file, 0o640);
    assertOutcome(await commit(await accepted(built)), "committed");
    assertOutcome(await undo(built.file), "undone");
    assert.deepEqual([readFileSync(built.file), statSync(built.file).mode & 0o777], [bytes, 0o640]);
  });

  it("replaces a log and a stored file where a rename is refused at first, as on Windows", async () => {
    const built = writeSession("chat", place, SCRIPT);
    const ticket = await accepted(built);
    const { renameSync } = fs;
    const refused = new Set();
    mock.method(fs, "renameSync", (from, to) => {
      if (refused.has(from)) return renameSync(from, to);
      refused.add(from);
      throw Object.assign(new Error("operation not permitted"), { code: "EPERM" });
    });
    syncBuiltinESMExports();
    assertOutcome(await commit(ticket), "committed");
    assert.ok(refused.size > 1);
    assert.deepEqual(await summariesIn(built), [ticket.summary]);
  });

  it("keeps apart the originals of two logs that were given the same summary", async () => {
    const logs = [1, 2].map((number) => writeSession("chat", place, SCRIPT, { number }));
    const bytes = logs.map(({ file }) => readFileSync(file));
    const { summary } = await accepted(logs[0]);
    for (const log of logs) assertOutcome(await commit({ ...(await accepted(log)), summary }), "committed");
    for (const log of logs) assertOutcome(await undo(log.file), "undone");
    assert.deepEqual(
      logs.map(({ file }) => readFileSync(file)),
      bytes,
    );
  });

  if (process.platform === "linux") {
    it("does not replace a plain log that its program holds open", async () => {
      const built = writeSession("chat", place, SCRIPT);
      const bytes = readFileSync(built.file);
      place.scratch.spawn("sh", ["-c", 'exec 3>>"$0"; touch opened; sleep 600', built.file], { stdio: "ignore" });
      await until("the log to be opened", () => existsSync(`${place.workspace}/opened`));
      assert.match(await failure(commit(await accepted(built))), /Another program is writing/);
      assert.deepEqual(readFileSync(built.file), bytes);
    });
  }
});
