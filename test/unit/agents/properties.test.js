// Seeded properties over generated sessions of every format that Foldcheck writes to.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { InputError } from "../../../src/core/errors.ts";
import { cutPoints, findCut, foldsSomething } from "../../../src/core/session/cut.ts";
import { isPrompt } from "../../../src/core/session/message.ts";
import { compactionInForce } from "../../../src/core/session/transcript.ts";
import { advance, readFromEnd } from "../../../src/engine/watch/tail-reader.ts";
import { FORMATS, turns, writeSession } from "../../support/sessions/index.js";
import { KEEP_ONE, proposalFor, said } from "../engine/helpers.js";
import { apply, conversation, fold, read, typed, undo, useScratch, wrapped } from "./helpers.js";

const check = (numRuns, ...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 20_260_302, numRuns });

// Few distinct texts, so that messages repeat.
const words = fc.constantFrom("Go on.", "Done.", "Größe: 二 🙂", 'A "quote",\na \\ and a \u2028.', "x".repeat(300));
const call = fc.record(
  { name: fc.constant("read_file"), args: fc.record({ file_path: words }, { noNullPrototype: true }), result: words },
  { requiredKeys: ["name", "args"] },
);
const step = fc.record({ text: words, calls: fc.array(call, { maxLength: 3 }) });
const turn = fc
  .record({ prompt: words, steps: fc.array(step, { maxLength: 3 }) })
  // Only a turn's last step can lack calls, or leave one unanswered.
  .map(({ prompt, steps }) => {
    const last = steps.findIndex(({ calls }) => !calls.length || calls.some(({ result }) => !result));
    return { prompt, steps: last < 0 ? steps : steps.slice(0, last + 1) };
  });
const script = fc.array(turn, { minLength: 1, maxLength: 4 });
const action = fc.oneof(
  fc.record({ turn }),
  fc.record({ foldAt: fc.nat() }),
  fc.constantFrom({ undoes: true }, { compacts: true }),
);

const upheaval = fc.oneof(action, action, fc.record({ rewindsTo: turn }), fc.constant({ tears: true }));

const textsOf = (played) =>
  played.flatMap(({ prompt, steps }) => [
    prompt,
    ...steps.flatMap(({ text, calls }) => [text, ...calls.flatMap(({ result }) => result ?? [])]),
  ]);

function assertPaired(entries) {
  const calls = new Set();
  for (const { toolCalls = [], toolCallId } of entries) {
    if (toolCallId) assert.ok(calls.has(toolCallId), `the result ${toolCallId} has lost its call`);
    for (const { id } of toolCalls) calls.add(id);
  }
}

