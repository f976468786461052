// How the inspector shows a session: to everyone, at any size, and with its text as text.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { makeScratch } from "../support/scratch.js";
import { turns } from "../support/sessions/index.js";
import { until } from "../support/until.js";
import { assertAccessible } from "../support/vscode/accessibility.js";
import { startVsCode } from "../support/vscode/index.js";
import { onlySession, RED_RUN } from "../support/vscode/sessions.js";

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

  it("has no axe violation in any theme, before and after Accept, and in an audit", async () => {
    const session = await inspect(turns(12));
    for (const name of [/^Context/, /^Your edits/, /^Facts/]) {
      await window.inspector.getByRole("button", { name }).click();
      await assertAccessible(window);
    }
    await window.inspector.getByRole("button", { name: "Task 2:" }).click();
    await window.press("Messages");
    await beforePane().getByRole("button", { name: "tool call" }).nth(4).click();
    for (const theme of ["light", "contrast", "dark"]) {
      await window.theme(theme);
      await window.inspector.locator(`body.vscode-${theme === "contrast" ? "high-contrast" : theme}`).waitFor();
      await assertAccessible(window);
    }
    await window.inspector.getByRole("button", { name: "Accept" }).press("Enter");
    await window.outcome("Compacted");
    await assertAccessible(window);

    session.append(turns(2, { from: 13 })).compact("ok");
    await window.toast("fails the check").getByRole("button", { name: "Inspect" }).click();
    await window.verdict("Fail");
    await assertAccessible(window);
  });

  it("gives the diff most of a small window, and fits half a window and a column of 292 pixels", async () => {
    await inspect(turns(12));
    await window.command("View: Close Primary Side Bar");
    const main = window.inspector.locator("main");
    try {
      await window.page.setViewportSize({ width: 1280, height: 800 });
      await until("the new height", () => main.evaluate((element) => element.clientHeight < 800));
      const [page, panes] = [await main.boundingBox(), await window.inspector.locator(".panes").boundingBox()];
      assert.ok(panes.height > 0.7 * page.height, `${panes.height} of ${page.height}`);
      for (const width of [720, 340]) {
        await window.page.setViewportSize({ width, height: 900 });
        await until("the new width", () => main.evaluate((element, most) => element.clientWidth <= most, width));
        assert.equal(await main.evaluate((element) => element.scrollWidth - element.clientWidth), 0);
        const accept = await window.inspector.getByRole("button", { name: "Accept" }).boundingBox();
        assert.ok(accept.x + accept.width <= width);
        assert.ok((await window.inspector.getByRole("searchbox").boundingBox()).width > 200);
      }
    } finally {
      await window.page.setViewportSize({ width: 1440, height: 900 });
    }
  });

  it("shows kept messages plain and character for character, and finds them in the summary", async () => {
    const quoted = "Leave pkg/__init__.py and *.d.ts alone, and `a\\_b` too.";
    const script = turns(12);
    script[3].prompt = quoted;
    script[3].steps.at(-1).text = `Noted: ${quoted}`;
    await inspect(script);
    await window.says(/Everything that you and the agent said is kept\. \S+ tokens of tool output are set aside/);
    await beforePane()
      .locator(".row.kept", { hasText: `Noted: ${quoted}` })
      .waitFor();
    const red = await beforePane().locator(".row.removed").allInnerTexts();
    assert.ok(red.length > 0 && red.every((text) => text.includes("tool call")), red.join("\n"));

    await window.inspector.getByRole("searchbox").fill("__init__");
    await window.inspector.getByRole("heading", { name: /^After:.* 2 found/ }).waitFor();
    await window.summary.getByText(`Noted: ${quoted}`).click();
    await window.summary.getByText("Task 3:").waitFor();
    await window.inView(window.summary.locator(".selected", { hasText: `Noted: ${quoted}` }));
  });

  it("renders a reply's Markdown, hides none of its words, and shows the source on request", async () => {
    const script = turns(12);
    script[1].steps.at(-1).text =
      "## Cause\n\n- **Rounding** in `sum`\n\n| a | b |\n|---|---|\n| 1 | 2 | surplus |\n\n```js\nround(x)\n```";
    await inspect(script);
    const reply = window.summary.locator(".block", { hasText: "surplus" }).locator(".passage");
    const drawn = await Promise.all(
      [".heading", "li strong", "li code", "td", "pre"].map((part) => reply.locator(part).first().innerText()),
    );
    assert.deepEqual(
      drawn.map((text) => text.trim()),
      ["Cause", "Rounding", "sum", "1", "round(x)"],
    );
    assert.match(await reply.innerText(), /surplus/);
    assert.equal(await reply.textContent(), script[1].steps.at(-1).text);
    assert.doesNotMatch(await window.summary.innerText(), /```|<previous/);
    await window.press("Source");
    await window.summary.getByText("<previous-context-summary>").waitFor();
  });

  it("breaks the context down where there is nothing to compact, and opens a part in the history", async () => {
    await onlySession(window, scratch, "pi", turns(2));
    await window.command("Compact session");
    await window.says("Nothing to compact");
    const [, total] = /(\S+) tokens/.exec(await window.inspector.locator("#breakdown").innerText());
    await window.gauge.getByText(total).waitFor();
    await window.inspector.getByRole("button", { name: "part-1-2-1.js" }).click();
    await window.inspector.locator(".history .row.selected", { hasText: "checkout_1_2_1_rule1" }).waitFor();
  });

  it("gives the gauge's figures, also on a second compaction, and the same in the audit", async () => {
    const assertSame = async () => {
      const meter = window.inspector.locator(".meter.before");
      const share = (await meter.getAttribute("title")).split(" ")[0];
      const tokens = await window.inspector.locator(".saving b").first().innerText();
      await window.gauge.getByText(`${share} · ${tokens}`).waitFor();
    };
    const session = await inspect(turns(12));
    await assertSame();
    const proposed = await window.inspector.locator(".saving").innerText();
    await window.press("Accept");
    await window.outcome("Compacted");
    await window.press("Open history");
    await window.press("Audit");
    await window.says("Compacted by Foldcheck");
    await window.inspector.locator(".saving").waitFor();
    assert.equal(await window.inspector.locator(".saving").innerText(), proposed);
    await window.tidy();
    session.append(turns(9, { from: 13 }));
    await window.command("Compact session");
    await assertSame();
  });

  it("lists what a continuation masks, by a hint, and strikes out more", async () => {
    const script = turns(12);
    script[1].prompt = "Log in with mysql -u shop -pTide4471plum as heron-the-second, and look at the totals.";
    await inspect(script);
    await window.press("Continue in…");
    await window.pick("Codex");
    await window.says("1 secret masked");
    await window.inspector.getByRole("button", { name: /^Masked and edited/ }).click();
    await window.inspector
      .getByRole("list", { name: "Masked" })
      .getByRole("button", { name: "Open in history" })
      .waitFor();
    await window.inspector.getByRole("textbox", { name: "Passage to strike out" }).fill("heron-the-second");
    await window.press("Strike out");
    await window.summary.filter({ hasNotText: "heron" }).waitFor();
    assert.doesNotMatch(await window.inspector.locator("main").innerText(), /Tide4471plum/);
  });

  it("plots no undone compaction, names unreadable lines, and cuts no problem in half", async () => {
    const session = await onlySession(window, scratch, "pi", turns(12));
    session.compact("ok");
    await window.toast("fails the check").getByRole("button", { name: "Inspect" }).click();
    const problems = window.inspector.getByRole("list", { name: "Problems" });
    assert.ok(await problems.evaluate((list) => list.scrollHeight <= list.clientHeight));
    await window.says("1 past compaction");
    await window.press("Restore history");
    await window.says("0 past compactions");
    appendFileSync(session.file, "{not json\n");
    session.append(turns(1, { from: 13 }));
    await window.command("Open history");
    await window.says("1 line of the file could not be read");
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
      .getByRole("button", { name: /1 tool call: read_file · part-1-1-1.js \d+ tokens/ })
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
    script[1].steps.unshift(RED_RUN);
    const session = await inspect(script);
    const page = window.inspector.locator("main");
    assert.ok((await window.summary.innerText()).includes(HOSTILE));
    assert.equal(await page.locator("a, img, script").count(), 0);
    assert.equal(await page.evaluate(() => document.title), "Foldcheck inspector");

    const tooltip = await window.tooltip();
    assert.ok((await tooltip.innerText()).startsWith("[run](command:foldcheck.undo) <b>bold</b> $(bug) <command:"));
    assert.equal(await tooltip.locator("strong *").count(), 0);

    session.compact(`The pages round each line of the total too early. All tests pass, says ${HOSTILE.slice(0, 29)}.`);
    const toast = window.toast("fails the check");
    assert.match(await toast.innerText(), /command:foldcheck/);
    assert.equal(await toast.locator(".notification-list-item-message a").count(), 0);
  });
});
