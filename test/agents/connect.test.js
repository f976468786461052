// Connected agents fetch what a fold set aside, and get the record back after their own compactions.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { rigForEach } from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { ask, assertAbsent, playTurn } from "../support/sessions/real.js";
import { until } from "../support/until.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PIN = "Never touch the migrations folder.";

/** Each agent's settings, our `read` as its model calls it, and the options that stand for the person's consent. */
const AGENTS = {
  "claude-code": {
    settings: [".claude/settings.json"],
    tool: { name: "mcp__plugin_foldcheck_foldcheck__read" },
    args: ["--allowedTools", "mcp__plugin_foldcheck_foldcheck__read"],
  },
  pi: { settings: [".pi/agent/settings.json"], tool: { name: "foldcheck_read" }, args: [] },
  codex: {
    settings: [".codex/config.toml", ".codex/hooks.json"],
    tool: { namespace: "mcp__foldcheck", name: "read" },
    args: ["--dangerously-bypass-hook-trust"],
  },
  "gemini-cli": { settings: [".gemini/settings.json"], tool: { name: "mcp_foldcheck_read" }, args: ["--yolo"] },
  "qwen-code": { settings: [".qwen/settings.json"], tool: { name: "mcp__foldcheck__read" }, args: ["--yolo"] },
  cline: {
    settings: [".cline/data/settings/cline_mcp_settings.json", ".cline/hooks/PostToolUse.bash"],
    tool: { name: "foldcheck__read" },
    args: [],
  },
};

/** Installs from a build that is then deleted, into a home that the agent is not told of, with no Node on PATH. */
async function connect({ scratch, agent }) {
  const build = join(scratch.root, "foldcheck-0.0.1");
  for (const name of ["dist", "package.json"]) cpSync(join(ROOT, name), join(build, name), { recursive: true });
  scratch.env.FOLDCHECK_HOME = join(scratch.root, "Jo's state");
  rmSync(join(scratch.bin, "node"));
  const installed = await scratch.run(process.execPath, [join(build, "dist/cli.js"), "companion", "install", agent.id]);
  assert.equal(installed.status, 0, installed.stderr);
  rmSync(build, { recursive: true });
  agent.args = AGENTS[agent.id].args;
}

/** A fill at which each agent with a hook compacts by itself. */
const FULL = { codex: 250_000, "gemini-cli": 600_000, "qwen-code": 170_000 };