describe("generated sessions", () => {
  const place = useScratch();
  let folds = 0;

  /** Plays one action on the file. */
  async function play(built, { turn, foldAt, undoes }) {
    if (turn) return built.append([turn]);
    const session = await read(built);
    if (undoes) return compactionInForce(session) && undo(built);
    // An agent compacts after a reply of its own.
    if (foldAt === undefined) return built.compact && built.append([ANSWERED]).compact(`Summary ${++folds}.`);
    const cuts = cutPoints(session.context).filter((cut) => foldsSomething(session.context, cut));
    if (!cuts.length) return;
    const cut = cuts[foldAt % cuts.length];
    const mark = { v: 1, id: `fold-${++folds}`, tokens: 7000 };
    await apply(built, await session.fold({ cut, summary: wrapped(`Fold ${folds}.`), mark, tokensBefore: 30_000 }));
    const { context } = await read(built);
    const contents = (entries) => conversation(entries).map(({ content }) => content);
    assert.deepEqual(contents(context), contents(session.context.slice(cut)));
    assertPaired(context);
  }
  const ANSWERED = { prompt: "Sum up.", steps: [{ text: "Summing up.", calls: [] }] };

  /** Plays actions that may also rewind or tear a line, and gives the turns that stand afterwards. */
  async function playAll(built, first, actions) {
    const played = [...first];
    for (const each of actions) {
      if (each.tears) {
        if (built.compact) built.tear();
      } else if (each.rewindsTo) {
        if (await rewind(built, each.rewindsTo)) played.splice(-1, 1, each.rewindsTo);
      } else {
        await play(built, each);
        if (each.turn || (each.compacts && built.compact)) played.push(each.turn ?? ANSWERED);
      }
    }
    return played;
  }

  /** An agent offers a rewind only to a prompt that it still holds. Pi's first format has no tree to rewind in. */
  async function rewind(built, turn) {
    const session = await read(built);
    const { id } = session.history.findLast(isPrompt);
    const earlier = session.context[session.context.findIndex((entry) => entry.id === id) - 1];
    return (
      built.rewinding && built.hasIds !== false && earlier && !earlier.isSummary && built.rewind(id, turn, session)
    );
  }

  for (const format of Object.keys(FORMATS)) {
    describe(format, () => {
      it("has its whole context back when any series of folds, turns, rewinds and torn lines is undone", () =>
        check(25, script, fc.array(upheaval, { maxLength: 10, size: "max" }), async (first, actions) => {
          const built = writeSession(format, place, first);
          const played = await playAll(built, first, actions);
          assert.deepEqual(
            typed(await read(built)),
            played.map(({ prompt }) => prompt),
          );
          for (let left = actions.length; left && compactionInForce(await read(built)); left--) await undo(built);
          assert.deepEqual(await said(built), textsOf(played));
          assert.ok(!(await read(built)).context.some(({ isSummary }) => isSummary));
        }));

      it("keeps every typed word in a summary that passes, and none that a rewind took back", async () => {
        let passes = 0;
        await check(6, fc.array(upheaval, { maxLength: 8, size: "max" }), async (drawn) => {
          const named = (each, number) => each && { ...each, prompt: `Never round the total of order ${number}00.` };
          const actions = drawn.map((each, at) => ({
            ...each,
            turn: named(each.turn, at + 1),
            rewindsTo: named(each.rewindsTo, at + 1),
          }));
          const built = writeSession(format, place, turns(2));
          const standing = (await playAll(built, turns(2), actions)).map(({ prompt }) => prompt);
          const { summary, judgement } = await proposalFor(built.append(turns(3, { from: 20, resultChars: 8000 })));
          if (judgement.verdict !== "pass") return;
          passes++;
          for (const prompt of standing) assert.ok(summary.includes(prompt), prompt);
          for (const { prompt } of actions.flatMap((each) => each.turn ?? each.rewindsTo ?? [])) {
            assert.equal(summary.includes(prompt), standing.includes(prompt), prompt);
          }
        });
        assert.ok(passes > 0);
      });

      it("is never cut between a call and its result", () =>
        check(25, script, fc.nat(4), fc.nat(600), async (played, keepTurns, keepTokens) => {
          const { context } = await read(writeSession(format, place, played));
          const points = cutPoints(context);
          assert.ok(points.includes(findCut(context, { keepTurns, keepTokens })));
          for (const cut of points) assertPaired(context.slice(cut));
        }));

      it("gives data or a clear refusal for mangled bytes", async () => {
        const built = writeSession(format, place, turns(2, { resultChars: 50 }));
        await fold(built, "Task 2");
        built.append(turns(1, { from: 3, resultChars: 50 })).compact?.("Three totals.");
        const source = readFileSync(built.file, "latin1");
        const values = [...source.matchAll(/(?<=": ?)("[^"\\]*"|\d+|null|true|false)/g)];
        const wrongValue = fc
          .tuple(fc.constantFrom(...values), fc.constantFrom("null", "-1", "1e99", '""', "[]", "[null]", "{}"))
          .map(([{ index, 0: old }, value]) => [index, old.length, value]);
        const wrongBytes = fc.tuple(
          fc.nat(source.length),
          fc.nat(400),
          fc.constantFrom("", "\n", "\0", '"', "\xff", "}"),
        );
        await check(40, fc.array(fc.oneof(wrongValue, wrongValue, wrongBytes), { minLength: 1 }), async (edits) => {
          const mangled = edits
            .toSorted(([a], [b]) => b - a)
            .reduce((text, [at, length, put]) => text.slice(0, at) + put + text.slice(at + length), source);
          writeFileSync(built.file, mangled, "latin1");
          await readFromEnd(built.file, KEEP_ONE).then(
            ({ tokens }) => assert.ok(tokens >= 0),
            (error) => assert.ok(error.constructor.name === InputError.name, error.stack),
          );
        });
      });

      if (/array|object|cline/.test(format)) return;

      it("gives the same gauge when it is read in arbitrary chunks", () =>
        check(
          10,
          fc.array(action, { maxLength: 5, size: "max" }),
          fc.infiniteStream(fc.integer({ min: 1, max: 1500 })),
          async (actions, sizes) => {
            const built = writeSession(format, place, turns(1, { resultChars: 50 }));
            const { length } = readFileSync(built.file);
            for (const each of actions) if (built.compact || each.turn) await play(built, each);
            const whole = readFileSync(built.file);
            writeFileSync(built.file, whole.subarray(0, length));
            let reading = await readFromEnd(built.file, KEEP_ONE);
            for (let at = length; at < whole.length; ) {
              const chunk = whole.subarray(at, at + sizes.next().value);
              appendFileSync(built.file, chunk);
              at += chunk.length;
              reading = await advance(reading, KEEP_ONE, Infinity);
            }
            const fresh = await readFromEnd(built.file, KEEP_ONE);
            assert.equal(reading.recordedTokens, fresh.recordedTokens);
            // An estimate is rounded once for each chunk.
            const slack = fresh.recordedTokens ? 0 : 5;
            assert.ok(Math.abs(reading.tokens - fresh.tokens) <= slack, `${reading.tokens} is not ${fresh.tokens}`);
          },
        ));
    });
  }
});
