// What `pin` makes of a lone operand.
import assert from "node:assert/strict";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turns, writeSession } from "../support/sessions/index.js";

describe("`pin` with one operand", () => {
  it("takes text for text, and a file or an id for a session", async () => {
    const scratch = makeScratch();
    const { file, sessionId } = writeSession("claude-code", scratch, turns(2));
    const pin = (...args) => foldcheck(scratch, "pin", ...args, "--json");
    const texts = ["Leave src/legacy/rates.js alone", "metric"];
    for (const text of texts) await pin(text);
    for (const session of [file, sessionId, sessionId.slice(0, 8)]) {
      assert.deepEqual(
        (await pin(session)).json,
        texts.map((text) => ({ text, scope: "session" })),
      );
    }
    for (const mistyped of ["gone.jsonl", "logs/gone", "abcdef12"]) assert.equal((await pin(mistyped)).status, 2);
    assert.deepEqual((await pin("metric", "--remove")).json, [{ text: texts[0], scope: "session" }]);
    scratch.remove();
  });
});
