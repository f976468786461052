import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turns, writeSession } from "../support/sessions/index.js";

describe("doctor", () => {
  let scratch;
  beforeEach(() => {
    scratch = makeScratch();
  });
  afterEach(() => scratch.remove());

  async function assertSays(agent, ok, message) {
    const { json } = await foldcheck(scratch, "doctor", "--json");
    assert.deepEqual(
      json.map((each) => [each.agent, each.ok]),
      [[agent, ok]],
      JSON.stringify(json),
    );
    assert.match(json[0].message, message);
  }

  it("says so where no agent is installed", async () => {
    assert.match((await foldcheck(scratch, "doctor")).stdout, /No coding agent/);
  });

  it("gives the next step for Codex until its hook has run, and again when that is turned off", async () => {
    const { file } = writeSession("codex", scratch, turns(1));
    await assertSays("codex", false, /^1 session found.*Not connected.*companion install codex/);
    await foldcheck(scratch, "companion", "install", "codex");
    await assertSays("codex", false, /has not run yet.*trusted/);

    const { hooks } = JSON.parse(readFileSync(join(scratch.home, ".codex", "hooks.json"), "utf8"));
    const input = JSON.stringify({ hook_event_name: "SessionStart", transcript_path: file });
    await scratch.run("/bin/sh", ["-c", hooks.SessionStart[0].hooks[0].command], { input });
    await assertSays("codex", true, /its hook has run/);

    const config = join(scratch.home, ".codex", "config.toml");
    scratch.write(config, `${readFileSync(config, "utf8")}\n[features]\nhooks = false\n`);
    await assertSays("codex", false, /features\.hooks turns hooks off/);
  });

  it("names what keeps an agent from being connected", async () => {
    scratch.write(join(scratch.home, ".claude", "settings.json"), { disableAllHooks: true });
    await assertSays("claude-code", false, /^No session found.*disableAllHooks/);
  });
});
