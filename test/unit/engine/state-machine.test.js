import assert from "node:assert/strict";
import { currentPhase } from "../../../src/engine/lifecycle/state.ts";
import { proposalUnderReview, transition } from "../../../src/engine/lifecycle/state-machine.ts";

const NO_EDITS = { kept: [], dropped: [], released: [], struck: [], unstruck: [] };
const GATE = { by: "gate" };
const PLAIN = {
  id: "plain",
  summary: "One.",
  edits: NO_EDITS,
  verdict: "pass",
  isRepair: false,
};
const EDITED = { ...PLAIN, id: "edited", summary: "One. Mine.", edits: { ...NO_EDITS, prose: "Mine." } };
const OTHER = { ...PLAIN, id: "other", summary: "One. Another.", edits: { ...NO_EDITS, prose: "Another." } };

const run = (...events) => events.reduce(transition, {});
const edit = (fold, at = 0) => ({ type: "edit", fold, at });
const foldJob = (fold) => ({ id: fold.id, file: "f", fold });
const UNDO = { id: "undo", file: "f", undoes: "edited" };
const queue = (job) => ({ type: "queue", job });
const deliver = (job) => ({ type: "deliver", job, compaction: job.undoes ?? job.fold.id });
const [write, queued] = [deliver, queue].map((event) => (fold) => event(foldJob(fold)));
const [cancel, discard] = [{ type: "cancel" }, { type: "discard" }];
const [confirm, lose] = ["confirmed", "lost"].map((as) => ({ type: "settle", as }));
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
    "a draft is written": [[edit(EDITED), write(EDITED)], "written", "written"],
    "a fold is confirmed": [[write(EDITED), confirm], "idle", "confirmed"],
    "a fold is lost": [[write(EDITED), lose], "lost", "lost", "edited"],
    "a lost fold is applied again": [[write(EDITED), lose, write(EDITED)], "written", "written"],
    "a draft is queued": [[edit(EDITED), queued(EDITED)], "queued"],
    "a queued fold is cancelled": [[queued(EDITED), cancel], "draft", "cancelled", "edited"],
    "a queued fold goes stale": [[queued(EDITED), refuse], "stale", "stale", "edited"],
    "a stale fold is edited": [[queued(EDITED), refuse, edit(OTHER)], "draft", undefined, "other"],
    "a fold from elsewhere leaves the draft": [[edit(EDITED), write(PLAIN)], "draft", "written", "edited"],
    "a replaced job's edits come back": [
      [queued(EDITED), queued(PLAIN), write(PLAIN)],
      ...["draft", "written", "edited"],
    ],
    "an undo is queued": [[queue(UNDO)], "undo-queued"],
    "a queued undo is cancelled": [[queue(UNDO), cancel], "idle", "undo-cancelled"],
    "a queued undo is refused": [[queue(UNDO), refuse], "idle", "undo-refused"],
    "an undo gives the fold's edits back": [[write(EDITED), confirm, deliver(UNDO)], "draft", "undone", "edited"],
    "an undo is lost": [[deliver(UNDO), lose], "undo-lost", "undo-lost"],
    "an undo follows a fold that was sent": [[deliver({ ...foldJob(PLAIN), isUndoNext: true })], "undo-queued"],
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
    const waiting = (verdict) => ({ ...awaited, handoff: { ...awaited.handoff, fold: { ...PLAIN, verdict } } });
    const accepts = (verdict) =>
      approvals.map((approval) => !!run(waiting(verdict), { ...answer(0), approval }).handoff.answer);
    assert.deepEqual(["pass", "lossy", "fail"].map(accepts), [
      [true, true, true, true],
      [false, false, true, true],
      [false, false, false, true],
    ]);
  });

  it("gives back the same state for an event that it does not allow", () => {
    const state = run(edit(EDITED));
    for (const event of [cancel, confirm, lose, refuse, answer(0), ended("aborted")]) {
      assert.equal(transition(state, event), state, event.type);
    }
  });

  it("joins the edits of two proposals that meet", () => {
    const { id, edits } = proposalUnderReview(run(edit(OTHER), queued(EDITED), cancel));
    assert.deepEqual([id, edits.prose.split(/\n+/)], ["edited", ["Mine.", "Another."]]);
  });
});
