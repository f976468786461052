import assert from "node:assert/strict";
import { readHead, scanRecords } from "../../../src/files/records.ts";
import { useScratch } from "./helpers.js";

const KiB = 2 ** 10;
const lineOf = (bytes) => `{"text":"${"x".repeat(bytes - 12)}"}\n`;

describe("scanning JSON Lines", () => {
  const place = useScratch();
  /** Lines that end just before, at and just after the end of each size of chunk. */
  const SIZES = [16, 64, 256, 1024].flatMap((size) => [-1, 0, 1].map((more) => size * KiB + more));

  async function scan(file, ...span) {
    const lengths = [];
    const { end, broken } = await scanRecords(file, ({ text }) => void lengths.push(text.length + 12), ...span);
    return { lengths, end, broken };
  }

  for (const size of SIZES) {
    it(`reads lines of ${size} bytes, whole, unended or cut off`, async () => {
      const lengths = [size, 20, size, size];
      const source = lengths.map(lineOf).join("");
      const [file, unended] = [place.scratch.write("a", source), place.scratch.write("b", source.trimEnd())];
      // Scans at the same time must not see each other's bytes.
      assert.deepEqual(await Promise.all([scan(file), scan(unended), scan(file, size, source.length - 2)]), [
        { lengths, end: source.length, broken: [] },
        { lengths, end: source.length - 1, broken: [] },
        { lengths: [20, size], end: source.length - size, broken: [3] },
      ]);
    });
  }
});

describe("a file's head", () => {
  const place = useScratch();

  it("goes past bookkeeping to the first message, and no further", async () => {
    const opening = [...Array(4).fill({ type: "summary" }), { message: { role: "user", content: "合計" } }];
    const lines = [...opening, { type: "later" }].map((record) => `${JSON.stringify(record)}\n`);
    const { text, records } = await readHead(place.scratch.write("a", `\ufeff${lines.join("")}`));
    assert.deepEqual(records, opening);
    assert.ok(text.startsWith(lines[0]));
  });
});
