// What a companion and the front ends tell each other through $FOLDCHECK_HOME.
import assert from "node:assert/strict";
import { once } from "node:events";
import { openSession } from "../../../src/agents/open.ts";
import { announce, announcements, findCompanion } from "../../../src/engine/connect/presence.ts";
import { takeJob } from "../../../src/engine/deliver.ts";
import { decide } from "../../../src/engine/review/agent-compaction.ts";
import { reviewers } from "../../../src/engine/review/reviewers.ts";
import { readState, sendEvent } from "../../../src/engine/session-state.ts";
import { identifyProcess } from "../../../src/files/processes.ts";
import { writeSession } from "../../support/sessions/index.js";
import { until } from "../../support/until.js";
import { useScratch } from "../agents/helpers.js";
import { accepted, proposalFor, SCRIPT, storePart } from "../engine/helpers.js";

const answerReview = (file, text) =>
  sendEvent(file, { type: "answer", text, approval: { by: "gate" }, at: Date.now() });

describe("a companion's mailbox", () => {
  const place = useScratch();
  let built;
  let other;
  beforeEach(() => {
    built = writeSession("pi", place, SCRIPT);
    other = place.scratch.spawn(process.execPath, ["-e", "setTimeout(() => {}, 600_000)"], { stdio: "ignore" });
  });
  const endOther = () => other.kill() && once(other, "close");

  describe("an announcement", () => {
    it("goes stale with its process, and the next one clears it away", async () => {
      await announce(built.file, other.pid, 64_000);
      assert.equal((await findCompanion(built.file)).window, 64_000);
      await endOther();
      assert.equal(await findCompanion(built.file), undefined);
      await announce("another session", process.pid);
      assert.equal(await announcements.get(built.file), undefined);
    });

    if (process.platform === "linux") {
      it("is not revived by a later process with the same pid", async () => {
        await announcements.put(built.file, { file: built.file, pid: other.pid, start: "1" });
        assert.equal(await findCompanion(built.file), undefined);
      });
    }
  });

  describe("a job", () => {
    const take = () => takeJob(built.file, () => openSession(built.file), Promise.resolve.bind(Promise));
    beforeEach(async () => storePart(built.file, "pending", { file: built.file, fold: await accepted(built) }));

    it("stays queued until the session shows it", async () => {
      const { fold } = await take();
      assert.equal((await readState(built.file)).pending.fold.summary, fold.summary);
    });

    it("goes back to review if the agent has compacted meanwhile", async () => {
      built.compact("Four totals.");
      assert.equal(await take(), undefined);
      assert.match((await readState(built.file)).pending.returned, /has changed since/);
    });
  });

  describe("a review", () => {
    const openWindow = async (workspace = place.workspace) =>
      reviewers.put("window", { ...(await identifyProcess(other.pid)), workspaces: [workspace], seconds: 3600 });
    const asked = () => until("the review", async () => (await readState(built.file)).handoff);

    async function decision(options) {
      const attempt = await proposalFor(built, options);
      return decide({ plan: attempt.plan, attempt, isFull: false, signal: new AbortController().signal });
    }

    it("is not asked of a window on another folder", async () => {
      await openWindow(place.scratch.bin);
      assert.equal((await decision()).outcome, "fold");
    });

    it("is left to the gate when the window closes", async () => {
      await openWindow();
      const decided = decision({ prose: "ok" });
      await asked();
      await endOther();
      assert.match((await decided).notice, /The history is kept\. The summary failed/);
      assert.equal(await answerReview(built.file, "Too late."), false);
    });

    it("commits no empty summary, even when it is accepted", async () => {
      await openWindow();
      const decided = decision();
      await asked();
      assert.equal(await answerReview(built.file, "ok"), true);
      assert.equal((await decided).outcome, "keep");
    });

    it("takes no answer for an agent that has crashed", async () => {
      const waiter = await identifyProcess(other.pid);
      await storePart(built.file, "handoff", { fold: await accepted(built), reviewer: 1, waiter, deadline: 2 ** 52 });
      await endOther();
      assert.equal(await answerReview(built.file, "A summary."), false);
      assert.equal((await readState(built.file)).handoff, undefined);
    });
  });
});
