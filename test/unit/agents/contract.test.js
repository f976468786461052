// What the engine relies on, for every format that Foldcheck writes to.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { agents, unwrapSummary } from "../../../src/agents/index.ts";
import { openSession } from "../../../src/agents/open.ts";
import { cutPoints } from "../../../src/core/session/cut.ts";
import { calibrate, measure } from "../../../src/core/session/gauge.ts";
import { compactionInForce, contextWithout, foldedHistory } from "../../../src/core/session/transcript.ts";
import { advance, readFromEnd } from "../../../src/engine/watch/tail-reader.ts";
import { FORMATS, turn, turns, writeSession } from "../../support/sessions/index.js";
import {
  buildFold,
  conversation,
  essence,
  fold,
  found,
  indexOf,
  linesOf,
  read,
  typed,
  undo,
  undoOf,
  useScratch,
  wrapped,
} from "./helpers.js";

const KEEP = { keepTurns: 1, keepTokens: 20_000 };
const SCRIPT = turns(4, { calls: 2, resultChars: 300 });
const CUTS = { "at a prompt": "Task 3", "in mid-turn": "Reading part 2 of the stock", "with an empty tail": undefined };
const UNKNOWN_VERSIONS = {
  "claude-code": "9.0.1",
  pi: 9,
  codex: "9.0.1",
  "qwen-code": "9.0.1",
  "copilot-cli": "9.0.1",
  cline: "9.0.1",
};

/** Its summary ends at a reply, and it is replayed whole when it changes. */
const isEditorChat = ({ agent }) => agent === "copilot-chat";
const numbersMessages = ({ agent }) => agents.find(({ id }) => id === agent).numbersMessages;
const prompts = (script) => script.map(({ prompt }) => prompt);
const prefixOf = ({ context }) => context.filter((entry) => entry.isPrefix).map((entry) => entry.content);
const assertSame = (actual, expected) =>
  assert.deepEqual(essence(conversation(actual)), essence(conversation(expected)));
const recordedIn = (session) => measure(session, calibrate(session, 0)).recordedTokens;

