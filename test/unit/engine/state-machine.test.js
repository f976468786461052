import assert from "node:assert/strict";
import { currentPhase } from "../../../src/engine/lifecycle/state.ts";
import { proposalUnderReview, transition } from "../../../src/engine/lifecycle/state-machine.ts";

const GATE = { by: "gate" };
const PLAIN = { id: "plain", summary: "One.", generated: "One.", verdict: "pass", isRepair: false };
const EDITED = { ...PLAIN, id: "edited", summary: "One. Mine." };
const OTHER = { ...PLAIN, id: "other", summary: "One. Another." };

const run = (...events) => events.reduce(transition, {});
const edit = (fold, at = 0) => ({ type: "edit", fold, at });
const accept = (fold, approval = GATE) => ({ type: "accept", job: { file: "f", fold }, approval });
const acceptUndo = { type: "accept", job: { file: "f", undoes: "edited" }, approval: GATE };
const [queue, write, cancel, confirm, lose, discard] = ["queue", "write", "cancel", "confirm", "lose", "discard"].map(
  (type) => ({ type }),
);
const refuse = { type: "refuse", reason: "It changed." };
const awaited = { type: "await", handoff: { fold: PLAIN, deadline: 5000, seconds: 5 } };
const answer = (at) => ({ type: "answer", text: EDITED.summary, approval: GATE, at });
const ended = (how) => ({ type: "review-ended", how });
const generate = { type: "generate", fold: PLAIN, generator: { pid: 1 } };

describe("a proposal's life", () => {
  // The events, then the phase, the outcome and the proposal that the person can work on.
  const PATHS = {
    "a proposal that holds no work is not stored": [[edit(PLAIN)], "idle"],
    "an edit makes a draft": [[edit(EDITED)], "draft", undefined, "edited"],
    "a model writes": [[generate], "generating", undefined, "plain"],
    "a model that gave nothing leaves nothing": [[generate, { type: "generation-ended" }], "idle"],
    "a draft is discarded": [[edit(EDITED), discard], "idle"],
    "a draft is written": [[edit(EDITED), accept(EDITED), write], "written", "written"],
    "a fold is confirmed": [[accept(EDITED), write, confirm], "idle", "confirmed"],
    "a fold is lost": [[accept(EDITED), write, lose], "lost", "lost", "edited"],
    "a lost fold is applied again": [[accept(EDITED), write, lose, accept(EDITED), write], "written", "written"],
    "a refused draft stays": [[edit(EDITED), accept(EDITED), refuse], "draft", undefined, "edited"],
    "a draft is queued": [[edit(EDITED), accept(EDITED), queue], "queued"],
    "a queued fold is cancelled": [[accept(EDITED), queue, cancel], "draft", "cancelled", "edited"],
    "a queued fold goes stale": [[accept(EDITED), queue, refuse], "stale", "stale", "edited"],
    "a stale fold is edited": [[accept(EDITED), queue, refuse, edit(OTHER)], "draft", undefined, "other"],
    "a fold from elsewhere leaves the draft": [[edit(EDITED), accept(PLAIN), write], "draft", "written", "edited"],
    "a replaced job's edits come back": [
      [accept(EDITED), queue, accept(PLAIN), queue, write],
      ...["draft", "written", "edited"],
    ],
    "an undo is queued": [[acceptUndo, queue], "undo-queued"],
    "a queued undo is cancelled": [[acceptUndo, queue, cancel], "idle", "undo-cancelled"],
    "a queued undo is refused": [[acceptUndo, queue, refuse], "idle", "undo-refused"],
    "an undo ends the wait for a reply": [[accept(EDITED), write, acceptUndo, write], "idle", "undone"],
    "an agent waits": [[awaited], "awaited", undefined, "plain"],
    "an agent is answered": [[awaited, edit(EDITED), answer(1), ended("answered")], "idle", "answered"],
    "a late answer is not taken": [[awaited, answer(5000)], "awaited", undefined, "plain"],
    "an edit restarts the clock": [[awaited, edit(EDITED, 4000), answer(8000)], "answered"],
    "time runs out": [[awaited, ended("timed-out")], "idle", "timed-out"],
    "time runs out after an edit": [[awaited, edit(EDITED), ended("timed-out")], "draft", "timed-out", "edited"],
    "the agent dies once answered": [
      [awaited, edit(EDITED), answer(1), ended("aborted")],
      "draft",
      "aborted",
      "edited",
    ],
    "a notice of standing aside outlasts a draft": [
      [{ type: "stand-aside", reason: "" }, edit(EDITED), discard],
      ...["idle", "unchecked"],
    ],
  };
  for (const [name, [events, phase, outcome, proposal]] of Object.entries(PATHS)) {
    it(name, () => {
      const state = run(...events);
      assert.deepEqual(
        [currentPhase(state), state.outcome?.type, proposalUnderReview(state)?.id],
        [phase, outcome, proposal],
      );
    });
  }

  it("accepts a verdict only with an approval that covers it", () => {
    const approvals = [GATE, ...["pass", "lossy", "fail"].map((verdict) => ({ by: "person", verdict }))];
    const accepts = (verdict) => approvals.map((approval) => !!run(accept({ ...PLAIN, verdict }, approval)).accepted);
    assert.deepEqual(["pass", "lossy", "fail"].map(accepts), [
      [true, true, true, true],
      [false, false, true, true],
      [false, false, false, true],
    ]);
  });

  it("gives back the same state for an event that it does not allow", () => {
    const state = run(edit(EDITED));
    for (const event of [queue, write, cancel, confirm, lose, refuse, answer(0), ended("aborted")]) {
      assert.equal(transition(state, event), state, event.type);
    }
  });

  it("joins the edits of two proposals that meet", () => {
    const { id, unappliedEdits } = proposalUnderReview(run(edit(OTHER), accept(EDITED), queue, cancel));
    assert.deepEqual([id, unappliedEdits.map(({ text }) => text)], ["edited", ["Another."]]);
  });
});
