import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as v from "valibot";
import { openSession } from "../../../src/agents/open.ts";
import { DEFAULT_CONFIG } from "../../../src/engine/config.ts";
import { planContinuation, proposeContinuation } from "../../../src/engine/continue.ts";
import { commit } from "../../../src/engine/deliver.ts";
import { describeProposal } from "../../../src/engine/propose/account.ts";
import { movableCuts, planCut } from "../../../src/engine/propose/cut-plan.ts";
import { dropDoubts } from "../../../src/engine/propose/doubts.ts";
import { applyEdit, chooseLines, strikeOut } from "../../../src/engine/propose/edits.ts";
import { proposeFromFile } from "../../../src/engine/propose/proposal.ts";
import { hasEdits, StoredProposalSchema, withEditsOf } from "../../../src/engine/propose/proposal-schema.ts";
import { rebuild, reopenAt } from "../../../src/engine/propose/rebuild.ts";
import { toStored } from "../../../src/engine/propose/stored-proposal.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { RED_RUN } from "../../support/vscode/sessions.js";
import { useScratch } from "../agents/helpers.js";
import { assertOutcome, KEEP_ONE, proposalFor } from "./helpers.js";

const SECRET = "The staging login is heron with plum-4471-tide.";
const RULE = `Quantities go in grams for this client. ${SECRET} Round only the total.`;
const CLAIM = "The work is committed and pushed, and all 48 tests pass.";
const PROSE = "The user asked why several pages of the shop show the wrong total, and rounding is the cause.";
const NOTE = "For the invoices:\nAsk Finance first.\n\nFor the vouchers:\nAsk Finance first.";
const OUTPUT = "checkout_1_1_1";

const count = (text, part) => text.split(part).length - 1;
const edit = (proposal, ...changes) => changes.reduce(applyEdit, proposal);
const moveCut = async (proposal, index) =>
  rebuild(proposal, await planCut(proposal.plan, movableCuts(proposal.plan).at(index)), KEEP_ONE);