describe("the agents' contract", () => {
  const place = useScratch();

  it("covers every agent that can be written to", () => {
    const covered = new Set(Object.keys(FORMATS).map((format) => writeSession(format, place, []).agent));
    assert.deepEqual(
      agents.map(({ id }) => id).filter((id) => !covered.has(id)),
      ["kilo", "opencode"],
    );
  });

  for (const format of Object.keys(FORMATS)) {
    describe(format, () => {
      const write = (script = SCRIPT, options = {}) => writeSession(format, place, script, options);
      const isLog = format.startsWith("chat");
      const hasSideFile = format === "cline";
      const hasUsage = !isLog || format === "chat-anima";

      it("finds the sessions of a workspace and its subfolders, and no others", async () => {
        const at = (workspace, number) => writeSession(format, { ...place, workspace }, SCRIPT, { number }).file;
        const own = [at(place.workspace, 1), at(join(place.workspace, "inner"), 2)];
        const other = at(`${place.workspace}-next-door`, 3);
        assert.deepEqual(await found(place.workspace), [...own, ...(format === "chat-anima" ? [other] : [])].sort());
      });

      it("recognises a session by its content, and reads each message once", async () => {
        const built = write(SCRIPT, { file: join(place.workspace, "copy.txt") });
        const { agent, session } = await openSession(built.file);
        assert.equal(agent.id, built.agent);
        const expected = SCRIPT.flatMap(({ prompt, steps }) => [
          ["user", prompt, []],
          ...steps.flatMap(({ text, calls = [] }) => [
            ["assistant", text, calls.map(({ args }) => args)],
            ...calls.map(({ result }) => ["tool", result, []]),
          ]),
        ]);
        const actual = conversation(session.context).map(({ role, content, toolCalls = [] }) => [
          role,
          content,
          toolCalls.map(({ args }) => args),
        ]);
        assert.deepEqual(actual, expected);
        assert.deepEqual(typed(session), prompts(SCRIPT));
        assert.equal(new Set(session.history.map(({ id }) => id)).size, session.history.length);
        assert.deepEqual([session.readOnly, session.partial, session.broken], [undefined, false, []]);
        assert.equal(recordedIn(session), hasUsage ? built.recordedTokens : null);
      });

      it("keeps a pending call in the tail", async () => {
        const built = write([
          ...SCRIPT,
          { prompt: "Build it.", steps: [{ text: "Building.", calls: [{ name: "make", args: {} }] }] },
        ]);
        const session = await read(built);
        const first = isEditorChat(built) ? "Build it." : "Building.";
        assert.equal(cutPoints(session.context).at(-1), indexOf(session, first));
        assert.equal((await fold(built, first)).context.at(-1).toolCalls[0].name, "make");
      });

      it("reads a fragment from any offset, with no wrong usage and no made-up compaction", async () => {
        const built = write();
        for (let start = 1; start <= statSync(built.file).size; start += 211) {
          const fragment = await read(built, start);
          assert.deepEqual(fragment.compactions, []);
          assert.ok([null, built.recordedTokens].includes(recordedIn(fragment)), `from ${start}`);
        }
      });

      for (const [where, at] of Object.entries(CUTS)) {
        it(`folds ${where}, and undoes that after a later turn`, async () => {
          const built = write();
          const before = await read(built);
          const bytes = readFileSync(built.file);
          const tail = at ? before.context.slice(indexOf(before, at)) : [];
          const summary = wrapped("/src/basket was read.");

          const folded = await fold(built, at, summary);
          assertSame(folded.context, tail);
          assert.equal(folded.context.find((entry) => !entry.isPrefix).content, summary);
          assert.deepEqual(prefixOf(folded), prefixOf(before));
          assert.deepEqual(
            folded.compactions.map((each) => [each.by, each.summary, each.id]),
            [["foldcheck", summary, folded.compactions[0].mark.id]],
          );
          assertSame(folded.history, before.history);
          assert.equal(recordedIn(folded), null);
          if (hasSideFile) assert.ok(readFileSync(built.file).equals(bytes));

          const grownBytes = readFileSync(built.append([turn(5)]).file);
          const grown = await read(built);
          assert.deepEqual(typed(grown), prompts(turns(5)));
          assert.equal(recordedIn(grown), hasUsage ? built.recordedTokens : null);

          const undone = await undo(built);
          const withoutIds = (entries) =>
            essence(conversation(entries)).map((entry) => ({ ...entry, id: isLog || entry.id }));
          assert.deepEqual(withoutIds(undone.context), withoutIds(contextWithout(grown, grown.compactions[0])));
          assert.deepEqual(withoutIds(undone.context), withoutIds(grown.history));
          assert.deepEqual(prefixOf(undone), prefixOf(before));
          assert.ok(!undone.context.some((entry) => entry.isSummary));
          assert.equal(compactionInForce(undone), undefined);
          if (hasSideFile) assert.ok(readFileSync(built.file).equals(grownBytes));
          else if (!isLog) assert.ok(readFileSync(built.file).subarray(0, bytes.length).equals(bytes));
        });
      }

      it("folds again from the originals, and undoes one fold at a time", async () => {
        const built = write();
        const original = await read(built);
        const first = await fold(built, "Task 2", wrapped("First."));
        const second = await fold(built, "Task 4", wrapped("Second."));
        const leaving = foldedHistory(second.history, second.context);
        assertSame(leaving, original.context.slice(0, indexOf(original, "Task 4")));
        assert.deepEqual(
          second.context.filter((entry) => entry.isSummary && entry.role === "user").map((entry) => entry.content),
          [wrapped("Second.")],
        );
        assert.deepEqual(essence((await undo(built)).context), essence(first.context));
        assert.deepEqual(essence((await undo(built)).context), essence(original.context));
        assertSame((await fold(built, "Task 4", wrapped("Third."))).context, second.context);
      });

      it("tells repeated messages apart", async () => {
        const again = { prompt: "Go on.", steps: [{ text: "Done." }] };
        const built = write([again, again, turn(1), again, again]);
        const before = await read(built);
        assertSame((await fold(built, "Task 1")).context, before.context.slice(indexOf(before, "Task 1")));
        assertSame((await undo(built)).context, before.context);
      });

      if (UNKNOWN_VERSIONS[format]) {
        it("reads a version that it does not know, and calls it untested", async () => {
          const session = await read(write(SCRIPT, { version: UNKNOWN_VERSIONS[format] }));
          assert.deepEqual(typed(session), prompts(SCRIPT));
          assert.match(session.untested, /untested version.*\b9\b/);
          assert.equal(session.readOnly, undefined);
        });
      }

      if (!isLog) describeOwnCompactions(write);
      if (!isLog && !hasSideFile) describeAppendedFormat(write);
    });
  }
});

