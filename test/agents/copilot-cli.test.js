// The real Copilot CLI resumes what we write, and the mock shows what its model would get.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { create } from "../../src/agents/copilot-cli/create.ts";
import { openSession } from "../../src/agents/open.ts";
import { auditOf, rigForEach } from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { turns, writeSession } from "../support/sessions/index.js";
import { ask, assertAbsent, assertOnce, playTurn, RULE, wholeOf, writeInstructions } from "../support/sessions/real.js";

const SUMMARY_TAG = "<previous-context-summary>";

describe("Copilot CLI", () => {
  const rig = rigForEach("copilot-cli", { withCompanion: false });

  it("has our gauge, resumes a fold without a second list of prompts, and has every turn after the undo", async () => {
    const { scratch, mock, agent } = rig;
    writeInstructions(rig);
    scratch.write(".github/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies.\n---\nSort the imports.\n");
    mock.reply({ toolCalls: [{ name: "skill", args: { skill: "tidy" } }] });
    const played = [await playTurn(rig, 1, { calls: 2 }), await playTurn(rig, 2, { steps: 1, calls: 2 })];
    const original = mock.lastTurn;
    const { json } = await foldcheck(scratch, "sessions", "--json");
    assert.deepEqual(
      json.map(({ file, agent }) => [file, agent]),
      [[agent.sessionFile(), "copilot-cli"]],
    );
    const { recordedTokens, window, compactsAt, live } = await ask(rig, "status");
    const reported = Math.ceil(JSON.stringify(original.body).length / 4);
    assert.deepEqual([recordedTokens, window, compactsAt, live], [reported, 100_000, 80_000, false]);

    const { outcome, summary } = await ask(rig, "compact", "--commit", "--keep-turns", 1);
    assert.equal(outcome, "committed");
    played.push(await playTurn(rig, 3, { steps: 1 }));
    assertPaired(played[2].request);
    assertOnce(played[2].request, [RULE, summary, ...wholeOf(played[1])]);
    assert.ok(summary.includes(played[0].prompt));
    assertAbsent(played[2].request, wholeOf(played[0]));
    assertOnce(played[2].request, ["Sort the imports."]);
    assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);

    assert.equal((await ask(rig, "undo")).outcome, "undone");
    const { request } = await playTurn(rig, 4, { steps: 0 });
    assertPaired(request);
    assertOnce(request, wholeOf(...played));
    assert.deepEqual(request.messages.slice(1, original.messages.length), original.messages.slice(1));
    assert.deepEqual(mock.summaries, []);
  });

  it("has its one-word summary failed, and undone after a fold on top of it", async () => {
    const played = [await playTurn(rig, 1), await playTurn(rig, 2, { steps: 1 })];
    await rig.agent.compact("ok");
    played.push(await playTurn(rig, 3, { steps: 1 }));
    assertAbsent(played[2].request, [played[0].answer]);
    assertOnce(played[2].request, [played[0].prompt]);
    const [{ verdict, findings }] = await ask(rig, "audit");
    assert.equal(verdict, "fail");
    assert.ok(!JSON.stringify(findings).includes(played[0].prompt), "a prompt that it kept is reported as lost");

    assert.equal((await ask(rig, "compact", "--commit", "--force", "--keep-turns", 0)).outcome, "committed");
    assert.equal((await ask(rig, "undo")).outcome, "undone");
    played.push(await playTurn(rig, 4, { steps: 0 }));
    assert.equal(played[3].request.messages[1].text, played[2].request.messages[1].text);

    assert.equal((await ask(rig, "undo")).outcome, "undone");
    const { request } = await playTurn(rig, 5, { steps: 0 });
    assertPaired(request);
    assertOnce(request, wholeOf(...played));
    assert.equal(rig.mock.summaries.length, 1, "the agent compacted again");
  });

  it("sends again every prompt that we count as kept by its compaction", async () => {
    const script = turns(30, { steps: 0 }).map((turn) => ({ ...turn, prompt: turn.prompt.padEnd(1900, ".") }));
    const built = writeSession("copilot-cli", rig.scratch, script).compact("Thirty tasks.");
    const kept = (await openSession(built.file)).session.context.flatMap(({ typed }) => typed ?? []);
    rig.agent.sessionId = built.sessionId;
    const { requests } = await rig.agent.run("Go on.");
    assert.deepEqual(
      kept,
      script.map(({ prompt }) => prompt).filter((prompt) => requests[0].text.includes(prompt)),
    );
  });

  it("queues a fold while it runs, does not compact after it, and survives a torn one", async () => {
    const { mock, agent } = rig;
    const first = await playTurn(rig, 1, { calls: 2 });
    const running = await agent.open();
    mock.reply({ text: "Nearly full.", promptTokens: 90_000 });
    await running.prompt("How full is it?");
    assert.equal((await ask(rig, "status")).live, true);
    assert.equal((await ask(rig, "compact", "--commit", "--keep-turns", 1)).outcome, "queued");
    await running.close();

    const { size } = statSync(agent.sessionFile());
    assert.equal((await ask(rig, "compact", "--commit", "--keep-turns", 1)).outcome, "committed");
    const second = await playTurn(rig, 2, { steps: 1 });
    assertOnce(second.request, [SUMMARY_TAG]);
    assert.deepEqual(mock.summaries, []);

    truncateSync(agent.sessionFile(), readFileSync(agent.sessionFile()).indexOf("\n", size) + 30);
    assert.equal((await ask(rig, "undo")).outcome, "undone");
    assertOnce((await playTurn(rig, 3, { steps: 0 })).request, wholeOf(first));
  });

  it("lists and resumes a session that we made, with the person's own model", async () => {
    const { scratch, agent } = rig;
    const text = `${SUMMARY_TAG}\nThe basket rounds each line.\n</previous-context-summary>`;
    const start = { id: randomUUID(), cwd: scratch.workspace, title: 'Totals: "basket"', text };
    const saved = process.env.COPILOT_HOME;
    process.env.COPILOT_HOME = join(scratch.home, ".copilot");
    const { file, records, beside } = create({ ...start, timestamp: new Date().toISOString() });
    if (saved === undefined) delete process.env.COPILOT_HOME;
    else process.env.COPILOT_HOME = saved;
    scratch.write(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    for (const [path, content] of Object.entries(beside)) scratch.write(path, content);

    agent.sessionId = start.id;
    const running = await agent.open();
    const { sessions } = await running.call("session/list", {});
    await running.close();
    assert.deepEqual(
      sessions.map(({ sessionId, title, cwd }) => [sessionId, title, cwd]),
      [[start.id, start.title, start.cwd]],
    );
    const { request, prompt } = await playTurn(rig, 1, { steps: 0 });
    assertOnce(request, [text, prompt]);
    assert.equal(request.model, "mock-model");
    const { session } = await openSession(file);
    assert.deepEqual([session.title, session.context[0].isSummary], [start.title, true]);
  });

  it("gets the record back once after its own compaction, can read originals, and is left as it was", async () => {
    const { scratch, mock, agent } = rig;
    const pin = "Never touch the migrations folder.";
    const servers = scratch.write(join(scratch.home, ".copilot", "mcp-config.json"), '{ "mcpServers": {} }');
    const installed = await foldcheck(scratch, "companion", "install", "copilot-cli");
    assert.equal(installed.status, 0, installed.stderr);
    const first = await playTurn(rig, 1, { steps: 1 });
    await ask(rig, "pin", pin);
    assert.equal((await ask(rig, "status")).protection, "restored-after");

    await agent.compact("ok");
    mock.reply({ toolCalls: [{ name: "foldcheck-recall", args: { query: first.outputs[0] } }] });
    const { requests } = await agent.run("What did the first file say?");
    for (const request of requests) assertOnce(request, ["<foldcheck-record>", pin]);
    assert.ok(requests.at(-1).messages.at(-1).text.includes(first.outputs[0]));
    assert.ok(!(await ask(rig, "show")).some(({ typed }) => typed?.includes(pin)), "the record is not the person's");

    assert.equal((await foldcheck(scratch, "companion", "uninstall", "copilot-cli")).status, 0);
    assert.equal(readFileSync(servers, "utf8"), '{ "mcpServers": {} }');
    assert.ok(!existsSync(join(scratch.home, ".copilot", "hooks", "foldcheck.json")));
  });
});
