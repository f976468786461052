// The real Cline CLI resumes our side files, and the mock shows what its model would get.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openSession } from "../../src/agents/open.ts";
import { readSteps } from "../../src/core/activity/steps.ts";
import { auditOf, rigForEach } from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { ask, assertAbsent, assertOnce, playTurn, wholeOf } from "../support/sessions/real.js";

describe("Cline", () => {
  const rig = rigForEach("cline", { withCompanion: false });

  it("shows its own figure, resumes a fold, and has every turn after the undo", async () => {
    const played = [await playTurn(rig, 1, { calls: 2 }), await playTurn(rig, 2, { steps: 0 })];
    const file = rig.agent.sessionFile();
    const { json } = await foldcheck(rig.scratch, "sessions", "--json");
    assert.deepEqual(
      json.map((session) => [session.file, session.agent]),
      [[file, "cline"]],
    );
    const transcript = readFileSync(file, "utf8");
    const { recordedTokens } = await ask(rig, "status");
    assert.equal(recordedTokens, JSON.parse(transcript).messages.at(-1).metrics.inputTokens);
    assert.equal(recordedTokens, Math.ceil(JSON.stringify(rig.mock.lastTurn.body).length / 4));

    const { outcome, summary } = await ask(rig, "compact", "--commit", "--keep-turns", 1);
    assert.equal(outcome, "committed");
    assert.equal(readFileSync(file, "utf8"), transcript);
    played.push(await playTurn(rig, 3, { steps: 0 }));
    assertPaired(played[2].request);
    assertOnce(played[2].request, [summary, played[1].answer]);
    assertAbsent(played[2].request, played[0].outputs);
    assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);

    assert.equal((await ask(rig, "undo")).outcome, "undone");
    const { request } = await playTurn(rig, 4, { steps: 0 });
    assertPaired(request);
    assertOnce(request, wholeOf(...played));
    assertAbsent(request, ["<previous-context-summary>"]);
  });

  it("has its one-word summary failed, and undone after a fold on top of it", async () => {
    const played = [await playTurn(rig, 1, { calls: 2 })];
    await rig.agent.compact("ok");
    assertAbsent(rig.mock.lastTurn, wholeOf(played[0]));
    assert.deepEqual(await auditOf(rig), ["agent fail"]);

    assert.equal((await ask(rig, "compact", "--commit", "--force", "--keep-turns", 0)).outcome, "committed");
    assert.equal((await ask(rig, "undo")).outcome, "undone");
    played.push(await playTurn(rig, 2, { steps: 0 }));
    assertOnce(played[1].request, ["Context summary:"]);
    assertAbsent(played[1].request, ["<previous-context-summary>", ...wholeOf(played[0])]);

    assert.equal((await ask(rig, "undo")).outcome, "undone");
    const { request } = await playTurn(rig, 3, { steps: 0 });
    assertPaired(request);
    assertOnce(request, wholeOf(...played));
    assertAbsent(request, ["Context summary:"]);
    assert.equal(rig.mock.summaries.length, 1, "the agent compacted again");
  });

  it("gets the pin and the record back after each of its own compactions, also on top of a fold", async () => {
    const { scratch, mock, agent } = rig;
    const pin = "Never touch the migrations folder.";
    assert.equal((await foldcheck(scratch, "companion", "install", "cline")).status, 0);
    const first = await playTurn(rig, 1, { calls: 2 });
    await ask(rig, "pin", pin);
    assert.equal((await ask(rig, "status")).protection, "restored-after");
    assert.equal((await ask(rig, "compact", "--commit", "--force", "--keep-turns", 0)).outcome, "committed");
    await playTurn(rig, 2, { steps: 0 });
    for (const number of [1, 2]) {
      await agent.compact("ok");
      const { request } = await playTurn(rig, number + 2, { steps: 1 });
      const next = mock.requests[mock.requests.findLastIndex(({ isSummary }) => isSummary) + 1];
      for (const { text } of [next, request, mock.lastTurn]) {
        const [record = "", ...others] =
          text.match(new RegExp(`for compaction ${number} .*?</foldcheck-record>`, "gs")) ?? [];
        assert.deepEqual([record.includes(pin), record.includes(first.prompt), others], [true, true, []]);
      }
    }
    assert.deepEqual(await auditOf(rig), ["foldcheck pass", "agent fail", "agent fail"]);
    assert.ok(!(await ask(rig, "show")).some(({ typed }) => typed?.includes(pin)), "the record is not the person's");
  });

  it("tells how each command and edit ended, and which it refused", async () => {
    const { scratch, mock, agent } = rig;
    const path = join(scratch.workspace, "till.js");
    const run = (...commands) => ({ name: "run_commands", args: { commands } });
    const edit = (args) => ({ name: "editor", args: { path, new_text: "let total = 0;", ...args } });
    async function endings(...args) {
      await agent.exec(["--act", "--model", "mock-model", "--auto-approve", ...args]);
      agent.sessionId = agent.sessionIdIn();
      const steps = readSteps((await openSession(agent.sessionFile())).session.history);
      return steps.map(({ action, result }) => [
        action.command ?? action.changes[0].kind,
        result.status,
        result.exitCode,
      ]);
    }
    mock.reply({ toolCalls: [run("exit 3", "echo fine"), edit()] }, { toolCalls: [edit({ old_text: "absent" })] });
    assert.deepEqual(await endings("true", "Try it."), [
      ["exit 3", "failed", 3],
      ["echo fine", "succeeded", 0],
      ["created", "succeeded", undefined],
      ["edited", "failed", undefined],
    ]);
    mock.reply({ toolCalls: [run("ls", "pwd")] });
    assert.deepEqual(await endings("false", "Try it."), [
      ["ls", "refused", undefined],
      ["pwd", "refused", undefined],
    ]);
  });
});
