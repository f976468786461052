// Companions that the agent loads by itself, once they are installed.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { auditOf, loadCompanion, playLive, rigForEach, SOUND_PROSE } from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { ask, assertAbsent, assertOnce, playTurn } from "../support/sessions/real.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SETTINGS = { pi: ".pi/agent/settings.json", "claude-code": ".claude/settings.json" };

for (const [id, settingsPath] of Object.entries(SETTINGS)) {
  describe(`${id}'s installed companion`, () => {
    const rig = rigForEach(id, { withCompanion: false });

    it("outlives the build that installed it, finds its own state, and is gone once uninstalled", async () => {
      const { scratch, agent } = rig;
      const settings = join(scratch.home, settingsPath);
      if (id === "claude-code") scratch.write(settings, { env: { MY_OWN: "1" } });
      const before = readFileSync(settings, "utf8");
      const build = join(scratch.root, "foldcheck-0.0.1");
      for (const name of ["dist", "package.json"]) cpSync(join(ROOT, name), join(build, name), { recursive: true });
      scratch.env.FOLDCHECK_HOME = join(scratch.root, "my state");
      const installed = await scratch.run(process.execPath, [join(build, "dist/cli.js"), "companion", "install", id]);
      assert.equal(installed.status, 0, installed.stderr);
      assert.equal(readFileSync(settings, "utf8"), before);
      rmSync(build, { recursive: true });

      let live = await agent.open({ env: { FOLDCHECK_HOME: undefined } });
      const first = await playLive(rig, live, 1, { steps: 2 });
      assert.equal((await ask(rig, "compact", "--commit", "--keep-turns", 0)).outcome, "committed");
      assertAbsent((await playLive(rig, live, 2)).request, first.outputs);

      assert.equal((await foldcheck(scratch, "companion", "uninstall", id)).status, 0);
      // Pi's companion is in memory until the next reload, while Claude Code's needs its files.
      assert.equal((await ask(rig, "status")).protected, id === "pi");
      await live.close();
      live = await agent.open();
      await playLive(rig, live, 3);
      assert.equal((await ask(rig, "status")).protected, false);
      assert.equal(readFileSync(settings, "utf8"), before);
    });

    it("works once when it is named on the command line too", async () => {
      await foldcheck(rig.scratch, "companion", "install", id);
      await loadCompanion(rig);
      const first = await playTurn(rig, 1, { steps: 3, calls: 2 });
      await rig.agent.compact(SOUND_PROSE);
      const { request } = await playTurn(rig, 2, { steps: 0 });
      assertOnce(request, ["<previous-context-summary>", SOUND_PROSE, `User, turn 1: ${first.prompt}`]);
      assert.equal(rig.mock.summaries.length, 1);
      assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);
    });
  });
}
