// Starting programs on Windows: those that agents start of ours, and those that we name or start.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { installationOf } from "../../src/engine/connect/launcher.ts";
import { commandLine } from "../../src/files/system/shells.ts";
import { turns, writeSession } from "../support/sessions/index.js";
import { usePlace } from "./place.js";

describe("programs on Windows", () => {
  const place = usePlace();
  const { ask } = place;
  const inCmd = (line, input) => place.scratch.run(line, [], { shell: true, input });

  // Wine's cmd keeps the caret that escapes a percent sign, so that case is only in the unit tests.
  it("gets each word of a command through cmd unchanged", async () => {
    const words = [join(place.home, "a.jsonl"), "a & b", "(x) ^ y", "C:\\Web Shop\\"];
    const script = place.scratch.write("print words.js", "console.log(JSON.stringify(process.argv.slice(2)))");
    const { stdout } = await inCmd(commandLine(["node", script, ...words], "cmd"));
    assert.deepEqual(JSON.parse(stdout), words);
  });

  // Most agents are connected by a junction, which Wine cannot make.
  it("connects Codex, whose hook then puts the record back", async () => {
    await ask("companion", "install", "codex");
    const { file, sessionId } = writeSession("codex", place, turns(3)).compact("ok");
    const input = JSON.stringify({ hook_event_name: "SessionStart", transcript_path: file, session_id: sessionId });
    const { hookCommand } = installationOf("codex");
    assert.ok(readFileSync(join(place.home, ".codex", "hooks.json"), "utf8").includes(JSON.stringify(hookCommand)));
    const { stdout, stderr } = await inCmd(hookCommand, input);
    assert.match(stdout, /additionalContext.*Task 1/, stderr);
  });

  for (const agent of ["claude-code", "pi", "codex", "gemini-cli", "qwen-code", "copilot-cli"]) {
    it(`starts a session of ${agent} that is found again`, async () => {
      const source = writeSession("chat", place, turns(3));
      const { file } = await ask("continue", source.file, "--in", agent, "--dir", place.workspace.toLowerCase());
      assert.deepEqual((await ask("sessions")).map((row) => row.file).sort(), [file, source.file].sort());
    });
  }
});
