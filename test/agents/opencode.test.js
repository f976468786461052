// Reading a database that the real OpenCode wrote. Folding it is in plugins.test.js.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { openSession } from "../../src/agents/open.ts";
import { startRig } from "../support/agents/index.js";
import { OpenCode2 } from "../support/agents/opencode.js";
import { foldcheck } from "../support/cli.js";
import { turns, writeSession } from "../support/sessions/index.js";
import { ask, playTurn } from "../support/sessions/real.js";

describe("a database that OpenCode wrote", () => {
  let rig;
  let first;
  beforeEach(async () => {
    rig = await startRig("opencode");
    first = await playTurn(rig, 1, { calls: 2 });
    await playTurn(rig, 2, { steps: 1 });
  });
  afterEach(() => rig.stop());

  it("lists the session, and gives its gauge with the configured window", async () => {
    const { json } = await foldcheck(rig.scratch, "sessions", "--json");
    const address = `${rig.agent.sessionFile()}#${rig.agent.sessionId}`;
    assert.deepEqual(
      json.map(({ file, agent }) => [file, agent]),
      [[address, "opencode"]],
    );
    const { recordedTokens, window, compactsAt, model } = (await foldcheck(rig.scratch, "status", address, "--json"))
      .json;
    assert.equal(recordedTokens, Math.ceil(JSON.stringify(rig.mock.lastTurn.body).length / 4));
    assert.deepEqual([window, compactsAt, model], [100_000, 92_000, "m"]);
  });

  it("previews a fold, but says that it cannot be committed without the plug-in", async () => {
    const bytes = readFileSync(rig.agent.sessionFile());
    const preview = await ask(rig, "compact", "--keep-turns", 1);
    assert.deepEqual([preview.outcome, preview.verdict], ["proposed", "pass"]);
    assert.ok(preview.summary.includes(first.prompt));
    const { outcome, reason } = await ask(rig, "compact", "--keep-turns", 1, "--commit");
    assert.equal(outcome, "kept");
    assert.match(reason, /only through Foldcheck's plug-in/);
    assert.ok(readFileSync(rig.agent.sessionFile()).equals(bytes));
  });

  it("fails its empty summary, and recalls what that dropped", async () => {
    await rig.agent.compact("");
    assert.deepEqual(
      (await ask(rig, "audit")).map(({ by, verdict }) => `${by} ${verdict}`),
      ["agent fail"],
    );
    const [best] = await ask(rig, "recall", first.outputs[0]);
    assert.ok(best.text.includes(first.outputs[0]));
    assert.equal(
      (await ask(rig, "status")).recordedTokens,
      Math.ceil(JSON.stringify(rig.mock.lastTurn.body).length / 4),
    );
  });

  it("names the column that a changed schema lacks, and still lists another agent's session", async () => {
    const { file } = writeSession("pi", rig.scratch, turns(1));
    const database = new DatabaseSync(rig.agent.sessionFile());
    database.exec("ALTER TABLE part RENAME COLUMN data TO body");
    database.close();
    const { json, stderr } = await foldcheck(rig.scratch, "sessions", "--json");
    assert.deepEqual(
      json.map((each) => each.file),
      [file],
    );
    assert.match(stderr, /not an OpenCode database that Foldcheck knows: it has no part\.data/);
  });
});

describe("a database that OpenCode 2 wrote", () => {
  let rig;
  beforeEach(async () => {
    rig = await startRig("opencode");
  });
  afterEach(() => rig.stop());

  const upgrade = (sessionId) =>
    Object.assign(rig, { agent: Object.assign(new OpenCode2(rig.scratch, rig.mock), { sessionId }) });
  const listed = async () => (await foldcheck(rig.scratch, "sessions", "--json")).json.map(({ file }) => file);
  const address = () => `${rig.agent.sessionFile()}#${rig.agent.sessionId}`;
  const typedIn = (entries) => entries.flatMap((entry) => entry.typed ?? []);
  const lastPrompt = () => Math.ceil(JSON.stringify(rig.mock.lastTurn.body).length / 4);

  it("gives the gauge, a preview, the audit of its own summary, recall and its export", async () => {
    upgrade();
    const first = await playTurn(rig, 1, { calls: 2 });
    const second = await playTurn(rig, 2, { steps: 1 });
    assert.deepEqual(await listed(), [address()]);
    const { recordedTokens, window, compactsAt, model } = await ask(rig, "status");
    assert.deepEqual([recordedTokens, window, compactsAt, model], [lastPrompt(), 100_000, 84_000, "m"]);
    const preview = await ask(rig, "compact", "--keep-turns", 1);
    assert.deepEqual([preview.outcome, preview.verdict], ["proposed", "pass"]);
    for (const kept of [first.prompt, "part-1-1-1.js"]) assert.ok(preview.summary.includes(kept), kept);

    await rig.agent.compact("## Objective\n- ok", compactsAt + 100);
    assert.deepEqual(
      (await ask(rig, "audit")).map(({ by, verdict }) => `${by} ${verdict}`),
      ["agent fail"],
    );
    assert.equal((await ask(rig, "status")).recordedTokens, lastPrompt());
    const [best] = await ask(rig, "recall", first.outputs[0]);
    assert.ok(best.text.includes(first.outputs[0]));
    const shown = await ask(rig, "show");
    const { context } = (await openSession(address())).session;
    for (const prompt of [first.prompt, second.prompt, "Read notes.txt."]) {
      assert.equal(typedIn(context).includes(prompt), rig.mock.lastTurn.text.includes(prompt), prompt);
    }

    const { stdout } = await rig.agent.exec(["session", "export", "--standalone", rig.agent.sessionId]);
    const exported = rig.scratch.write("export.json", stdout);
    assert.deepEqual((await foldcheck(rig.scratch, "show", exported, "--json")).json, shown);
    assert.equal((await foldcheck(rig.scratch, "status", exported, "--json")).json.compactsAt, compactsAt);
  });

  it("lists a session of version 1 once after the upgrade, with the turns of both", async () => {
    const first = await playTurn(rig, 1, { steps: 1 });
    upgrade(rig.agent.sessionId);
    const second = await playTurn(rig, 2, { steps: 0 });
    assert.deepEqual(await listed(), [address()]);
    assert.deepEqual(typedIn(await ask(rig, "show")), [first.prompt, second.prompt]);
    assert.equal((await ask(rig, "status")).recordedTokens, lastPrompt());
  });
});