function describeOwnCompactions(write) {
  it("reads the agent's own compaction, and undoes it after a later turn", async () => {
    const built = write();
    const before = await read(built);
    const compacted = await read(built.compact("Four totals were checked.").append([turn(5)]));
    const [compaction, ...others] = compacted.compactions;
    assert.deepEqual(
      [compaction.by, unwrapSummary(compaction.summary).trim(), others],
      ["agent", "Four totals were checked.", []],
    );
    if (numbersMessages(built)) assert.equal(compaction.line, before.history.length);
    else assert.match(readFileSync(built.file, "utf8").split("\n")[compaction.line - 1], /compact|Four totals/);
    assertSame(compaction.before, before.context);
    assert.deepEqual(typed(compacted), prompts(turns(5)));
    assert.equal(recordedIn(compacted), built.recordedTokens);

    const undone = await undo(built);
    assertSame(undone.context, compacted.history);
    assert.deepEqual(prefixOf(undone), prefixOf(before));
    assert.equal(compactionInForce(undone), undefined);
  });

  it("folds after the agent's own compaction, and the other way round", async () => {
    const built = write()
      .compact("Four tasks.")
      .append(turns(2, { from: 5 }));
    const compacted = await read(built);
    await fold(built, "Task 6");
    const last = await read(built.append([turn(7)]).compact("Seven tasks."));
    assert.deepEqual(
      last.compactions.map(({ by }) => by),
      ["agent", "foldcheck", "agent"],
    );
    assert.deepEqual(typed(last), prompts(turns(7)));
    await undo(built);
    const back = await undo(built);
    assert.deepEqual(essence(back.context.slice(0, compacted.context.length)), essence(compacted.context));
    assertSame((await undo(built)).context, last.history);
  });
}

function describeAppendedFormat(write) {
  it("follows a growing file line by line to the same gauge as a whole read", async () => {
    const built = write(turns(12));
    const { size } = statSync(built.file);
    const whole = readFileSync(built.append(turns(2, { from: 13, calls: 2 })).file);
    writeFileSync(built.file, whole.subarray(0, size));
    let reading = await readFromEnd(built.file, KEEP);
    for (const line of whole
      .subarray(size)
      .toString()
      .split(/(?<=\n)/)) {
      appendFileSync(built.file, line);
      reading = await advance(reading, KEEP, Number.POSITIVE_INFINITY);
      const fresh = await readFromEnd(built.file, KEEP);
      assert.equal(reading.recordedTokens, fresh.recordedTokens);
      assert.ok(Math.abs(reading.tokens - fresh.tokens) < 50, `${reading.tokens} is not ${fresh.tokens} after ${line}`);
    }
    assert.equal(reading.recordedTokens, built.recordedTokens);
    if (!isEditorChat(built)) assert.equal(reading.replacements, 0);
  });

  it("reports a fold and its own compaction in the fragment that holds them", async () => {
    const built = write();
    for (const replace of [() => fold(built, "Task 3"), () => built.append([turn(5)]).compact("Five tasks.")]) {
      const { size } = statSync(built.file);
      await replace();
      const fragment = await read(built, size);
      assert.ok(fragment.compactions.length > 0);
      assert.equal(recordedIn(fragment), null);
    }
  });

  it("skips a broken line and says where it is", async () => {
    const built = write();
    const line = built.records().length + 1;
    appendFileSync(built.file, '{"type":"torn');
    const session = await read(built.append([turn(5)]));
    assert.deepEqual([session.broken, typed(session)], [[line], prompts(turns(5))]);
    assert.equal((await fold(built, "Task 5")).compactions.length, 1);
  });

  it("is left with the old or the new context by a write that is torn, or says that it is torn", async () => {
    const built = write();
    const states = [await read(built)];
    for (const plan of [(session) => buildFold(session, "Task 3"), undoOf]) {
      const bytes = readFileSync(built.file, "utf8");
      const text = linesOf(await plan(states.at(-1)));
      writeFileSync(built.file, bytes + text);
      states.push(await read(built));
      const allowed = states.map(({ context }) =>
        conversation(context)
          .map(({ id }) => id)
          .join(),
      );
      for (const { index } of text.matchAll(/.\n./g)) {
        writeFileSync(built.file, bytes + text.slice(0, index + 3));
        const torn = await read(built);
        const mended = torn.torn ? await undo(built) : torn;
        assert.ok(!mended.torn);
        assert.ok(
          allowed.includes(
            conversation(mended.context)
              .map(({ id }) => id)
              .join(),
          ),
        );
      }
      writeFileSync(built.file, bytes + text);
    }
  });
}
