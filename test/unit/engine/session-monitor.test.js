// The monitor, with the real watchers and engine, and the worker's tasks run in this thread.
import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { mock } from "node:test";
import { claudeCode } from "../../../src/agents/claude-code/index.ts";
import { catchUp, commit, drain, drainAll, undo } from "../../../src/engine/deliver.ts";
import { identifyProcess } from "../../../src/files/processes.ts";
import { SessionMonitor } from "../../../src/server/session-monitor.ts";
import { turn, writeSession } from "../../support/sessions/index.js";
import { until } from "../../support/until.js";
import { useScratch } from "../agents/helpers.js";
import { accepted, assertOutcome, bypass, holdOpen, KEEP_ONE, SCRIPT, storePart, summariesIn } from "./helpers.js";

describe("the session monitor", () => {
  const place = useScratch();
  let built;
  let monitor;
  let notices;
  let tasks;
  let phase;
  beforeEach(() => {
    built = writeSession("claude-code", place, SCRIPT);
    [notices, tasks] = [[], []];
  });
  afterEach(() => {
    monitor.stop();
    delete claudeCode.route;
    mock.restoreAll();
  });

  function start() {
    function notify(method, { info, type, outcome }) {
      if (method === "session") phase = info?.phase;
      if (method === "notice") notices.push(outcome?.type ?? type);
    }
    const work = { catchUp, drain, drainAll: () => drainAll(assert.ifError), audit: async () => {} };
    const worker = { tell() {}, run: (name, ...args) => tasks.push(name) && work[name](...args) };
    monitor = new SessionMonitor(
      { config: { workspaces: [place.workspace], settings: KEEP_ONE }, notify, log() {} },
      worker,
    );
    return monitor.start();
  }
  const told = (type) => until(`the notice "${type}"`, () => notices.includes(type));

  it("applies a queued fold when its agent closes, and then tells of the agent's reply", async () => {
    const close = holdOpen(place, built);
    await start();
    assertOutcome(await commit(await accepted(built)), "queued");
    await until("the phase", () => phase === "queued");
    assert.deepEqual(tasks, []);
    await close();
    await told("written");
    built.append([turn(5)]);
    await told("confirmed");
    assert.deepEqual(notices, ["written", "confirmed"]);
  });

  it("applies it once the agent's route opens, though the route moves the file away meanwhile", async () => {
    holdOpen(place, built);
    let access = { type: "busy", reason: "It is in a turn." };
    claudeCode.route = {
      access: async () => access,
      async borrow({ file }, write) {
        renameSync(file, `${place.home}/away`);
        await until("the session to be missed", () => !phase);
        await write(`${place.home}/away`);
        renameSync(`${place.home}/away`, file);
        return true;
      },
    };
    await start();
    assertOutcome(await commit(await accepted(built), undefined, { waitMs: 0 }), "queued");
    await until("the phase", () => phase === "queued");
    access = { type: "open" };
    await told("written");
    assert.equal((await summariesIn(built)).length, 1);
  });

  it("applies at its start what was queued before", async () => {
    const close = holdOpen(place, built);
    await commit(await accepted(built));
    await close();
    await start();
    await until("the fold", () => phase === "written");
  });

  it("tells of a bypassed undo, but not of what happened before it started", async () => {
    await commit(await accepted(built));
    const goOn = bypass(built.append([turn(5)]));
    await undo(built.file);
    await start();
    goOn();
    await told("undo-lost");
    assert.deepEqual([notices, phase], [["undo-lost"], "undo-lost"]);
  });

  it("opens a review that is meant for this window, and ends it when the agent dies", async () => {
    const agent = place.scratch.spawn(process.execPath, ["-e", "setTimeout(() => {}, 600_000)"], { stdio: "ignore" });
    await start();
    const [fold, waiter] = [await accepted(built), await identifyProcess(agent.pid)];
    await storePart(built.file, "handoff", { fold, waiter, reviewer: process.pid, deadline: 2 ** 52 });
    await told("review");
    agent.kill();
    await told("aborted");
  });
});
