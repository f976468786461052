// How the inspector shows a session: to everyone, at any size, and with its text as text.
import assert from "node:assert/strict";
import axe from "axe-core";
import { makeScratch } from "../support/scratch.js";
import { turns } from "../support/sessions/index.js";
import { startVsCode } from "../support/vscode/index.js";
import { onlySession } from "../support/vscode/sessions.js";

const HOSTILE = [
  "[run](command:foldcheck.undo) <b>bold</b> $(bug) <command:foldcheck.undo>",
  '<script>document.title = "ran"</script> <img src="x" onerror="document.title = \'ran\'">',
  "![picture](a.png) **strong**",
].join(" ");

describe("the inspector's display", () => {
  let scratch;
  let window;
  before(async () => {
    scratch = makeScratch();
    window = await startVsCode(scratch, { settings: { "foldcheck.whenDue": "nothing" } });
  });
  after(async () => {
    await window.stop();
    scratch.remove();
  });
  beforeEach(() => window.tidy());

  async function inspect(script) {
    const session = await onlySession(window, scratch, "pi", script);
    await window.command("Compact session");
    await window.inspector.getByText("Cut: what follows").waitFor();
    return session;
  }
  const beforePane = () => window.inspector.getByRole("region", { name: /^Before:/ });

  async function assertAccessible() {
    const body = window.inspector.locator("body");
    const frame = await (await body.elementHandle()).ownerFrame();
    await frame.evaluate(axe.source);
    const { violations, passes } = await frame.evaluate(() => globalThis.axe.run());
    assert.ok(passes.length > 5);
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id} ${node.target} ${node.failureSummary}`),
    );
    assert.deepEqual(found, []);
  }

  it("has no axe violation in any theme, before and after Accept, and in an audit", async () => {
    const session = await inspect(turns(12));
    await window.inspector.getByText(/^\d+ facts/).click();
    await window.inspector.getByRole("button", { name: "Task 2:" }).click();
    await beforePane().getByRole("button", { name: "tool call" }).nth(4).click();
    for (const theme of ["light", "contrast", "dark"]) {
      await window.theme(theme);
      await window.inspector.locator(`body.vscode-${theme === "contrast" ? "high-contrast" : theme}`).waitFor();
      await assertAccessible();
    }
    await window.inspector.getByRole("button", { name: "Accept" }).press("Enter");
    await window.outcome("Compacted");
    await assertAccessible();

    session.append(turns(2, { from: 13 })).compact("ok");
    await window.toast("fails the check").getByRole("button", { name: "Inspect" }).click();
    await window.verdict("Fail");
    await assertAccessible();
  });

  it("fits half a window", async () => {
    await inspect(turns(12));
    await window.page.setViewportSize({ width: 720, height: 900 });
    await window.inspector.locator("details:not([open])", { hasText: "peak" }).waitFor();
    const overflow = await window.inspector.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth);
    const accept = await window.inspector.getByRole("button", { name: "Accept" }).boundingBox();
    await window.page.setViewportSize({ width: 1440, height: 900 });
    assert.equal(overflow, 0);
    assert.ok(accept.x + accept.width <= 720);
  });

  it("draws only what is in view of 10,000 messages, and searches and filters them all", async () => {
    await inspect(turns(100, { steps: 50, resultChars: 200 }));
    await window.inspector.getByRole("heading", { name: "Before: 10,200 messages" }).waitFor();
    const rows = beforePane().getByRole("listitem");
    await beforePane().press("Home");
    await rows.getByText("Task 1: find out").waitFor();
    await beforePane().press("End");
    await rows.getByText("The cause in task 100 ").waitFor();
    await beforePane().press("Home");
    await rows.getByText("Task 1: find out").waitFor();
    assert.ok((await rows.count()) < 60);

    await rows
      .getByRole("button", { name: /1 tool call: read_file \d+ tokens/ })
      .first()
      .click();
    await rows.getByText("checkout_1_1_1_rule1").waitFor();
    await window.inspector.getByRole("searchbox").fill("_57_31_1_rule2");
    await rows.locator("mark").waitFor();
    await window.inspector.getByRole("heading", { name: /^Before:.* 1 found/ }).waitFor();
    await window.press("Tools");
    await window.inspector.getByRole("heading", { name: /^Before:.* 0 found/ }).waitFor();
  });

  it("shows HTML, scripts and command links as text, in tooltips and notifications too", async () => {
    const script = turns(12);
    for (const turn of script) {
      turn.prompt = `${HOSTILE} ${turn.prompt}`;
      turn.steps.at(-1).text += ` ${HOSTILE}`;
    }
    const session = await inspect(script);
    const page = window.inspector.locator("main");
    await page.locator(".markdown strong").first().waitFor();
    assert.ok((await page.locator(".row.summary").innerText()).includes(HOSTILE.replaceAll("**", "")));
    assert.equal(await page.locator("a, img, script").count(), 0);
    assert.equal(await page.evaluate(() => document.title), "Foldcheck inspector");

    const tooltip = await window.tooltip();
    assert.ok((await tooltip.innerText()).startsWith("[run](command:foldcheck.undo) <b>bold</b> $(bug) <command:"));
    assert.equal(await tooltip.locator("strong *").count(), 0);

    session.compact(
      `The pages round each line of the total too early. The user said "${HOSTILE.slice(0, 29)} and ship it to the moon tonight".`,
    );
    const toast = window.toast("fails the check");
    assert.match(await toast.innerText(), /command:foldcheck/);
    assert.equal(await toast.locator(".notification-list-item-message a").count(), 0);
  });
});
