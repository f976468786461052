// An agent's own compaction waits for review, with the language server standing in for an open window.
import assert from "node:assert/strict";
import { auditOf, LONG_PROMPT, noticesOf, playLive, rigForEach, SOUND_PROSE } from "../support/agents/companion.js";
import { startServer } from "../support/server.js";
import { assertAbsent, assertOnce, wholeOf } from "../support/sessions/real.js";
import { until } from "../support/until.js";

const NOTE = "Refunds are rounded by the bank, so leave them as they are.";
const FOR_EVER = 3600;

async function openWindow({ scratch, agent }, reviewSeconds) {
  const window = { reviews: 0 };
  const notice = ({ type }) => type === "review" && window.reviews++;
  const { child, act } = await startServer(scratch, { reviewSeconds, listeners: { notice } });
  window.close = () => child.kill();
  window.act = (action) => act(agent.sessionFile(), action);
  return window;
}

const AGENTS = {
  pi: {
    compact(rig, live, summary) {
      rig.mock.replyToSummary(summary);
      rig.mock.reply({ text: "Done.", promptTokens: 90_000 });
      return live.prompt(LONG_PROMPT);
    },
    abort: (live) => live.call({ type: "abort" }),
  },
  "claude-code": {
    compact({ mock, agent, scratch }, live, summary) {
      mock.replyToSummary(`<summary>${summary}</summary>`);
      mock.reply({ toolCalls: [agent.readCall(scratch.write("note.txt", "A note.\n"))], promptTokens: 380_000 });
      return live.prompt("Read the note.");
    },
    abort: (live) => live.send({ type: "control_request", request_id: "stop", request: { subtype: "interrupt" } }),
  },
};

for (const [id, { compact, abort }] of Object.entries(AGENTS)) {
  describe(`the review of ${id}'s own compaction`, () => {
    const rig = rigForEach(id);
    let live;
    let first;
    let window;
    let turn;

    /** Leaves the agent waiting, in `turn`. */
    async function start(seconds = FOR_EVER) {
      [live, window] = await Promise.all([rig.agent.open(), openWindow(rig, seconds)]);
      first = await playLive(rig, live, 1, { steps: 3, calls: 2 });
      turn = compact(rig, live, SOUND_PROSE);
      if (seconds === FOR_EVER) await until("the review", () => window.reviews);
    }

    async function nextRequest() {
      await turn;
      rig.mock.defaults.summary = "";
      return (await playLive(rig, live, 2)).request;
    }

    it("commits the text that the person edited and accepted", async () => {
      await start();
      const { deadline } = await window.act({ type: "start" });
      assert.ok(deadline);
      const { revision, verdict, summary } = (await window.act({ type: "write", text: NOTE })).comparison;
      assert.equal(
        (await window.act({ type: "accept", revision, approval: { by: "person", verdict } })).done.outcome,
        "handed-over",
      );
      const request = await nextRequest();
      assertOnce(request, [summary, SOUND_PROSE, NOTE]);
      assertAbsent(request, first.outputs);
      assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);
    });

    it("keeps the history when the person discards it", async () => {
      await start();
      await window.act({ type: "discard" });
      assertOnce(await nextRequest(), wholeOf(first));
      assert.match(noticesOf(live), /You discarded the summary/);
      assert.equal(window.reviews, 1);
    });

    it("leaves it to the gate when time runs out", async () => {
      await start(1);
      assertAbsent(await nextRequest(), first.outputs);
      assert.match(noticesOf(live), /The summary passed/);
    });

    it("ends with the agent's abort, and the history is kept", async () => {
      await start();
      await window.act({ type: "start" });
      await abort(live);
      await turn;
      await until("the review to end", async () => !(await window.act({ type: "show" })).deadline);
      assert.deepEqual(await auditOf(rig), []);
      window.close();
      assertOnce(await nextRequest(), wholeOf(first));
    });
  });
}
