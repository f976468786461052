// Undo and history after rewinds, damage and at great sizes.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { hasRoomFor } from "../../../src/files/records.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { essence, fold, read, typed, undo, useScratch, wrapped } from "./helpers.js";

const promptsOf = (...numbers) => numbers.map((number) => turn(number).prompt);
const promptsIn = ({ context }) => typed({ history: context });

function tearLineWith({ file }, text) {
  const lines = readFileSync(file, "utf8").split("\n");
  const at = lines.findIndex((line) => line.includes(text));
  writeFileSync(file, lines.with(at, lines[at].slice(0, 40)).join("\n"));
}

describe("undo", () => {
  const place = useScratch();

  for (const format of ["claude-code", "gemini-cli"]) {
    it(`does not bring back a kept turn that a rewind in ${format} discarded`, async () => {
      const built = writeSession(format, place, turns(4));
      await fold(built, "Task 2");
      const session = await fold(built, "Task 3");
      built.rewind(session.context.findLast((entry) => entry.typed).id, turn(5), session);
      assert.deepEqual(typed(await read(built)), promptsOf(1, 2, 3, 5));
      assert.deepEqual(promptsIn(await undo(built)), promptsOf(2, 3, 5));
      assert.deepEqual(promptsIn(await undo(built)), promptsOf(1, 2, 3, 5));
    });
  }

  for (const format of ["claude-code", "pi", "codex", "gemini-cli", "qwen-code"]) {
    it(`restores a ${format} session that opens with another's summary`, async () => {
      const built = writeSession(format, place, [{ prompt: wrapped("Earlier work.") }, ...turns(3)]);
      const before = await read(built);
      assert.deepEqual([before.partial, typed(before)], [true, promptsOf(1, 2, 3)]);
      await fold(built, "Task 3");
      const { context } = await undo(built);
      assert.deepEqual(essence(context), essence(before.context));
      assert.equal(context.filter(({ isSummary }) => isSummary).length, 1);
    });
  }

  it("does not bring back a discarded turn that Claude Code's companion had copied", async () => {
    const said = (number) => ({ prompt: turn(number).prompt, steps: [{ text: `Done with ${number}.` }] });
    const built = writeSession("claude-code", place, [1, 2, 3].map(said));
    const boundary = { type: "system", subtype: "compact_boundary", parentUuid: null, logicalParentUuid: built.leaf };
    built.store([built.link(boundary), ...built.prompt(wrapped("One total."))]);
    const copies = [2, 3].flatMap((number) => [
      ...built.prompt(said(number).prompt),
      ...built.step({ text: `Done with ${number}.`, calls: [], answered: [], promptTokens: 0 }),
    ]);
    built.store(copies).rewind(copies[2].uuid, said(4), await read(built));
    assert.deepEqual(typed(await read(built)), promptsOf(1, 2, 4));
    assert.deepEqual(promptsIn(await undo(built)), promptsOf(1, 2, 4));
  });

  it("keeps Pi's later turns when the first entry that its own compaction kept is torn", async () => {
    const built = writeSession("pi", place, turns(2))
      .compact("Two totals.")
      .append(turns(3, { from: 3 }));
    tearLineWith(built, "Task 2");
    await fold(built, "Task 5");
    assert.deepEqual(promptsIn(await undo(built)), promptsOf(3, 4, 5));
  });

  it("tells two of Gemini CLI's compactions apart although their summaries are the same", async () => {
    const built = writeSession("gemini-cli", place, turns(3))
      .compact("ok")
      .append(turns(2, { from: 4 }))
      .compact("ok");
    assert.equal((await read(built)).compactions.length, 2);
    assert.deepEqual(promptsIn(await undo(built)), promptsOf(3, 4, 5));
  });

  it("has no room for a line of 256 MiB, or in a file of 1 GiB", () => {
    const lineOf = (mebibytes) => [{ items: Array(mebibytes).fill("x".repeat(2 ** 20)) }];
    assert.deepEqual(
      [hasRoomFor(0, lineOf(100)), hasRoomFor(0, lineOf(256)), hasRoomFor(2 ** 30 - 2 ** 20, lineOf(1))],
      [true, false, false],
    );
  });
});

describe("a broken chain of parents", () => {
  const place = useScratch();

  for (const format of ["claude-code", "pi", "qwen-code"]) {
    it(`is bridged in ${format}, with a warning`, async () => {
      const built = writeSession(format, place, turns(3));
      assert.deepEqual((await fold(built, "Task 3")).warnings, []);
      tearLineWith(built, "The cause in task 1");
      const session = await read(built);
      assert.deepEqual(typed(session), promptsOf(1, 2, 3));
      assert.match(session.warnings.join(), /broken at line \d+/);
    });
  }
});