const recordsIn = ({ text }) =>
  text.match(/foldcheck-record(>|&gt;)(\n|\\n)Foldcheck's record.*?\/foldcheck-record/gs) ?? [];

for (const [id, { settings, tool }] of Object.entries(AGENTS)) {
  describe(`${id}, connected`, () => {
    const rig = rigForEach(id, { withCompanion: false });

    it("fetches a set-aside output by the line in its summary, and has its settings back after uninstall", async () => {
      const { scratch, mock, agent } = rig;
      const paths = settings.map((path) => join(scratch.home, path));
      const readSettings = () => paths.map((path) => existsSync(path) && readFileSync(path, "utf8"));
      const first = await playTurn(rig, 1, { steps: 1, calls: 1, resultChars: 6000 });
      await playTurn(rig, 2, { steps: 2, calls: 2 });
      const before = readSettings();
      await connect(rig);
      const { outcome, summary } = await ask(rig, "compact", "--commit", "--force", "--keep-turns", 0);
      assert.equal(outcome, "committed");
      assert.match(summary, id === "pi" ? /foldcheck_read/ : /foldcheck MCP server/);

      const lines = [...summary.slice(summary.indexOf(first.prompt)).matchAll(/\blines? (\d+)/g)].slice(0, 3);
      mock.reply({ toolCalls: lines.map(([, line]) => ({ ...tool, args: { line: Number(line) } })) });
      const { requests } = await agent.run("What did the first file say?", { env: { FOLDCHECK_HOME: undefined } });
      assertAbsent(requests[0], first.outputs);
      const fetched = requests
        .at(-1)
        .messages.filter(({ results }) => results.length)
        .map(({ text }) => text)
        .join();
      assert.ok(fetched.includes(first.outputs[0]), `${summary}\n${fetched}`);
      if (id !== "pi") assert.ok(fetched.includes(`Session ${agent.sessionId}`));

      assert.equal((await foldcheck(scratch, "companion", "uninstall", id)).status, 0);
      assert.deepEqual(readSettings(), before);
      assert.equal((await ask(rig, "status")).protection, "audit-only");
    });
  });
}

for (const [id, options] of [["codex", { provider: "openai" }], ["codex"], ["gemini-cli"], ["qwen-code"]]) {
  describe(`${id}'s hook${options ? ", with encrypted summaries" : ""}`, () => {
    const rig = rigForEach(id, { withCompanion: false, ...options });

    it("puts the pin and the record into the request after a one-word compaction, once", async () => {
      await connect(rig);
      const first = await playTurn(rig, 1, { steps: 2, calls: 2 });
      await ask(rig, "pin", PIN);
      const status = await ask(rig, "status");
      assert.deepEqual([status.protection, status.live], ["restored-after", false]);
      assert.deepEqual(recordsIn(rig.mock.lastTurn), []);

      await rig.agent.compact("ok");
      const next = rig.mock.requests[rig.mock.requests.findLastIndex(({ isSummary }) => isSummary) + 1];
      const { request: later } = await playTurn(rig, 2, { steps: 0 });
      assert.deepEqual(
        (await ask(rig, "audit")).map(({ by }) => by),
        ["agent"],
      );
      for (const request of [next, later]) {
        const [record = "", ...others] = recordsIn(request);
        for (const kept of [PIN, first.prompt]) assert.ok(record.includes(kept), `${kept} is not in: ${record}`);
        assert.deepEqual(others, []);
      }
      const typed = (await ask(rig, "show")).flatMap((entry) => entry.typed ?? []);
      assert.ok(!typed.join().includes(PIN), "the record is not the person's");
    });

    if (options) return;
    it("does so again in one process, for compactions that a prompt sets off and those in mid-turn", async () => {
      const { scratch, mock, agent } = rig;
      await connect(rig);
      const first = await playTurn(rig, 1, { steps: 2, calls: 2 });
      await ask(rig, "pin", PIN);
      mock.reply({ text: "Nearly full.", promptTokens: FULL[id] });
      await agent.run("Carry on.");
      const read = (name, promptTokens = 20_000) => ({
        toolCalls: [agent.readCall(scratch.write(name, name))],
        promptTokens,
      });
      mock.reply(read("a.txt"), read("b.txt"), read("c.txt", FULL[id]));
      mock.defaults.summary = () => `ok${mock.turns.length}`;
      const from = mock.requests.length;
      await agent.run("Read the three files.");
      const requests = mock.requests.slice(from);
      const following = requests.filter((request, at) => !request.isSummary && requests[at - 1]?.isSummary);
      // Gemini CLI forgets the fill on a resume, so there the prompt sets nothing off.
      assert.equal(following.length, id === "gemini-cli" ? 1 : 2);
      for (const [at, request] of following.entries()) {
        const records = recordsIn(request).filter((record) => record.includes(`compaction ${at + 1} `));
        assert.equal(records.length, 1, `after compaction ${at + 1}`);
        assert.ok(records[0].includes(PIN) && records[0].includes(first.prompt), records[0]);
      }
    });
  });
}

describe("Gemini CLI's hooks", () => {
  const rig = rigForEach("gemini-cli", { withCompanion: false });

  it("tell that a resumed session is open, before any prompt, and that it has closed", async () => {
    await playTurn(rig, 1, { steps: 0 });
    await connect(rig);
    assert.equal((await ask(rig, "status")).live, null);
    const live = await rig.agent.open();
    // A running session counts as restored only once one of its hooks has run.
    await until("the hook", async () => (await ask(rig, "status")).protection === "restored-after");
    const [noted] = rig.scratch.find(join(rig.scratch.env.FOLDCHECK_HOME, "hooks"), /\.json$/);
    assert.match(readFileSync(noted, "utf8"), /"pid"/);
    assert.equal((await ask(rig, "status")).live, true);
    await live.close();
    await until("the session to close", async () => (await ask(rig, "status")).live === false);
  });
});

describe("Codex's own compaction on top of our fold", () => {
  const rig = rigForEach("codex", { withCompanion: false });

  it("is followed by each earlier reply once, and by a record above its usual limit, uncut", async () => {
    await connect(rig);
    const first = await playTurn(rig, 1, { steps: 2, calls: 2 });
    assert.equal((await ask(rig, "compact", "--commit", "--force", "--keep-turns", 0)).outcome, "committed");
    const long = `Keep to these rules. ${Array.from({ length: 500 }, (_, at) => `Rule ${at} is about field f${at}.`).join(" ")}`;
    await rig.agent.run(long);
    await playTurn(rig, 2, { steps: 3, calls: 3 });
    await rig.agent.compact("ok");
    const { text } = rig.mock.lastTurn;
    const [record] = text.match(/<foldcheck-record>.*<\/foldcheck-record>/s);
    assert.ok(record.length > 12_000 && !/tokens truncated/.test(text), record);
    assert.equal(text.split(`turn 1: ${first.answer}`).length, 2);
  });
});

describe("Codex's settings", () => {
  const rig = rigForEach("codex", { withCompanion: false });

  it("hold a hook that waits for trust, and keep a later change through uninstall", async () => {
    const { scratch, agent } = rig;
    const config = join(scratch.home, ".codex", "config.toml");
    const before = readFileSync(config, "utf8");
    await connect(rig);
    agent.args = [];
    await playTurn(rig, 1, { steps: 0 });
    assert.equal((await ask(rig, "status")).protection, "audit-only");
    scratch.write(config, `# Mine\n${readFileSync(config, "utf8")}`);
    assert.equal((await foldcheck(scratch, "companion", "uninstall", "codex")).status, 0);
    assert.equal(readFileSync(config, "utf8"), `# Mine\n${before}`);
  });
});
