// The real agents are the judges of our folds: each resumes them, and the mock shows what its model would get.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { rigForEach } from "../support/agents/companion.js";
import { startRig } from "../support/agents/index.js";
import { foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { turns, writeSession } from "../support/sessions/index.js";
import {
  ask,
  assertAbsent,
  assertOnce,
  playTurn,
  RULE,
  stageTurn,
  wholeOf,
  writeInstructions,
} from "../support/sessions/real.js";

/** With this model Codex keeps its system prompt and tools in the history, and runs commands from JavaScript. */
async function startCodexWithScripts() {
  const rig = await startRig("codex", { model: "gpt-6.3-astra" });
  const direct = rig.agent.readCall.bind(rig.agent);
  rig.agent.readCall = (path) => ({
    name: "exec",
    args: `text((await tools.exec_command(${JSON.stringify(direct(path).args)})).output);`,
  });
  return rig;
}

const RIGS = {
  ...Object.fromEntries(
    ["claude-code", "pi", "codex", "gemini-cli", "qwen-code"].map((id) => [id, () => startRig(id)]),
  ),
  "codex and its default model": startCodexWithScripts,
};

/** Codex's context items and request settings. The other agents make theirs afresh at each start. */
function setupOf({ tools, protocol, messages, body }) {
  if (protocol !== "responses") return { tools };
  const system = messages.filter(({ role }) => role === "system").map(({ text }) => text);
  const storedTools = body.input.filter(({ type }) => type === "additional_tools").map((item) => item.tools);
  return { tools, system, storedTools, model: body.model, reasoning: body.reasoning };
}

for (const [name, start] of Object.entries(RIGS)) {
  describe(`folding with ${name}`, () => {
    let played;
    let rig;
    beforeEach(async () => {
      rig = await start();
      writeInstructions(rig);
      played = [await playTurn(rig, 1, { calls: 2 }), await playTurn(rig, 2, { steps: 1, calls: 2 })];
    });
    afterEach(() => rig.stop());

    /** Runs a command that writes, then the next turn. Gives the command's JSON and that turn's first request. */
    async function writeAndResume(command, outcome, turnOptions) {
      const file = rig.agent.sessionFile();
      const bytes = readFileSync(file);
      const result = await ask(rig, ...command);
      assert.equal(result.outcome, outcome, `${result.reason} ${JSON.stringify(result.findings)}`);
      assert.ok(readFileSync(file).subarray(0, bytes.length).equals(bytes), "earlier bytes have changed");

      played.push(await playTurn(rig, played.length + 1, turnOptions));
      const { request, prompt } = played.at(-1);
      assertPaired(request);
      assertOnce(request, [RULE, prompt]);
      assert.deepEqual(setupOf(request), setupOf(played[0].request));
      assert.deepEqual(rig.mock.summaries, [], "the agent compacted by itself");
      return { ...result, request };
    }
    const fold = (args, turnOptions) => writeAndResume(["compact", "--commit", ...args], "committed", turnOptions);

    async function findSession() {
      const { json } = await foldcheck(rig.scratch, "sessions", "--json");
      assert.deepEqual(
        json.map(({ file, agent }) => [file, agent]),
        [[rig.agent.sessionFile(), rig.agent.id]],
      );
      const { recordedTokens, live } = await ask(rig, "status");
      assert.equal(recordedTokens, Math.ceil(JSON.stringify(rig.mock.lastTurn.body).length / 4));
      assert.notEqual(live, true);
    }

    async function foldAllButLastTurn() {
      const { request, summary } = await fold(["--keep-turns", 1], { steps: 3 });
      assertOnce(request, [summary, ...wholeOf(played[1])]);
      assertAbsent(request, played[0].outputs);
    }

    async function foldInsideTurnAfterTornLine() {
      appendFileSync(rig.agent.sessionFile(), '{"type":"mess');
      const { request, summary } = await fold(["--keep-tokens", 3500]);
      const [first, second, third] = played[2].outputs;
      assertOnce(request, [summary, "<previous-context-summary>", third, played[2].answer]);
      assertAbsent(request, [...played[1].outputs, first, second]);
    }

    async function foldEverythingWithOddLineEnds() {
      const file = rig.agent.sessionFile();
      writeFileSync(file, readFileSync(file, "utf8").trimEnd().replaceAll("\n", "\r\n\r\n"));
      const { request, summary } = await fold(["--keep-turns", 0], { steps: 0 });
      assertOnce(request, [summary, "<previous-context-summary>"]);
      assertAbsent(
        request,
        played.flatMap(({ outputs }) => outputs),
      );
    }

    async function auditAndRecall() {
      const rows = await ask(rig, "audit");
      assert.deepEqual(
        rows.map(({ by, verdict }) => `${by} ${verdict}`),
        Array(3).fill("foldcheck pass"),
      );
      const [best] = await ask(rig, "recall", played[0].outputs[0]);
      assert.equal(best.role, "tool");
      assert.ok(best.text.includes(played[0].outputs[0]));
    }

    async function undoAll() {
      for (const _ of [3, 2]) assert.equal((await ask(rig, "undo")).outcome, "undone");
      const { request } = await writeAndResume(["undo"], "undone", { steps: 0 });
      const expected = wholeOf(...played.slice(0, -1));
      assertOnce(request, expected);
      assertAbsent(request, ["<previous-context-summary>"]);
      const places = played.map(({ prompt }) => request.text.indexOf(prompt));
      assert.deepEqual(
        places,
        places.toSorted((a, b) => a - b),
      );
      assert.equal((await ask(rig, "undo")).outcome, "nothing-to-do");
    }

    it("finds the session, resumes three folds in a row, and has every turn after their undos", async () => {
      await findSession();
      await foldAllButLastTurn();
      await foldInsideTurnAfterTornLine();
      await foldEverythingWithOddLineEnds();
      await auditAndRecall();
      await undoAll();
    });

    // The others' folds are one record, which a tear leaves as a broken line.
    if (/^(claude-code|codex)/.test(name)) {
      it("has the whole history once a fold that was torn after its first record is undone", async () => {
        const file = rig.agent.sessionFile();
        const { size } = statSync(file);
        assert.equal((await ask(rig, "compact", "--commit", "--keep-turns", 1)).outcome, "committed");
        truncateSync(file, readFileSync(file).indexOf("\n", size) + 30);
        assert.match((await foldcheck(rig.scratch, "status", file)).stderr, /half written/);
        const { request } = await writeAndResume(["undo"], "undone", { steps: 0 });
        assertOnce(request, wholeOf(...played.slice(0, -1)));
        assertAbsent(request, ["<previous-context-summary>"]);
      });
    }
  });
}

describe("a Codex thread that spans files", () => {
  const rig = rigForEach("codex", { withCompanion: false });

  it("is folded and undone in the fork's file alone", async () => {
    writeInstructions(rig);
    const played = [await playTurn(rig, 1, { calls: 2 })];
    const parent = rig.agent.sessionFile();
    played.push(stageTurn(rig, 2, { steps: 1 }));
    const fork = ["exec", "fork", "--json", "--skip-git-repo-check", rig.agent.sessionId, played[1].prompt];
    rig.agent.sessionId = rig.agent.sessionIdIn((await rig.agent.exec(fork)).stdout);
    assert.match(readFileSync(rig.agent.sessionFile(), "utf8"), /"history_base"/);
    const bytes = readFileSync(parent);

    const { summary } = await ask(rig, "compact", "--commit", "--keep-turns", 1);
    played.push(await playTurn(rig, 3, { steps: 0 }));
    assertOnce(played[2].request, [RULE, summary, ...wholeOf(played[1])]);
    assertAbsent(played[2].request, played[0].outputs);

    assert.equal((await ask(rig, "undo")).outcome, "undone");
    const { request } = await playTurn(rig, 4, { steps: 0 });
    assertPaired(request);
    assertOnce(request, [RULE, ...wholeOf(...played)]);
    assert.deepEqual(readFileSync(parent), bytes);
  });
});

describe("a Gemini CLI session in its older format", () => {
  const rig = rigForEach("gemini-cli", { withCompanion: false });

  it("can be folded once Gemini CLI has resumed it", async () => {
    await playTurn(rig, 1, { steps: 0 });
    const file = rig.agent.sessionFile();
    const header = JSON.parse(readFileSync(file, "utf8").split("\n", 1)[0]);
    const older = writeSession("gemini-cli", rig.scratch, turns(3), { file });
    const messages = [...new Map(older.records().flatMap((each) => (each.id ? [[each.id, each]] : []))).values()];
    rmSync(file);
    rig.scratch.write(file.slice(0, -1), { ...header, messages });

    const second = await playTurn(rig, 4, { steps: 0 });
    const { outcome, summary } = await ask(rig, "compact", "--commit", "--keep-turns", 1);
    assert.equal(outcome, "committed");
    assert.ok(summary.includes(turns(1)[0].prompt));
    const { request } = await playTurn(rig, 5, { steps: 0 });
    assertPaired(request);
    assertOnce(request, [summary, ...wholeOf(second)]);
  });
});
