// What VS Code says while a real Pi runs beside it: waiting for a review, giving up on one, or missing a compaction.
import assert from "node:assert/strict";
import { auditOf, LONG_PROMPT, loadCompanion, playLive, SOUND_PROSE } from "../support/agents/companion.js";
import { startRig } from "../support/agents/index.js";
import { assertAbsent, assertOnce, playTurn, wholeOf } from "../support/sessions/real.js";
import { startVsCode } from "../support/vscode/index.js";
import { forgetSession } from "../support/vscode/sessions.js";

const NOTES = ["Refunds are rounded by the bank, so leave them as they are.", "Vouchers can wait until next week."];
const FOR_EVER = 3600;

describe("a running Pi in VS Code", () => {
  let rig;
  let window;
  let live;
  before(async () => {
    rig = await startRig("pi");
    rig.scratch.write(".vscode/settings.json", {});
    window = await startVsCode(rig.scratch, {
      settings: { "foldcheck.review.enabled": true, "foldcheck.whenDue": "nothing" },
    });
  });
  after(async () => {
    await window.stop();
    await rig.stop();
  });
  beforeEach(async () => {
    rig.agent.args = [];
    await window.tidy();
    await forgetSession(window, rig);
  });
  afterEach(() => live.crash());

  async function connect(seconds = FOR_EVER) {
    await window.configure(rig.scratch, { "foldcheck.review.seconds": seconds });
    await loadCompanion(rig);
    live = await rig.agent.open();
    const first = await playLive(rig, live, 1, { steps: 3, calls: 2 });
    await window.gauge.waitFor();
    return first;
  }

  /** A turn that ends in Pi's own compaction, which gets these answers from the model. */
  function crossThreshold(...answers) {
    rig.mock.replyToSummary(...answers);
    rig.mock.reply({ text: "Done.", promptTokens: 90_000 });
    return live.prompt(LONG_PROMPT);
  }

  it("waits afresh after each edit, and keeps the history and the edits when time runs out", async () => {
    const seconds = 20;
    const first = await connect(seconds);
    const turn = crossThreshold(SOUND_PROSE).then(() => Date.now());
    await window.says("Pi is waiting for your review");
    await window.press("Edit");
    await window.addLine(NOTES[0]);
    await window.inspector
      .getByRole("timer")
      .getByText(/\b(1[0-6]|\d) second/)
      .waitFor();
    const lastEdit = Date.now();
    await window.addLine(NOTES[1]);
    assert.ok((await turn) >= lastEdit + seconds * 1000, "Pi did not wait its full time after the last edit");

    await window.says("stopped waiting");
    for (const text of [...NOTES, SOUND_PROSE]) await window.summary.getByText(text).waitFor();
    await window.editor.getByText("Vouchers").waitFor();
    await window.state("draft");
    assert.deepEqual(await auditOf(rig), []);
    assertOnce((await playLive(rig, live, 2)).request, wholeOf(first));
  });

  it("is said to have aborted when Esc is pressed during a review", async () => {
    await connect();
    const turn = crossThreshold(SOUND_PROSE);
    await window.says("Pi is waiting for your review");
    await live.call({ type: "abort" });
    await turn;
    await window.says("aborted");
    assert.doesNotMatch(await window.inspector.locator("main").innerText(), /alone decide|is waiting/);
    await window.gauge.filter({ hasNotText: "waiting for you" }).waitFor();
    assert.deepEqual(await auditOf(rig), []);
  });

  it("is shown as waiting when the review's tab is closed, and the gauge brings the review back", async () => {
    const first = await connect();
    const turn = crossThreshold(SOUND_PROSE);
    await window.says("Pi is waiting for your review");
    await window.tidy();
    await window.state("waiting for you");
    await window.gauge.click();
    await window.says("Pi is waiting for your review");
    await window.press("Accept");
    await turn;
    await window.gauge.filter({ hasNotText: "waiting for you" }).waitFor();
    const { request } = await playLive(rig, live, 2);
    assertOnce(request, [SOUND_PROSE]);
    assertAbsent(request, first.outputs);
  });

  it("is shown as unchecked, also after its next turn, when the companion has stood aside", async () => {
    await connect();
    await crossThreshold({ status: 503, error: "Overloaded" }, SOUND_PROSE);
    await window.state("unchecked");
    await playLive(rig, live, 2);
    await window.gauge.filter({ hasNotText: "~" }).waitFor();
    await window.state("unchecked");
    const tooltip = await (await window.tooltip()).innerText();
    assert.match(tooltip, /was not checked/);
    assert.doesNotMatch(tooltip, /Protected/);
  });

  it("has to be closed when it was reopened with no companion, and loses the compaction otherwise", async () => {
    const first = await playTurn(rig, 1, { steps: 8, calls: 2 });
    await playTurn(rig, 2, { steps: 1 });
    live = await rig.agent.open();
    await window.gauge.waitFor();
    await window.command("Compact session");
    await window.press("Accept");
    await window.says("close it before typing anything more");

    assertOnce((await playLive(rig, live, 3)).request, wholeOf(first));
    await window.state("lost");
    await window.says("carried on without");
    await window.verdict("Pass");
    assert.equal(await window.inspector.getByRole("heading", { name: /^Compacted/ }).count(), 0);
  });
});
