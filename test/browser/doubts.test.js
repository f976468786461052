// Sentences that the history does not support: in the inspector, from a second opinion, and with nobody there.
import assert from "node:assert/strict";
import { startMock } from "../support/mock/index.js";
import { makeScratch } from "../support/scratch.js";
import { turns } from "../support/sessions/index.js";
import { until } from "../support/until.js";
import { assertAccessible } from "../support/vscode/accessibility.js";
import { startVsCode } from "../support/vscode/index.js";
import { onlySession, showClaudeIsClosed, textOf } from "../support/vscode/sessions.js";

const PROSE =
  "The user wanted to know why the checkout, invoices, search and stock pages show the wrong total. In each case " +
  "the code rounds each line before it adds them up, so the total drifts by a cent.";
const INVENTIONS = ["The agent rewrote src/payments/gateway.js to retry.", "It then added src/refunds/ledger.js."];
const REVERSAL = "The checkout code adds the lines up before it rounds them.";

describe("a window with a model", () => {
  let scratch;
  let mock;
  let window;
  before(async () => {
    [scratch, mock] = [makeScratch(), await startMock()];
    showClaudeIsClosed(scratch);
    scratch.write(".vscode/settings.json", {});
    const settings = {
      "foldcheck.summarizer": "openai",
      "foldcheck.openai.baseUrl": `${mock.url}/v1`,
      "foldcheck.openai.model": "small-1",
    };
    window = await startVsCode(scratch, { settings });
    // Consent is given once, for all of these tests.
    await onlySession(window, scratch, "pi", turns(12));
    await window.command("Compact session");
    await window.confirm("Send");
    await until("the first request", () => mock.requests.length);
  });
  after(async () => {
    await window.stop();
    await mock.close();
    scratch.remove();
  });
  beforeEach(() => window.tidy());

  const answerWith = (reply) => Object.assign(mock.defaults, { summary: reply, turn: reply, aside: reply });
  const problems = () => window.inspector.getByRole("list", { name: "Problems" });
  async function propose(...sentences) {
    answerWith([PROSE, ...sentences].join(" "));
    await onlySession(window, scratch, "pi", turns(12));
    await window.command("Compact session");
    await window.summary.getByText("The user wanted to know").waitFor();
  }

  it("counts and quotes doubts, raises no alarm, and drops one", async () => {
    await propose(...INVENTIONS);
    await window.says("2 claims to check");
    await window.verdict("Lossy");
    assert.deepEqual(
      (await problems().locator("q").allInnerTexts()).filter((text) => INVENTIONS.includes(text)),
      INVENTIONS,
    );
    assert.equal((await problems().innerText()).split(INVENTIONS[0]).length, 2, "The sentence is quoted once.");
    await assertAccessible(window);
    await window.press("Drop claim");
    await window.says("1 claim to check");
    await window.press("Accept");
    await window.outcome("Compacted");
  });

  it("shows what Check with a model objects to, with the evidence beside it, also after a cancel", async () => {
    await propose(REVERSAL);
    await window.verdict("Pass");
    answerWith({ text: "[]", delayMs: 600_000 });
    await window.press("Check with a model");
    await window.press("Cancel");
    await window.says("It was cancelled");

    const quote = "the checkout code rounds each line before it adds them up";
    answerWith(JSON.stringify([{ sentence: 3, quote, reason: "The order is reversed." }]));
    await window.press("Check with a model");
    await window.says("1 claim to check");
    assert.deepEqual(await problems().locator("q").allInnerTexts(), [REVERSAL, quote]);
    await window.press("Drop claim");
    await window.verdict("Pass");
  });

  it("drops a doubted sentence from an automatic commit, and says so", async () => {
    answerWith(`${PROSE} ${INVENTIONS[0]}`);
    await window.configure(scratch, { "foldcheck.whenDue": "commit", "foldcheck.contextWindow": 80_000 });
    const session = await onlySession(window, scratch, "claude-code", turns(12, { resultChars: 8000 }));
    assert.match(await window.toast("Compacted Claude Code").innerText(), /Dropped 1 sentence.*gateway\.js/s);
    assert.ok(textOf(session).includes(PROSE) && !textOf(session).includes("gateway"));
    await window.configure(scratch, {});
  });
});
