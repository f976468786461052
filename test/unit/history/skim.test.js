import assert from "node:assert/strict";
import { join } from "node:path";
import { listWords, skimFile } from "../../../src/engine/history/skim.ts";
import { useScratch } from "../agents/helpers.js";

describe("skimming a file for a query", () => {
  const place = useScratch();
  async function skim(text, ...terms) {
    const { held, mayMatch } = await skimFile(place.scratch.write(join(place.home, "log"), text), listWords(terms));
    return [held.length, mayMatch];
  }

  it("finds words in either case, as UTF-8 or as escapes", async () => {
    for (const text of ["ÜBER 日本 Refunds", "\\u00dcber \\u65E5\\u672c refunds"]) {
      assert.deepEqual(await skim(text, "über", "日本", "refunds"), [3, true]);
    }
    assert.deepEqual(await skim("uber 日曜", "über", "日本"), [0, false]);
  });

  it("wants the words on one line, however long", async () => {
    assert.deepEqual(await skim("refunds\npostgres\n", "refunds", "postgres"), [2, false]);
    assert.deepEqual(await skim(`\nrefunds${" ".repeat(2 ** 21 - 12)}postgres\n`, "refunds", "postgres"), [2, true]);
  });
});
