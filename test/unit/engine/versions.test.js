// An agent that is newer than those that Foldcheck was tested with.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { commit, undo } from "../../../src/engine/deliver.ts";
import { decide } from "../../../src/engine/review/agent-compaction.ts";
import { saveUserSettings } from "../../../src/engine/stored-config.ts";
import { turn, writeSession } from "../../support/sessions/index.js";
import { useScratch } from "../agents/helpers.js";
import { accepted, assertOutcome, proposalFor, SCRIPT, said, summariesIn } from "./helpers.js";

const BY_PERSON = { by: "person", verdict: "pass" };
const NEWER = {
  "claude-code": "2.1.999",
  pi: 9,
  codex: "1.0.0",
  "qwen-code": "1.0.0",
  "copilot-cli": "2.0.0",
  cline: "4.0.0",
};

describe("an untested version", () => {
  const place = useScratch();

  for (const [format, version] of Object.entries(NEWER)) {
    it(`of ${format} is written to like any other, and that can be undone`, async () => {
      const built = writeSession(format, place, SCRIPT, { version });
      const before = await said(built);
      assertOutcome(await commit(await accepted(built)), "committed");
      assertOutcome(await undo(built.file), "undone");
      assert.deepEqual(await said(built), before);
    });
  }

  it("of Gemini CLI, which records none, is written to despite a new field in its header", async () => {
    const built = writeSession("gemini-cli", place, SCRIPT);
    writeFileSync(built.file, readFileSync(built.file, "utf8").replace('"kind"', '"layout":2,"kind"'));
    assertOutcome(await commit(await accepted(built)), "committed");
  });

  /** Claude Code updates itself, and then adds a turn and a record of a shape that we do not know. */
  function update(built) {
    built.options.version = "2.2.0";
    const last = built
      .append([turn(5)])
      .records()
      .at(-1);
    return built.store([{ ...last, uuid: built.newId(), parentUuid: last.uuid, message: { role: "assistant" } }]);
  }

  it("that writes an unknown shape is refused by name, but our earlier fold can still be undone", async () => {
    const built = writeSession("claude-code", place, SCRIPT);
    assertOutcome(await commit(await accepted(built)), "committed");
    update(built);
    assertOutcome(await commit(await accepted(built), BY_PERSON), "kept", /Claude Code .*wrote .* not know/);
    assertOutcome(await undo(built.file), "undone");
    assert.deepEqual(await summariesIn(built), []);
  });

  it("makes a companion stand aside only if the person chose that, or a shape is unknown", async () => {
    const built = writeSession("claude-code", place, SCRIPT, { version: "2.2.0" });
    async function outcome() {
      const attempt = await proposalFor(built);
      return (await decide({ plan: attempt.plan, attempt, isFull: false, signal: new AbortController().signal }))
        .outcome;
    }
    const allowed = await outcome();
    await saveUserSettings({ untested: "ask" });
    const aside = await outcome();
    await saveUserSettings({ untested: "allow" });
    update(built);
    assert.deepEqual([aside, allowed, await outcome()], ["stand-aside", "fold", "stand-aside"]);
  });
});