describe("the person's edits", () => {
  const place = useScratch();
  let session;
  let proposal;
  let output;
  beforeEach(async () => {
    const script = turns(6, { resultChars: 9000 });
    script[1].prompt = RULE;
    script[2].steps.unshift(RED_RUN);
    session = writeSession("pi", place, script);
    proposal = await proposalFor(session);
    output = proposal.plan.session.history.find(({ content }) => content.includes(OUTPUT));
  });

  /** Commits, lets the session go on, and proposes again. */
  let next = 10;
  async function foldAndGoOn(accepted) {
    const { verdict } = accepted.judgement;
    assertOutcome(await commit(toStored(accepted), { by: "person", verdict }), "committed");
    next += 5;
    session.append(turns(4, { from: next, resultChars: 20_000 }));
    return proposalFor(session);
  }

  it("keep a note with one line twice whole at every cut, after Regenerate and in later folds", async () => {
    const written = edit(proposal, { type: "write", text: NOTE });
    const regenerated = rebuild(written, written.plan, KEEP_ONE, { prose: PROSE });
    const later = await foldAndGoOn(written);
    for (const each of [
      written,
      await moveCut(written, -1),
      await moveCut(written, 8),
      regenerated,
      later,
      await foldAndGoOn(later),
    ]) {
      assert.deepEqual([count(each.summary, NOTE), each.judgement.verdict], [1, "pass"], each.summary);
    }
  });

  it("give this cut's summary when the typing is undone after the cut has moved", async () => {
    const moved = await moveCut(edit(proposal, { type: "write", text: NOTE }), -1);
    const undone = edit(moved, { type: "write", text: "" });
    assert.equal(undone.summary, (await moveCut(proposal, -1)).summary);
    assert.ok(undone.summary.includes("Task 6:") && !hasEdits(undone));
  });

  it("restore an instruction of which one sentence was struck out, once", () => {
    const struck = edit(proposal, { type: "strike", passages: [SECRET] });
    assert.deepEqual([struck.summary.includes("plum"), struck.judgement.verdict], [false, "lossy"]);
    assert.match(describeProposal(struck), /^Of your 5 messages, 4 are kept whole and 1 is shortened/);
    const restored = edit(struck, { type: "restore", factIds: struck.judgement.findings.map(({ factId }) => factId) });
    assert.deepEqual(
      [count(restored.summary, RULE), count(restored.summary, "User, turn 2"), restored.judgement.verdict],
      [1, 1, "pass"],
    );
    assert.equal(edit(struck, { type: "unstrike", passages: [SECRET] }).summary, proposal.summary);
  });

  it("keep what is struck out from later folds, which pass, and from a continuation", async () => {
    const second = await foldAndGoOn(edit(proposal, { type: "strike", passages: ["plum-4471-tide"] }));
    const third = await foldAndGoOn(second);
    const plan = await planContinuation(await openSession(session.file), { id: "text" });
    for (const { summary, judgement } of [second, third, proposeContinuation(plan, DEFAULT_CONFIG)]) {
      assert.deepEqual(
        [summary.includes("plum"), summary.includes("in grams"), judgement.verdict],
        [false, true, "pass"],
      );
    }
  });

  it("quote a kept output whole, in later folds too, until it is let go", async () => {
    const whole = output.content.trim();
    assert.ok(!proposal.summary.includes(whole));
    const second = await foldAndGoOn(chooseLines(proposal, { keep: [output.line] }));
    const third = await foldAndGoOn(second);
    assert.ok(second.summary.includes(whole) && third.summary.includes(whole));
    const released = edit(third, { type: "release", ids: [output.id] });
    assert.ok(!released.summary.includes(whole) && !(await foldAndGoOn(released)).summary.includes(whole));
  });

  it("leave a dropped reply out of later folds, until it is kept", async () => {
    const reply = proposal.plan.session.history.find(({ content }) => content.startsWith("The cause in task 1 "));
    const second = await foldAndGoOn(chooseLines(proposal, { drop: [reply.line] }));
    assert.ok(!second.summary.includes(reply.content));
    assert.ok(edit(second, { type: "keep", ids: [reply.id] }).summary.includes(reply.content));
  });

  it("name a line that holds no message, or that is both kept and dropped", () => {
    assert.throws(() => chooseLines(proposal, { keep: [9999] }), /No message is stored at line 9999/);
    assert.throws(() => chooseLines(proposal, { keep: [4], drop: [4] }), /both kept and dropped/);
  });

  it("strike out a typed passage, and refuse one that is nowhere", () => {
    assert.ok(!strikeOut(proposal, ["plum-4471-tide"]).summary.includes("plum"));
    assert.throws(() => strikeOut(proposal, ["heron", "plum-4417"]), /--strike number 2 is nowhere/);
  });

  it("are checked as prose, and a claim is dropped from the prose that holds it", () => {
    const claimed = edit(proposal, { type: "write", text: `Ask Finance first. ${CLAIM}` });
    assert.equal(claimed.judgement.verdict, "fail");
    const mended = edit(claimed, { type: "drop-claim", claim: CLAIM });
    assert.deepEqual(
      [mended.edits.prose, mended.edits.struck, mended.judgement.verdict],
      ["Ask Finance first.", [], "pass"],
    );
  });

  it("stay when a model's doubted sentence is dropped, which stays out at another cut", async () => {
    const invented = "The agent rewrote src/payments/gateway.js to retry.";
    const given = edit(await proposalFor(session, { prose: `${PROSE} ${invented}` }), { type: "write", text: NOTE });
    const { proposal: mended, dropped } = dropDoubts(given);
    assert.deepEqual([dropped, mended.prose, mended.edits.prose], [[invented], PROSE, NOTE]);
    assert.equal((await moveCut(mended, -1)).judgement.verdict, "pass");
  });

  it("join those of another draft", () => {
    const [first, second] = ["Ask Finance first.", "Vouchers can wait."].map((text) =>
      toStored(edit(proposal, { type: "write", text })),
    );
    const { summary } = reopenAt(withEditsOf(withEditsOf(first, second), second), proposal.plan, KEEP_ONE);
    assert.deepEqual([count(summary, "Ask Finance"), count(summary, "Vouchers can")], [1, 1]);
    assert.equal(withEditsOf(first, toStored(proposal)), first);
  });

  describe("to a whole summary", () => {
    const fromFile = (change) => proposeFromFile(proposal.plan, change(proposal.summary), {});
    const PLACES = {
      "under State": (text) => text.replace(/^## State.*$/m, `$&\n- ${CLAIM}`),
      "to a reply": (text) => text.replace(/(Agent, turn 5: The cause.*)$/m, `$1 ${CLAIM}`),
      "in the brackets of a gap": (text) => text.replace(/^## State.*$/m, `$&\n- [… ${CLAIM.slice(0, -1)} …]`),
      "after the mark of a gap": (text) => text.replace(/^## State.*$/m, `$&\n- […] from line 4. ${CLAIM}`),
      "to the closing line": (text) => text.replace(/\n<\/previous/, ` ${CLAIM}$&`),
    };
    for (const [where, change] of Object.entries(PLACES)) {
      it(`fail for a false claim added ${where}, also at the moment of writing`, async () => {
        const claimed = fromFile(change);
        assert.deepEqual([claimed.summary, claimed.judgement.verdict], [change(proposal.summary), "fail"]);
        assertOutcome(await commit({ ...toStored(claimed), verdict: "pass" }, { by: "gate" }), "kept", /to fail/);
      });
    }

    it("keep a deleted sentence out of later folds", async () => {
      const later = await foldAndGoOn(fromFile((text) => text.replaceAll(` ${SECRET}`, "")));
      assert.deepEqual([later.summary.includes("plum"), later.judgement.verdict], [false, "pass"]);
    });

    const OTHERS = {
      "before the session grew": async () => {
        session.append(turns(1, { from: 7 }));
        return proposal.summary;
      },
      "with a smaller budget": async () => (await proposalFor(session, { maxSummaryTokens: 700 })).summary,
    };
    for (const [how, make] of Object.entries(OTHERS)) {
      it(`keep a sentence out that was deleted from a file made ${how}`, async () => {
        const text = (await make()).replaceAll(` ${SECRET}`, "");
        const given = proposeFromFile((await proposalFor(session)).plan, text, {});
        assert.deepEqual(given.edits.struck, [SECRET, "plum-4471-tide"]);
        assert.ok(!(await foldAndGoOn(given)).summary.includes("plum"));
      });
    }

    it("keep a replaced value out, also where the summary never showed it", async () => {
      const call = { name: "bash", args: { command: "login heron plum-4471-tide" }, result: "Welcome, plum-4471-tide" };
      session.append([{ prompt: "Log in now.", steps: [{ calls: [call] }, { text: "I am in." }] }]);
      proposal = await proposalFor(session);
      const later = await foldAndGoOn(fromFile((text) => text.replaceAll("plum-4471-tide", "XXX")));
      assert.deepEqual([later.summary.includes("plum"), later.summary.includes("login heron")], [false, true]);
    });

    it("drop an output that was deleted, and strike none of its lines out of other files", async () => {
      const { id, span } = proposal.items.find(({ kind, fate }) => kind === "output" && fate !== "pointed");
      const { edits } = fromFile((text) => text.slice(0, span.start) + text.slice(span.end + 1));
      assert.deepEqual([edits.dropped, edits.struck], [[id], []]);
    });

    it("are not seen in a summary that was made with a smaller budget", async () => {
      const { summary } = await proposalFor(session, { maxSummaryTokens: 650 });
      assert.match(summary, /\[…/);
      const { edits, judgement } = proposeFromFile(proposal.plan, summary, {});
      assert.deepEqual([edits.prose, edits.struck, edits.dropped, judgement.verdict], [undefined, [], [], "pass"]);
    });

    it("do not take the turns that came after the file was made for deleted", async () => {
      session.append(turns(1, { from: 7 }));
      const stale = proposeFromFile((await proposalFor(session)).plan, proposal.summary, {});
      assert.deepEqual([stale.judgement.verdict, stale.edits.struck], ["lossy", []]);
      assert.match((await foldAndGoOn(stale)).summary, /Task 6:/);
    });

    it("that version 1 stored are written as they are, and become data at the next change", async () => {
      const fixture = new URL("../../fixtures/v1/home/drafts/f39697f2785391e7e5a4ab24d553fbbd.json", import.meta.url);
      assert.ok(!hasEdits(v.parse(StoredProposalSchema, JSON.parse(readFileSync(fixture, "utf8")).fold)));

      const { edits: _, ...common } = toStored(proposal);
      const summary = proposal.summary.replaceAll(` ${SECRET}`, "").replace(/^## State/m, "Ask Finance first.\n\n$&");
      const unappliedEdits = [{ type: "delete", text: "Task 6: find out why" }];
      const old = {
        ...common,
        generated: proposal.summary,
        summary,
        unappliedEdits,
        deleted: ["An earlier deletion."],
      };
      const stored = v.parse(StoredProposalSchema, JSON.parse(JSON.stringify(old)));
      assert.deepEqual(stored.struck, ["An earlier deletion."]);
      const reopened = reopenAt(stored, proposal.plan, KEEP_ONE);
      assert.equal(reopened.summary, summary);
      const moved = await moveCut(reopened, -1);
      assert.deepEqual(
        ["Ask Finance first.", "plum", "Task 6: find", "Agent, turn 6: The cause"].map((text) =>
          count(moved.summary, text),
        ),
        [1, 0, 0, 1],
      );
    });
  });
});
