import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { storedText } from "../../../src/core/session/stored.ts";
import { readHistory } from "../../../src/engine/history.ts";
import { FORMATS, turn, turns, writeSession } from "../../support/sessions/index.js";
import { read, useScratch } from "../agents/helpers.js";

const LOGS = ["claude-code", "pi", "codex", "gemini-cli", "qwen-code", "copilot-cli"];
const essence = ({ history }) => history.map((entry) => [entry.line, entry.role, entry.typed, storedText(entry)]);

describe("the history that the tools keep", () => {
  const place = useScratch();

  const CHANGES = {
    turn: (built, number) => built.append([turn(number, { resultChars: 50, calls: 2 })]),
    call: (built, number) => built.append([{ steps: [{ calls: [{ name: "recall", args: { query: `${number}` } }] }] }]),
    compaction: (built, number) => built.compact?.(`The work up to task ${number} is done.`),
    tear: (built) => LOGS.includes(built.agent) && built.tear(),
    async rewind(built, number) {
      const session = await read(built);
      const prompts = session.context.filter(({ typed }) => typed);
      if (built.rewinding && prompts.length > 1) built.rewind(prompts.at(-1).id, turn(number), session);
    },
  };
  for (const format of Object.keys(FORMATS).filter((name) => !/^chat-|^pi-1/.test(name))) {
    it(`equals a fresh read, whatever ${format} does between two calls`, () => {
      let number = 0;
      const batches = fc.array(fc.array(fc.constantFrom(...Object.keys(CHANGES)), { maxLength: 2 }), { maxLength: 6 });
      const property = fc.asyncProperty(batches, async (all) => {
        const built = writeSession(format, place, turns(3, { resultChars: 50 }), { number: ++number });
        let count = 3;
        for (const batch of [[], ...all]) {
          for (const change of batch) await CHANGES[change](built, ++count);
          assert.deepEqual(essence(await readHistory(built.file)), essence(await read(built)));
        }
      });
      return fc.assert(property, { seed: 24, numRuns: 12 });
    });
  }

  for (const format of LOGS) {
    it(`reads only what ${format} has appended`, async () => {
      const built = writeSession(format, place, turns(3));
      await readHistory(built.file);
      // A second read of the old bytes would show this change.
      writeFileSync(built.file, readFileSync(built.file, "utf8").replaceAll("Task 1:", "Item 1:"));
      built.append(turns(1, { from: 4 }));
      const prompts = (await readHistory(built.file)).history.flatMap(({ typed }) => typed?.slice(0, 6) ?? []);
      assert.deepEqual(prompts, ["Task 1", "Task 2", "Task 3", "Task 4"]);
    });
  }

  it("reads once for calls that arrive together", async () => {
    const { file } = writeSession("cline", place, turns(2));
    assert.equal(new Set(await Promise.all([1, 2, 3].map(() => readHistory(file)))).size, 1);
  });
});
