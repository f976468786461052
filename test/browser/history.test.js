// "Open history", and the ways into it.
import assert from "node:assert/strict";
import { makeScratch } from "../support/scratch.js";
import { turn, turns } from "../support/sessions/index.js";
import { until } from "../support/until.js";
import { assertAccessible } from "../support/vscode/accessibility.js";
import { startVsCode } from "../support/vscode/index.js";
import { onlySession } from "../support/vscode/sessions.js";

describe("the history", () => {
  let scratch;
  let window;
  before(async () => {
    scratch = makeScratch();
    const settings = { "foldcheck.whenDue": "nothing", "foldcheck.notifications": false };
    window = await startVsCode(scratch, { settings });
  });
  after(async () => {
    await window.stop();
    scratch.remove();
  });
  beforeEach(() => window.tidy());

  const start = (script = turns(40)) => onlySession(window, scratch, "claude-code", script);
  const list = () => window.inspector.getByRole("region", { name: /^History:/ });
  const chosen = () => list().locator(".row.selected");

  /** The history may stand beside the inspector, and then two pages are showing. */
  const opensAt = (hasText) =>
    until(`the history to open at ${hasText}`, async () => {
      const counts = window.page.frames().map((frame) => frame.locator(".history .row.selected", { hasText }).count());
      return (await Promise.allSettled(counts)).some(({ value }) => value);
    });

  it("has every message with its speaker and time, marks a compaction, opens calls, and follows the session", async () => {
    const session = await start();
    session.compact("ok").append(turns(1, { from: 41 }));
    await window.command("Open history");
    await window.inView(list().getByText("The cause in task 41 "));
    assert.match(await list().locator(".row", { hasText: "Task 41:" }).innerText(), /^you\s.*\d:\d\d.*line \d+/s);
    await list().getByText("Compacted by Claude Code").waitFor();
    await assertAccessible(window);

    session.append(turns(1, { from: 42 }));
    await window.inspector.getByRole("heading", { name: "History: 253 messages" }).waitFor();
    await list().press("Home");
    assert.match(await list().locator(".row", { hasText: "Task 1:" }).innerText(), /compacted/);
    await list().getByRole("button", { name: "1 tool call" }).first().click();
    await list().getByText("checkout_1_1_1_rule1 ").waitFor();

    await window.reload();
    await window.inView(list().getByText("The cause in task 42 "));
    await window.press("Audit");
    await window.verdict("Fail");
  });

  it("opens at a search hit among its neighbours, each time, and says when there is none", async () => {
    (await start()).compact("ok");
    for (const [name, task] of [
      ["invoices_10_2_1_rule19", 10],
      ["search_27_1_1_rule18", 27],
    ]) {
      await window.command("Search session history");
      await window.answer(name);
      await window.pick("compacted");
      await window.inView(chosen().locator("mark", { hasText: name }));
      await list().getByText(`The cause in task ${task} `).waitFor();
    }
    await window.command("Search session history");
    await window.answer("zeppelin");
    await window.toast("No message of any session of this workspace matches “zeppelin”").waitFor();
  });

  it("stays at the chosen message when a search is cleared, as the inspector does", async () => {
    await start();
    for (const [command, name] of [
      ["Open history", /^History:/],
      ["Compact session", /^Before:/],
    ]) {
      await window.command(command);
      const region = window.inspector.getByRole("region", { name });
      const search = window.inspector.getByRole("searchbox");
      await region.waitFor();
      await search.fill("Task 17:");
      await region.locator("mark", { hasText: "Task 17:" }).click();
      await search.fill("");
      await region.getByText("Reading part 1 of the checkout code for task 17.").waitFor();
      await window.inView(region.locator(".row.selected", { hasText: "Task 17:" }));

      await search.fill("zeppelin");
      await region.getByText("No message holds “zeppelin”.").waitFor();
      await search.fill("_5_2_1_rule3 ");
      await region.getByRole("button", { name: "Show in place" }).click();
      await region.getByText("The cause in task 5 ").waitFor();
      assert.equal(await search.inputValue(), "");
    }
  });

  it("opens at a line of the summary, and at a finding", async () => {
    await start(turns(12));
    const backToInspector = () => window.page.getByRole("tab", { name: /^Compact:/ }).click();
    await window.command("Compact session");
    const link = window.summary.locator(".reference").nth(2);
    const line = await link.innerText();
    await link.click();
    await window.inView(chosen().getByText(line, { exact: true }));
    await window.command("View: Close Editor");

    await backToInspector();
    await window.strike(turn(3).prompt);
    await window.verdict("Lossy");
    await window.press("Open in history");
    await opensAt("Task 3:");
  });

  it("is one stop for Tab, and is walked by the arrow keys", async () => {
    await start();
    await window.command("Compact session");
    const before = window.inspector.getByRole("region", { name: /^Before:/ });
    await before.getByText("Cut: what follows").waitFor();
    await window.inspector.getByRole("combobox").press("Shift+Tab");
    await window.page.keyboard.press("Shift+Tab");
    assert.equal(await window.inspector.locator(":focus").innerText(), "Other");

    await before.press("Home");
    await window.inView(before.getByText("Task 1:"));
    for (const text of ["Task 1:", "Reading part 1", "1 tool call"]) {
      await before.press("ArrowDown");
      await before.locator(".row.selected", { hasText: text }).waitFor();
    }
    await before.press("Enter");
    await before.getByText("checkout_1_1_1_rule1 ").waitFor();
  });
});
