// What Windows lets us know of a program that has a session open.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldcheck } from "../support/cli.js";
import { turns, writeSession } from "../support/sessions/index.js";
import { usePlace } from "./place.js";

describe("running sessions on Windows", () => {
  const place = usePlace();
  const { ask } = place;
  const live = async ({ file }) => (await ask("status", file)).live;

  /** What each agent's process leaves, also when it is killed: a path under the home folder, and its content. */
  const SIGNS = {
    "claude-code": (pid, { sessionId }) => [`.claude/sessions/${pid}.json`, { pid, sessionId }],
    "qwen-code": (pid, { sessionId }) => [`.qwen/sessions/${pid}-0a1b2c3d.json`, { pid, sessionId }],
    "copilot-cli": (pid, { sessionId }) => [`.copilot/session-state/${sessionId}/inuse.${pid}.lock`, ""],
  };
  for (const [format, signOf] of Object.entries(SIGNS)) {
    it(`sees ${format}'s process, and is not misled by what its crash leaves`, async () => {
      const built = writeSession(format, place, turns(1));
      const { pid, crash } = await place.startProcess();
      const [path, content] = signOf(pid, built);
      place.scratch.write(join(place.home, path), content);
      assert.equal(await live(built), true);
      await crash();
      // A headless Qwen Code announces nothing, and Windows does not show it.
      assert.equal(await live(built), format === "qwen-code" ? null : false);
    });
  }

  it("tells Codex's lock from the file that its crash leaves", async () => {
    const built = writeSession("codex", place, turns(1));
    const lock = place.scratch.write(join(place.home, ".codex", "thread-writer-locks", `${built.sessionId}.lock`), "");
    const { crash } = await place.startProcess(lock);
    assert.equal(await live(built), true);
    await crash();
    assert.equal(await live(built), false);
  });

  it("says that it cannot tell for Pi and Gemini CLI", async () => {
    for (const format of ["pi", "gemini-cli"]) assert.equal(await live(writeSession(format, place, turns(1))), null);
  });

  it("leaves a plain log alone while its program has it open, and folds it afterwards", async () => {
    const { file } = writeSession("chat-array", place, turns(6));
    const original = readFileSync(file);
    const fold = ["compact", file, "--keep-turns", 1, "--commit"];
    const { crash } = await place.startProcess(file);
    const { json } = await foldcheck(place.scratch, ...fold, "--json");
    assert.equal(json.outcome, "kept");
    assert.match(json.reason, /another program has it open/);
    assert.deepEqual([readFileSync(file), readdirSync(dirname(file)).length], [original, 1]);
    await crash();
    assert.equal((await ask(...fold)).outcome, "committed");
    await ask("undo", file);
    assert.deepEqual(readFileSync(file), original);
  });
});
