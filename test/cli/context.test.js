import assert from "node:assert/strict";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turns, writeSession } from "../support/sessions/index.js";

describe("foldcheck context", () => {
  let scratch;
  before(() => {
    scratch = makeScratch();
  });
  after(() => scratch.remove());

  it("adds up to the gauge, and names lines that compact can keep and drop", async () => {
    const script = turns(12);
    script[0].steps[0].calls[0].result = "The ledger's line of the day.\n".repeat(1000);
    const { file } = writeSession("claude-code", scratch, script);
    const json = async (...words) => (await foldcheck(scratch, ...words, "--json")).json;
    const { parts } = await json("context", file);
    assert.equal(
      parts.reduce((sum, { tokens }) => sum + tokens, 0),
      (await json("status", file)).tokens,
    );
    const { name, line } = parts.find(({ kind }) => kind === "file");
    assert.equal(name, "src/checkout/part-1-1-1.js");
    assert.match((await foldcheck(scratch, "context", file)).stdout, new RegExp(`% +${name} \\(line ${line}\\)`));

    const quoted = async (option) =>
      (await json("compact", file, option, `${line}`)).summary.split("ledger's").length - 1;
    assert.deepEqual([await quoted("--keep"), await quoted("--drop")], [1000, 0]);
  });
});
