// Random series of what the person, the agent and the machine can do to one session's proposal.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { mock } from "node:test";
import fc from "fast-check";
import lockfile from "proper-lockfile";
import { claudeCode } from "../../../src/agents/claude-code/index.ts";
import { applyAgain, cancel, drain, undo } from "../../../src/engine/deliver.ts";
import { currentPhase } from "../../../src/engine/lifecycle/state.ts";
import { hasEdits } from "../../../src/engine/propose/proposal-schema.ts";
import { toStored } from "../../../src/engine/propose/stored-proposal.ts";
import { finalOutcome } from "../../../src/engine/review/snapshot.ts";
import { readState, sendEvent } from "../../../src/engine/session-state.ts";
import { identifyProcess } from "../../../src/files/processes.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { read, useScratch } from "../agents/helpers.js";
import { bypass, holdOpen, proposalFor, storePart, summariesIn } from "./helpers.js";
import {
  accept,
  add,
  deleteLines,
  moveCut,
  openReview,
  PROSE,
  phaseOf,
  SOUND_WRITER,
  verdictOf,
} from "./review-helpers.js";

const RULE = "Quantities go in grams for this client.";

/** A session, a window on it, and what the person may rely on so far. */
class World {
  /** Sentences that were typed, and neither written to the session nor discarded. */
  typed = [];
  isRuleDeleted = false;
  approved = new Set();
  turns = 5;

  constructor(place, number) {
    const script = turns(this.turns, { calls: 2 });
    script[1].prompt = RULE;
    this.place = place;
    this.built = writeSession("claude-code", place, script, { number });
  }

  async accept(approval) {
    const { summary } = this.review.proposal;
    if (approval.by === "person" || verdictOf(this.review) === "pass") this.approved.add(summary);
    const result = await accept(this.review, approval);
    if (result)
      assert.equal(
        (await summariesIn(this.built)).includes(summary),
        result.outcome === "committed" || this.isUnread(result),
      );
  }

  isUnread = ({ reason }) => /could not be read back/.test(reason);

  async undo() {
    const before = await summariesIn(this.built);
    const isRepeat = phaseOf(this.review) === "undo-lost" || phaseOf(this.review) === "undo-queued";
    const result = await undo(this.built.file);
    const isBack = String(before) !== String(await summariesIn(this.built));
    if (isBack || !isRepeat)
      assert.equal(isBack, (result.outcome === "undone" && !result.reason) || this.isUnread(result), result.reason);
  }

  /** Runs `act` with a fault at the first read of the session after it has grown, which is the read-back. */
  async withFaultAtReadBack(fault, act) {
    const [original, size] = [claudeCode.read, statSync(this.built.file).size];
    const reading = mock.method(claudeCode, "read", async (source) => {
      if (statSync(source.file).size === size) return original(source);
      reading.mock.restore();
      return fault(await original(source));
    });
    await act().finally(() => mock.restoreAll());
  }

  /** Runs `act`, and has another process take over its lock just before the write, or just after. */
  async withLostLock(when, act) {
    const [{ lock }, { live }] = [lockfile, claudeCode];
    let loseLock;
    mock.method(lockfile, "lock", (path, options) => {
      loseLock = options.onCompromised;
      return lock(path, options);
    });
    if (when === "before") mock.method(claudeCode, "live", (session) => loseLock() ?? live(session));
    const bytes = readFileSync(this.built.file);
    await this.withFaultAtReadBack((session) => loseLock() ?? session, act).catch((error) => {
      assert.match(error.message, /took over/);
      assert.deepEqual(readFileSync(this.built.file), bytes);
    });
  }

  grow() {
    this.built.append(turns(2, { from: this.turns + 1, calls: 2 }));
    this.turns += 2;
  }
}

const canChange = ({ review }) => review.proposal && phaseOf(review) !== "awaited";
const hasProposal = ({ review }) => review.proposal;
const always = () => true;
const failToRead = () => Promise.reject(new Error("EIO"));
const dropTail = (session) => ({
  ...session,
  compactions: session.compactions.map((each) => ({ ...each, summary: "Other." })),
});

