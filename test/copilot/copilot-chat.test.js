// One chat of real Copilot Chat, taken through everything in order.
import assert from "node:assert/strict";
import { join } from "node:path";
import { foldcheck } from "../support/cli.js";
import { startMock } from "../support/mock/index.js";
import { makeScratch } from "../support/scratch.js";
import { turns, writeSession } from "../support/sessions/index.js";
import { until } from "../support/until.js";
import { MODEL, startCopilot } from "./chat.js";

const RULE = "Never use tabs in the tariff files.";
const DETAIL = "zone 77 costs 4177 cents";
const TARIFF = Array.from({ length: 400 }, (_, zone) => `zone ${zone} costs ${4100 + zone} cents an hour`).join("\n");
const OURS = "<previous-context-summary>";

describe("Copilot Chat", () => {
  let scratch;
  let mock;
  let window;
  let chat;
  let file;
  before(async () => {
    scratch = makeScratch();
    mock = await startMock();
    assert.equal((await foldcheck(scratch, "companion", "install", "copilot-chat")).status, 0);
    ({ window, chat } = await startCopilot(scratch, mock));
    await chat.open();
  });
  after(async () => {
    await window?.stop();
    await mock.close();
    scratch.remove();
  });

  const status = async () => (await foldcheck(scratch, "status", file, "--json")).json;
  const audit = async () =>
    (await foldcheck(scratch, "audit", file, "--json")).json.map(
      ({ by, verdict, undone }) => `${by} ${verdict}${undone ? " undone" : ""}`,
    );
  const saved = (tokens) => until("the chat to be saved", async () => (await status()).recordedTokens === tokens);
  const click = (text, name) => window.toast(text).getByRole("button", { name, exact: true }).click();
  async function reloadBy(text, button) {
    await Promise.all([window.page.waitForEvent("load"), click(text, button)]);
    await window.gauge.waitFor();
    await chat.open();
  }

  it("shows the usage that Copilot recorded", async () => {
    const filePath = scratch.write("tariff.txt", TARIFF);
    const toolCalls = [{ name: "read_file", args: { filePath, startLine: 1, endLine: 400 } }];
    const answer = { text: "The tariff has 400 zones, each a cent dearer than the last.", promptTokens: 23_000 };
    await chat.send(`Read tariff.txt and tell me how the zones are priced. ${RULE}`, { toolCalls }, answer);
    await window.gauge.getByText("23%").waitFor();
    [file] = scratch.find(join(scratch.root, "data"), /chatSessions.*\.jsonl$/);
    const { agent, recordedTokens, window: size, live, protection } = await status();
    assert.deepEqual([agent, recordedTokens, size, live], ["copilot-chat", 23_000, 100_000, true]);
    assert.equal(protection, "restored-after");
    await chat.view.locator(".chat-context-usage-widget").click();
    assert.match(await window.page.locator(".chat-context-usage-details").innerText(), /\b23(\.0)?K \/ 108/);
    await window.page.keyboard.press("Escape");
  });

  it("folds the open chat while another has the focus, and puts the person's model back", async () => {
    await chat.type("Half a thought");
    await window.command("Chat: New Chat Editor");
    const asked = mock.requests.length;
    await window.command("Foldcheck: Compact session");
    await window.verdict("Pass");
    await window.press("Accept");
    await until("the fold", async () => (await audit()).join() === "foldcheck pass");
    assert.deepEqual(
      mock.requests.slice(asked).filter(({ tools }) => tools.length),
      [],
    );
    await window.outcome("Compacted");
    await chat.hasModel();
    await chat.view.locator(".chat-input-toolbars").getByText(MODEL).first().click();
    const picker = window.page.locator(".action-widget", { hasText: MODEL });
    assert.doesNotMatch(await picker.innerText(), /Foldcheck/);
    await window.page.keyboard.press("Escape");
    await chat.input.getByText("Half a thought").waitFor();
    await chat.input.click();
    await window.page.keyboard.press("Control+a");
    await window.page.keyboard.press("Backspace");

    const toolCalls = [{ name: "foldcheck_recall", args: { query: "zone 77 costs" } }];
    const answer = { text: "Zone 77 costs that much.", promptTokens: 15_000 };
    const { text } = await chat.send("What does zone 77 cost?", { toolCalls }, answer);
    assert.deepEqual(
      [OURS, RULE, "zone 200 costs"].map((part) => text.includes(part)),
      [true, true, false],
    );
    await saved(15_000);
  });

  it("has answered the agent's recall from the folded history", () => {
    const read = mock.lastTurn.messages.findLast(({ role }) => role === "tool").text;
    assert.ok(read.includes(DETAIL), read);
  });

  it("inspects an export of the open chat", async () => {
    await window.command("Foldcheck: Inspect an export");
    await window.says("This is an exported chat");
    await window.tidy();
  });

  it("undoes the fold with a reload, and keeps the later turn", async () => {
    await window.command("Foldcheck: Undo");
    await reloadBy("only when this window is reloaded", "Reload window");
    const { text } = await chat.send("Which zone is dearest?", { text: "Zone 399.", promptTokens: 25_000 });
    const parts = [OURS, "zone 200 costs", "What does zone 77 cost?"];
    assert.deepEqual(
      parts.map((part) => text.includes(part)),
      [false, true, true],
    );
    await saved(25_000);
    assert.deepEqual(await audit(), ["foldcheck pass undone"]);
  });

  it("fails its own one-word summary, and puts the record back with the next prompt", async () => {
    await chat.send("/compact ", "Done.");
    await window.toast("fails the check").waitFor();
    assert.ok((await audit()).includes("agent fail"));
    await window.tidy();
    const { text, messages } = await chat.send("Carry on.", { text: "Carrying on.", promptTokens: 14_000 });
    assert.ok(text.includes("foldcheck-record") && text.includes(RULE));
    assert.ok(!messages.some(({ role }) => role === "tool"));
    await saved(14_000);
  });

  it("repairs that summary by an appended fold and a reload", async () => {
    await window.command("Foldcheck: Repair");
    await window.verdict("Pass");
    await window.press("Accept");
    await reloadBy("still queued", "Write it and reload");
    const { text } = await chat.send("And now?", { text: "Nothing is left.", promptTokens: 14_500 });
    assert.deepEqual(
      [OURS, RULE, "Carrying on."].map((part) => text.includes(part)),
      [true, true, true],
    );
  });

  it("offers a new chat where /compact would not last, and sends nothing itself", async () => {
    await chat.send("/compact ", "Done.");
    await click("fails the check", "Repair");
    await window.verdict("Pass");
    await window.press("Accept");
    const asked = mock.turns.length;
    await click("still queued", "New chat");
    await chat.input.getByText("previous-context-summary").first().waitFor();
    assert.equal(mock.turns.length, asked);
    assert.equal((await audit()).filter((line) => line.startsWith("foldcheck")).length, 2);
  });

  it("lets that new chat read a line of the old one", async () => {
    const toolCalls = [{ name: "foldcheck_read", args: { line: 3, session: file } }];
    const { text } = await chat.send("", { toolCalls }, "I have it.");
    assert.ok(text.includes(OURS) && text.includes(RULE));
    const read = mock.lastTurn.messages.findLast(({ role }) => role === "tool").text;
    assert.ok(read.includes(DETAIL), read);
  });

  it("continues another agent's session in a new chat", async () => {
    const session = writeSession("pi", scratch, []);
    session.now = () => new Date().toISOString();
    session.append(turns(3));
    await until("the gauge to follow it", async () => /^Pi's/.test(await window.gauge.getAttribute("aria-label")));
    await window.tidy();
    await window.command("Foldcheck: Continue in");
    await window.pick("Copilot Chat");
    await window.press("Accept");
    await window.outcome("Continued in Copilot Chat");
    await chat.input.getByText("previous-context-summary").first().waitFor();
    const { text } = await chat.send("", "I will go on.");
    assert.ok(text.includes("Task 3: find") && !text.includes(RULE));
  });
});
