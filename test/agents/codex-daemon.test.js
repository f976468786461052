// Codex's terminal UI takes folds and undos as it runs, through the daemon of its scratch HOME.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { startRig } from "../support/agents/index.js";
import { CLI, foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { ask, assertAbsent, assertOnce, playTurn, stageTurn, wholeOf } from "../support/sessions/real.js";
import { until } from "../support/until.js";

const KILLER = fileURLToPath(new URL("../support/killer.cjs", import.meta.url));
const COMMIT = ["--commit", "--keep-turns", "1"];

describe("Codex in its terminal UI", () => {
  let rig;
  let ui;
  let file;
  let played;
  beforeEach(async () => {
    ui = undefined;
    rig = await startRig("codex");
    played = [await playTurn(rig, 1, { steps: 3, calls: 2 }), await playTurn(rig, 2, { steps: 1 })];
    file = rig.agent.sessionFile();
    ui = await rig.agent.openOnDaemon();
  });
  afterEach(function () {
    if (this.currentTest.state === "failed") console.error(ui?.screen.slice(-3000));
    return rig.stop();
  });

  const countEnded = () => readFileSync(file, "utf8").split('"task_complete"').length;
  const apply = async () => (await foldcheck(rig.scratch, "apply", "--json")).json.map(({ outcome }) => outcome);

  /** Types a prompt. `ended` resolves, to the turn's first request, once the turn is over. */
  async function begin(prompt) {
    const [turns, ended] = [rig.mock.turns.length, countEnded()];
    await ui.type(prompt);
    const request = await until("the request", () => rig.mock.turns[turns]);
    assertPaired(request);
    return { ended: until("the turn's end", () => countEnded() > ended).then(() => request) };
  }

  async function nextRequest() {
    played.push(stageTurn(rig, played.length + 1, { steps: 0 }));
    return (await begin(played.at(-1).prompt)).ended;
  }

  async function assertFolded(summary) {
    const request = await nextRequest();
    assertOnce(request, [summary, played.at(-1).prompt]);
    assertAbsent(request, played[0].outputs);
    return request;
  }

  it("takes a fold and an undo with no key pressed, and then both again", async () => {
    const { tools } = await nextRequest();
    for (const round of [1, 2]) {
      const { outcome, summary, reason } = await ask(rig, "compact", ...COMMIT);
      assert.equal(outcome, "committed", `round ${round}: ${reason}`);
      assert.deepEqual((await assertFolded(summary)).tools, tools);

      assert.equal((await ask(rig, "undo")).outcome, "undone");
      const request = await nextRequest();
      assertOnce(request, wholeOf(...played.slice(0, -1)));
      assert.ok(!request.text.includes("previous-context-summary"));
      assert.doesNotMatch((await foldcheck(rig.scratch, "status", file)).stdout, /carried on without/);
    }
    assert.deepEqual(rig.mock.summaries, []);
  });

  it("finishes a turn in progress first, and keeps a background terminal until the person stops it", async () => {
    const { promise, resolve } = Promise.withResolvers();
    const background = {
      name: "exec_command",
      args: { cmd: "echo $$ > job.pid; exec sleep 600", login: false, yield_time_ms: 250 },
    };
    rig.mock.reply(() => promise, "The server runs.");
    const { ended } = await begin("Start the server.");
    const { stdout } = await foldcheck(rig.scratch, "compact", file, ...COMMIT);
    assert.match(stdout, /Queued\..*\nCodex is in the middle of a turn/);

    resolve({ toolCalls: [background] });
    await ended;
    assert.deepEqual(
      [await apply(), (await foldcheck(rig.scratch, "apply", "--closed", file)).status],
      [["queued"], 0],
    );
    assert.ok(!/turn_aborted|previous-context-summary/.test(readFileSync(file, "utf8")));
    process.kill(Number(readFileSync(`${rig.scratch.workspace}/job.pid`, "utf8")), 0);

    await ui.type("/stop");
    await until("the fold", async () => (await apply())[0] === "committed");
    assertOnce(await assertFolded("<previous-context-summary>"), ["Start the server.", "The server runs."]);
  });

  it("is not left archived when Foldcheck is killed halfway", async () => {
    const killed = await rig.scratch.run(process.execPath, ["-r", KILLER, CLI, "compact", file, ...COMMIT], {
      env: { KILL_AT: "1" },
    });
    assert.equal(killed.status, null);
    await until("the UI to say that it was archived", () => ui.screen.includes("archived"));
    await until("the thread to be back", () => existsSync(file));
    assertOnce(await nextRequest(), wholeOf(played[0], played[1]));
    await assertFolded((await ask(rig, "compact", ...COMMIT)).summary);
  });

  it("takes a fold at once after /quit, while the daemon still holds the thread", async () => {
    await ui.type("/quit");
    await ui.closed;
    assert.equal((await ask(rig, "status")).live, true);
    const { outcome, summary } = await ask(rig, "compact", ...COMMIT);
    assert.equal(outcome, "committed");
    assertOnce((await playTurn(rig, 3, { steps: 0 })).request, [summary]);
  });
});