/** Each event: when it can happen, and what it does. */
const EVENTS = {
  add: [
    hasProposal,
    (world, step) => {
      world.typed.push(`Remember the heron called ${"abcdefghijklmnop"[step]}.`);
      return add(world.review, world.typed.at(-1));
    },
  ],
  delete: [
    ({ review }) => review.proposal?.summary.includes(RULE),
    (world) => {
      world.isRuleDeleted = true;
      return deleteLines(world.review, RULE);
    },
  ],
  moveEarly: [canChange, ({ review }) => moveCut(review, 0)],
  moveLate: [canChange, ({ review }) => moveCut(review, -1)],
  regenerate: [hasProposal, ({ review }) => review.generate({})],
  askModel: [hasProposal, ({ review }) => review.generate({ writer: SOUND_WRITER })],
  accept: [canChange, (world) => world.accept({ by: "person", verdict: verdictOf(world.review) })],
  acceptUnattended: [canChange, (world) => world.accept({ by: "gate" })],
  discard: [
    canChange,
    (world) => {
      Object.assign(world, { typed: [], isRuleDeleted: false });
      return world.review.discard().then(() => world.review.show());
    },
  ],
  cancel: [always, ({ built }) => cancel(built.file)],
  undo: [always, (world) => world.undo()],
  acceptUnread: [canChange, (world) => world.withFaultAtReadBack(failToRead, () => EVENTS.accept[1](world))],
  acceptMisread: [canChange, (world) => world.withFaultAtReadBack(dropTail, () => EVENTS.accept[1](world))],
  undoUnread: [always, (world) => world.withFaultAtReadBack(failToRead, () => world.undo())],
  acceptLosingLock: [
    canChange,
    (world, step) => world.withLostLock(step % 2 ? "before" : "after", () => EVENTS.accept[1](world)),
  ],
  undoLosingLock: [always, (world, step) => world.withLostLock(step % 2 ? "before" : "after", () => world.undo())],
  undoBypassed: [
    ({ close, review }) => !close && !review.state.pending,
    async (world) => {
      const goOn = bypass(world.built.append([{ prompt: "Carry on." }]));
      await world.undo();
      goOn();
    },
  ],
  applyAgain: [({ review }) => phaseOf(review) === "undo-lost", ({ built }) => applyAgain(built.file)],
  agentOpens: [
    ({ close }) => !close,
    (world) => {
      world.close = holdOpen(world.place, world.built);
    },
  ],
  agentCloses: [
    ({ close }) => close,
    async (world) => {
      await world.close();
      world.close = undefined;
      await drain(world.built.file);
    },
  ],
  grow: [always, (world) => world.grow()],
  agentCompacts: [
    ({ review }) => phaseOf(review) !== "awaited",
    (world) => {
      world.built.compact(PROSE);
      world.grow();
    },
  ],
  agentAsks: [
    ({ review }) => phaseOf(review) !== "awaited",
    async (world) => {
      world.grow();
      const fold = toStored(await proposalFor(world.built, { prose: PROSE }));
      const waiter = await identifyProcess(process.pid);
      await sendEvent(world.built.file, { type: "await", handoff: { fold, reviewer: 1, waiter, deadline: 2 ** 52 } });
    },
  ],
  timeOut: [
    ({ review }) => phaseOf(review) === "awaited",
    async ({ built: { file } }) => storePart(file, "handoff", { ...(await readState(file)).handoff, deadline: 0 }),
  ],
  restart: [
    always,
    async (world) => {
      world.review = await openReview(world.built, "show");
    },
  ],
  compact: [always, ({ review }) => review.compact()],
};

/** What is shown of a fold or an undo is what the agent will be sent. */
async function checkAgainstContext({ built, review }, stored) {
  const { context, compactions } = await read(built);
  const isSent = (text) => context.some(({ content }) => content.includes(text));
  const shown = finalOutcome(stored, review.snapshot.opened);
  const at = compactions.findLastIndex(({ id }) => id === shown?.compaction);
  if (["written", "confirmed"].includes(shown?.type)) assert.ok(isSent(compactions[at].summary));
  if (shown?.type === "undone") {
    const history = compactions[at].before.filter(({ isPrefix }) => !isPrefix);
    assert.ok(
      history.every(({ content }) => isSent(content)),
      "An undo is shown, but the history is not sent.",
    );
  }
  const isInForce = (id) => compactions.some((each) => each.id === id && !each.undone);
  const { pending, last } = stored;
  if (pending) assert.equal(isInForce(pending.fold?.id ?? pending.undoes), !pending.fold, "What waits is applied.");
  if (last?.undoes && isInForce(last.undoes)) assert.ok(last.lost, "An undo was bypassed unnoticed.");
}

async function check(world) {
  const { built, review } = world;
  // As the window's monitor does.
  await drain(built.file);
  await review.refresh(true);
  const stored = await readState(built.file, assert.ifError);
  const reloaded = await openReview(built, "show");
  assert.deepEqual([phaseOf(review), phaseOf(reloaded)], [currentPhase(stored), currentPhase(stored)]);
  assert.equal(review.state.outcome?.id, stored.outcome?.id);
  if (!["idle", "written", "undo-lost"].includes(phaseOf(review))) {
    assert.equal(review.proposal?.summary, reloaded.proposal?.summary);
    assert.equal(review.proposal?.plan.cut, reloaded.proposal?.plan.cut);
  }

  await checkAgainstContext(world, stored);

  const written = (await read(built)).compactions.flatMap(({ mark, summary }) => (mark ? summary : []));
  for (const summary of written) assert.ok(world.approved.has(summary), "A summary was written without approval.");

  world.typed = world.typed.filter((sentence) => !written.some((summary) => summary.includes(sentence)));
  // The draft that an undo gives back opens only once the person compacts again.
  const isDraft = ["draft", "stale", "lost"].includes(phaseOf(review)) && stored.outcome?.type !== "undone";
  const place = isDraft ? review.proposal.summary : JSON.stringify(stored);
  for (const sentence of world.typed) assert.ok(place.includes(sentence), `"${sentence}" was lost.`);
  if (written.length > (world.written ?? 0)) world.isRuleDeleted = false;
  world.written = written.length;
  if (world.isRuleDeleted && isDraft) {
    assert.ok(hasEdits(review.proposal) && !review.proposal.summary.includes(RULE), "A deletion was reverted.");
  }
}

describe("any series of events", () => {
  const place = useScratch();

  it("loses no edit, writes nothing unapproved, and shows the state that is stored", async () => {
    let number = 0;
    const series = fc.array(fc.constantFrom(...Object.keys(EVENTS), "add", "accept", "accept"), {
      minLength: 12,
      maxLength: 16,
    });
    const property = fc.asyncProperty(series, async (names) => {
      const world = new World(place, ++number);
      world.review = await openReview(world.built);
      for (const [step, name] of names.entries()) {
        const [isPossible, happen] = EVENTS[name];
        if (!isPossible(world)) continue;
        await happen(world, step);
        await check(world);
      }
    });
    await fc.assert(property, { seed: 10, numRuns: Number(process.env.FOLDCHECK_RUNS ?? 25), endOnFailure: true });
  });
});
