import assert from "node:assert/strict";
import { cancel, drain, undo } from "../../../src/engine/deliver.ts";
import { setPin } from "../../../src/engine/preferences/pins.ts";
import { decide } from "../../../src/engine/review/agent-compaction.ts";
import { readState } from "../../../src/engine/session-state.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { until } from "../../support/until.js";
import { read, useScratch } from "../agents/helpers.js";
import { assertOutcome, holdOpen, proposalFor, storePart, summariesIn } from "./helpers.js";
import {
  accept,
  add,
  deleteLines,
  moveCut,
  offerToReview,
  openReview,
  PROSE,
  phaseOf,
  SOUND_WRITER,
  verdictOf,
  writerOf,
} from "./review-helpers.js";

const RULE = "Quantities go in grams for this client.";
const NOTE = "Refunds are rounded by the bank.";
const INVENTION = "The agent rewrote src/payments/gateway.js to retry.";

describe("a review", () => {
  const place = useScratch();
  let built;
  let review;
  beforeEach(async () => {
    const script = turns(6, { calls: 2 });
    script[3].prompt = RULE;
    built = writeSession("claude-code", place, script);
    review = await openReview(built);
  });
  const holds = (text) => review.proposal.summary.includes(text);

  const CHANGES = {
    "the cut moves": () => moveCut(review, -1),
    "the cut moves to the start and back": async () => {
      await moveCut(review, 0);
      await moveCut(review, -1);
    },
    "it is regenerated": () => review.generate({ focus: "rounding" }),
    "a model writes new prose": () => review.generate({ writer: SOUND_WRITER }),
    "the window reloads": async () => {
      review = await openReview(built, "show");
    },
    "the agent compacts": async () => {
      built.compact(PROSE).append(turns(3, { from: 7 }));
      await review.refresh(true);
    },
    "it is queued and cancelled": async () => {
      holdOpen(place, built);
      assertOutcome(await accept(review), "queued");
      await cancel(built.file);
      review = await openReview(built, "show");
      assert.equal(review.state.outcome.type, "cancelled");
    },
    "it comes back stale": async () => {
      const close = holdOpen(place, built);
      await accept(review);
      built.compact(PROSE);
      await close();
      await drain(built.file);
      await review.refresh(false);
      assert.equal(phaseOf(review), "stale");
    },
    "it is lost": async () => {
      await accept(review);
      const step = { text: "Done.", calls: [], answered: [], promptTokens: built.recordedTokens + 50 };
      built.store([...built.prompt("Go on."), ...built.step(step)]);
      await review.refresh(true);
      assert.equal(phaseOf(review), "lost");
    },
  };
  for (const [when, change] of Object.entries(CHANGES)) {
    it(`keeps an addition and a deletion, and still flags a false claim, when ${when}`, async () => {
      await add(review, INVENTION);
      await deleteLines(review, RULE);
      await change();
      assert.deepEqual([holds(INVENTION), holds(RULE), holds("Added by the user")], [true, false, false]);
      assert.ok(review.proposal.judgement.findings.some(({ message }) => message.includes("gateway.js")));
    });
  }

  it("keeps a moved cut through a reload", async () => {
    await moveCut(review, 2);
    assert.equal((await openReview(built, "show")).proposal.plan.cut, review.proposal.plan.cut);
  });

  it("writes nothing that only the gate would have had to pass", async () => {
    await deleteLines(review, RULE);
    assertOutcome(await accept(review, { by: "gate" }), "kept", /lossy/);
    assert.deepEqual([await summariesIn(built), phaseOf(review)], [[], "draft"]);
  });

  it("gives the keystrokes of two windows to one draft", async () => {
    const second = await openReview(built);
    await add(review, NOTE);
    await add(second, INVENTION);
    await review.refresh(false);
    assert.deepEqual([holds(NOTE), holds(INVENTION)], [true, true]);
  });

  it("takes an edit that is made while a model writes, and no answer after Accept", async () => {
    const answers = [];
    const writer = writerOf(
      () => new Promise((resolve) => answers.push(() => resolve({ text: PROSE, cutOff: false }))),
    );
    const answered = async (meanwhile) => {
      const generating = review.generate({ writer });
      await until("the question", () => answers.length);
      assert.equal(phaseOf(review), "generating");
      await meanwhile();
      answers.pop()();
      return generating;
    };
    assert.equal(await answered(() => add(review, NOTE)), true);
    assert.deepEqual([holds(NOTE), holds(PROSE), phaseOf(review)], [true, true, "draft"]);
    assert.equal(await answered(() => accept(review)), false);
    assert.deepEqual([phaseOf(review), review.proposal], ["written", undefined]);
  });

  it("does not commit a pin that was withdrawn", async () => {
    const pin = { owner: built.file, text: NOTE };
    await setPin(pin, true);
    await review.refresh(true);
    assert.ok(holds(NOTE));
    await setPin(pin, false);
    assert.equal(await accept(review), undefined);
    assertOutcome(await accept(review), "committed");
    assert.ok(!(await summariesIn(built))[0].includes(NOTE));
  });

  it("shows its outcome after a reload, and proposes again after an undo", async () => {
    await accept(review);
    review = await openReview(built, "show");
    assert.deepEqual([review.state.outcome.type, review.proposal], ["written", undefined]);
    await undo(built.file);
    await review.compact();
    assert.equal(verdictOf(review), "pass");
  });

  it("forgets a repair that was closed, and turns an edited one into a compaction", async () => {
    built.compact(PROSE).append(turns(3, { from: 7 }));
    await (await openReview(built, "repair")).close();
    assert.equal((await openReview(built, "show")).proposal.plan.isRepair, false);

    review = await openReview(built, "repair");
    await add(review, NOTE);
    await review.close();
    review = await openReview(built);
    assert.deepEqual([review.proposal.plan.isRepair, holds(NOTE)], [false, true]);
  });

  it("carries what was added and deleted into the next fold", async () => {
    const { summary, plan } = review.proposal;
    const isOptional = (line) =>
      line.length > 30 && !plan.facts.some(({ mustKeep, text }) => mustKeep && line.includes(text));
    const footer = summary.split("\n").findLast(isOptional);
    await add(review, NOTE);
    await deleteLines(review, footer);
    await accept(review);
    built.append(turns(3, { from: 7, calls: 2 }));
    await review.compact();
    assert.deepEqual([holds(NOTE), holds(footer), verdictOf(review)], [true, false, "pass"]);
  });

  for (const format of ["claude-code", "chat"]) {
    it(`has the edits of ${format}'s undone fold when the person compacts again`, async () => {
      built = writeSession(format, place, turns(6, { calls: 2 }), { number: 2 });
      review = await openReview(built);
      await add(review, NOTE);
      await accept(review);
      built.append(turns(1, { from: 7 }));
      await review.refresh(true);
      await undo(built.file);
      await review.refresh(true);
      assert.deepEqual([review.state.outcome.type, review.proposal], ["undone", undefined]);
      await review.compact();
      assert.ok(holds(NOTE));
    });
  }

  describe("of an agent's own compaction", () => {
    async function awaitReview({ isFull = false } = {}) {
      await offerToReview(place);
      const abort = new AbortController();
      const attempt = await proposalFor(built, { prose: PROSE });
      const decided = decide({ plan: attempt.plan, attempt, isFull, signal: abort.signal });
      await until("the review", async () => (await readState(built.file)).handoff);
      await review.refresh(false);
      const runOut = async () =>
        storePart(built.file, "handoff", { ...(await readState(built.file)).handoff, deadline: Date.now() });
      return { decided, abort, runOut };
    }

    it("keeps the history and the edited text when time runs out", async () => {
      const { decided, runOut } = await awaitReview();
      await add(review, NOTE);
      await runOut();
      assert.equal((await decided).outcome, "keep");
      await review.refresh(false);
      assert.deepEqual([review.state.outcome.type, holds(NOTE), holds(PROSE)], ["timed-out", true, true]);
    });

    it("has an edit that was kept from an earlier review, and hands it over", async () => {
      const first = await awaitReview();
      await add(review, NOTE);
      await first.runOut();
      await first.decided;
      built.append(turns(1, { from: 7 }));
      const { decided } = await awaitReview();
      assert.ok(holds(NOTE));
      await accept(review);
      assert.ok((await decided).fold.summary.includes(NOTE));
      assert.equal((await readState(built.file)).draft, undefined);
    });

    it("says that a kept edit is left out when nobody is there to review", async () => {
      await add(review, NOTE);
      const attempt = await proposalFor(built);
      const { notice } = await decide({
        plan: attempt.plan,
        attempt,
        isFull: false,
        signal: new AbortController().signal,
      });
      assert.match(notice, /Your edits are not in it/);
    });

    it("offers the edits as a repair if a full context had to be folded without them", async () => {
      const { decided, runOut } = await awaitReview({ isFull: true });
      await add(review, NOTE);
      await runOut();
      built.compact((await decided).fold.summary);
      await review.refresh(true);
      assert.deepEqual([review.proposal.plan.isRepair, holds(NOTE)], [true, true]);
    });

    it("says that it was aborted", async () => {
      const { decided, abort } = await awaitReview();
      abort.abort();
      await decided;
      await review.refresh(false);
      assert.equal(review.state.outcome.type, "aborted");
      assert.deepEqual((await read(built)).compactions, []);
    });

    it("hands over the edited text, with the edit in its mark", async () => {
      const { decided } = await awaitReview();
      await add(review, NOTE);
      const { summary } = review.proposal;
      await accept(review);
      const { fold } = await decided;
      assert.deepEqual([fold.summary, fold.mark.notes], [summary, [NOTE]]);
    });
  });
});
