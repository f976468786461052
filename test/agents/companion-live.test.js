// What a companion does within a turn, at a prompt, and on `/foldcheck`.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  auditOf,
  duringTurn,
  noticesOf,
  playLive,
  queueFold,
  queueJob,
  rigForEach,
} from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { ask, assertAbsent, assertOnce, wholeOf } from "../support/sessions/real.js";
import { until } from "../support/until.js";

const SUMMARY = "<previous-context-summary>";
const OPTIONS = { pi: { model: "anthropic/claude-opus-5-5" }, "claude-code": { args: ["--allowedTools", "Bash"] } };
const KILLER = fileURLToPath(new URL("../support/killer.cjs", import.meta.url));
const THRESHOLD = "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE";

for (const [id, options] of Object.entries(OPTIONS)) {
  describe(`within a running ${id}`, () => {
    const rig = rigForEach(id, options);
    let live;
    let first;

    async function start(env) {
      live = await rig.agent.open({ env });
      first = await playLive(rig, live, 1, { steps: 6, calls: 2 });
    }

    /** Types `/foldcheck`, and waits until the person has been told this. */
    async function command(args, expected) {
      const from = live.events.length;
      const line = `/foldcheck ${args}`.trim();
      await (id === "pi" ? live.call({ type: "prompt", message: line }) : live.prompt(line));
      await until(String(expected), () => expected.test(noticesOf({ events: live.events.slice(from) })));
    }

    function assertFolded(request) {
      assertPaired(request);
      assert.ok(request.text.includes(SUMMARY), `not folded: ${noticesOf(live)}`);
      assertOnce(request, [SUMMARY]);
      assertAbsent(request, first.outputs.slice(0, 2));
    }

    function assertWhole(request, later = []) {
      assertPaired(request);
      assertOnce(request, [...wholeOf(first), ...later]);
      assertAbsent(request, [SUMMARY]);
    }

    it("takes a fold, its undo and both again between the steps of one turn, which goes on", async () => {
      await start();
      const fold = () => queueFold(rig);
      const undo = () => queueJob(rig, "undo");
      const rest = async () => {};
      const requests = await duringTurn(rig, live, fold, undo, fold, undo, rest, rest, rest);
      assertFolded(requests[0]);
      assertWhole(requests[1], ["Take the long way."]);
      assertFolded(requests[2]);
      // Claude Code would end the turn at a fourth compaction in a row, so that one waits for a few steps.
      assertWhole(requests[id === "pi" ? 3 : 6], ["Take the long way."]);
      assert.equal(requests[6].text.match(/The file of step-\d+ was read/g).length, 7);
      assert.equal(rig.mock.summaries.length, 0);
      assert.deepEqual(await auditOf(rig), ["foldcheck pass", "foldcheck pass"]);
    });

    it("takes a fold whose command was killed after it had queued it", async () => {
      await start();
      const [request] = await duringTurn(rig, live, async () => (await queueFold(rig)).kill("SIGKILL"));
      assertFolded(request);
      await until("the queue to empty", async () => !/queued/.test((await ask(rig, "status")).phase));
    });

    it("says why a queued fold that no longer fits is not taken", async () => {
      await start();
      const [request] = await duringTurn(rig, live, async () => {
        await queueFold(rig);
        await ask(rig, "pin", "Keep the ledger.");
      });
      assertWhole(request);
      assert.match(noticesOf(live), /was not applied\. The pins have changed/);
    });

    it("answers /foldcheck with no model call, and adds no answer to the context", async () => {
      await start();
      const before = rig.mock.requests.length;
      await command("", /Context: \d+% \(.* tokens\)/);
      await command("pin Keep  the $HOME ledger.", /Pinned: Keep {2}the \$HOME ledger\./);
      await command("undo", /no compaction in force/);
      await command("compress", /Use \/foldcheck with/);
      assert.equal(rig.mock.requests.length, before);
      const second = await playLive(rig, live, 2);
      // Outside its terminal UI, Claude Code itself notes each command that was typed.
      assertAbsent(second.request, ["Pinned", "Context: ", "in force", ...(id === "pi" ? ["/foldcheck "] : [])]);

      for (const number of [3, 5]) {
        await command("compact", /Compacted with/);
        const folded = await playLive(rig, live, number);
        assertFolded(folded.request);
        assertOnce(folded.request, ["Keep  the $HOME ledger."]);
        await command("undo", /was undone/);
        const { request } = await playLive(rig, live, number + 1);
        assertWhole(request, wholeOf(second, folded));
      }
      assert.equal(rig.mock.summaries.length, 0);
    });

    it("folds before a prompt that meets a cold cache, only if the person chose that", async () => {
      await start();
      async function promptAfterPause(number) {
        rig.mock.reply({ text: "Done.", promptTokens: 180_000 });
        await live.prompt(`Pause ${number}.`);
        await live.close();
        const file = rig.agent.sessionFile();
        const earlier = (_, key, time) => `${key}${new Date(Date.parse(time) - 7_200_000).toISOString()}`;
        writeFileSync(file, readFileSync(file, "utf8").replace(/("timestamp":")([^"]+)/g, earlier));
        live = await rig.agent.open();
        return playLive(rig, live, number);
      }
      assertWhole((await promptAfterPause(2)).request);
      await foldcheck(rig.scratch, "preferences", "--summary", "model");
      const [settings] = rig.scratch.find(".foldcheck/preferences", /\.json$/);
      rig.scratch.write(settings, { v: 1, values: { whenDue: "commit" } });
      const { request, prompt } = await promptAfterPause(3);
      assertFolded(request);
      assertOnce(request, [prompt]);
      assert.match(noticesOf(live), /cache is cold/);
      assert.equal(rig.mock.summaries.length, 0);
    });

    if (id !== "claude-code") return;

    /** What a command that Claude Code starts finds in the variable. */
    async function readThreshold() {
      rig.mock.reply({ toolCalls: [{ name: "Bash", args: { command: "sh print.sh" } }] });
      rig.scratch.write("print.sh", `echo "threshold=[$${THRESHOLD}]"`);
      await live.prompt("Print it.");
      return [...rig.mock.lastTurn.text.matchAll(/threshold=\[(.*)\]/g)].at(-1)[1];
    }

    it("puts the person's own threshold back after a fold", async () => {
      await start({ [THRESHOLD]: "80" });
      assertFolded((await duringTurn(rig, live, () => queueFold(rig)))[0]);
      assert.equal(await readThreshold(), "80");
    });

    it("puts it back where Claude Code never compacts, and folds at the turn's end", async () => {
      await start({ DISABLE_AUTO_COMPACT: "1" });
      rig.mock.reply(() => queueFold(rig).then(() => ({ toolCalls: [rig.agent.readCall("print.sh")] })));
      assert.equal(await readThreshold(), "");
      await until("the fold", () => /Compacted with/.test(noticesOf(live)));
      assertFolded((await playLive(rig, live, 2)).request);
    });

    it("asks no model when its helper is killed halfway, puts the threshold back, and folds later", async () => {
      await start();
      const node = join(rig.scratch.bin, "node");
      const mark = join(rig.scratch.root, "killed");
      rmSync(node);
      const doomed = `touch ${mark}; KILL_AT=2 exec ${process.execPath} --require ${KILLER} "$@"`;
      const script = `#!/bin/sh\nif [ "$2" = take ] && [ ! -e ${mark} ]; then ${doomed}; fi\nexec ${process.execPath} "$@"\n`;
      writeFileSync(node, script, { mode: 0o755 });
      const requests = await duringTurn(rig, live, () => queueFold(rig));
      assert.ok(existsSync(mark));
      assertWhole(requests[0]);
      await until("the fold", () => /Compacted with/.test(noticesOf(live)));
      assert.equal(await readThreshold(), "");
      assertFolded(rig.mock.lastTurn);
      assert.equal(rig.mock.summaries.length, 0);
    });
  });
}

describe("the history tools in a connected Claude Code", () => {
  const rig = rigForEach("claude-code", { withCompanion: false, args: ["--permission-mode", "default"] });
  const TOOL = "mcp__plugin_foldcheck_foldcheck__recall";

  it("need no permission, unless the person's own rule asks or denies", async () => {
    assert.equal((await foldcheck(rig.scratch, "companion", "install", "claude-code")).status, 0);
    const live = await rig.agent.open();
    const { outputs } = await playLive(rig, live, 1, { steps: 1 });
    await live.close();
    for (const rule of ["none", "ask", "deny"]) {
      rig.scratch.write(".claude/settings.json", rule === "none" ? {} : { permissions: { [rule]: [TOOL] } });
      rig.mock.reply(
        { toolCalls: [{ name: "ToolSearch", args: { query: `select:${TOOL}` } }] },
        { toolCalls: [{ name: TOOL, args: { query: outputs[0] } }] },
      );
      await rig.agent.run("Look it up.");
      const { text } = rig.mock.lastTurn.messages.findLast(({ role }) => role === "tool");
      assert.equal(text.includes(outputs[0]), rule === "none", `${rule}: ${text}`);
    }
  });
});
