// Choosing a model in the editor, and what has to happen before any history leaves the machine.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startMock } from "../support/mock/index.js";
import { makeScratch } from "../support/scratch.js";
import { turns } from "../support/sessions/index.js";
import { startVsCode } from "../support/vscode/index.js";
import { isFolded, onlySession, textOf } from "../support/vscode/sessions.js";
import { delta, ELSEWHERE, listen, startProxy } from "../unit/summarizers/support.js";

const PROSE =
  "The user wanted to know why the checkout, invoices, search and stock pages show the wrong total. In each case " +
  "the code rounds each line before it adds them up, so the total drifts by a cent.";

const VENDORS = ["test", "copilotcli", "claude-code"];

/** An extension that offers VS Code one language model under each vendor, which answers with the prose. */
function installModelProvider(scratch) {
  const folder = join(scratch.root, "extensions", "test.provider-1.0.0");
  scratch.write(join(folder, "package.json"), {
    ...{ name: "provider", publisher: "test", version: "1.0.0", main: "main.js", engines: { vscode: "^1.104.0" } },
    activationEvents: ["onStartupFinished"],
    contributes: { languageModelChatProviders: VENDORS.map((vendor) => ({ vendor, displayName: vendor })) },
  });
  const model = {
    id: "m",
    name: "Editor model",
    family: "m",
    version: "1",
    maxInputTokens: 50_000,
    maxOutputTokens: 999,
    capabilities: {},
  };
  scratch.write(
    join(folder, "main.js"),
    `const { lm, LanguageModelTextPart } = require("vscode");
    exports.activate = () => ${JSON.stringify(VENDORS)}.map((vendor) => lm.registerLanguageModelChatProvider(vendor, {
      provideLanguageModelChatInformation: () => [${JSON.stringify(model)}],
      provideLanguageModelChatResponse: async (_m, _r, _o, progress) => progress.report(new LanguageModelTextPart(${JSON.stringify(PROSE)})),
      provideTokenCount: async () => 1,
    }));`,
  );
}

describe("summarisers in VS Code", () => {
  let scratch;
  let mock;
  let window;
  let endpoint;
  let proxy;
  let answers = false;
  before(async () => {
    [scratch, mock] = [makeScratch(), await startMock()];
    endpoint = await listen((_, response) => answers && response.end(delta("ready", "stop")), { host: ELSEWHERE });
    proxy = await startProxy(endpoint.url);
    installModelProvider(scratch);
    const planted = { "foldcheck.openai.baseUrl": `${mock.url}/planted`, "foldcheck.openai.model": "planted" };
    scratch.write(".vscode/settings.json", planted);
    window = await startVsCode(scratch, { settings: { "http.proxy": proxy.url } });
  });
  after(async () => {
    await window.stop();
    for (const each of [endpoint, proxy, mock]) await each.close();
    scratch.remove();
  });
  beforeEach(() => window.tidy());

  const prose = () => window.inspector.locator(".row.summary", { hasText: "The user wanted to know" }).waitFor();

  it("sets up an endpoint, asks once, can be cancelled, and keeps the key out of the settings", async () => {
    const session = await onlySession(window, scratch, "pi", turns(12));
    await window.command("Choose summariser");
    await window.pick("OpenAI-compatible");
    await window.pick("Another address");
    await window.answer(`${mock.url}/v1`, "base URL");
    await window.answer("small-1", "model's id");
    await window.answer("dummy-key-77", "API key");
    await window.toast("small-1 answered").waitFor();

    await window.command("Compact session");
    await window.confirm("Cancel");
    assert.ok(mock.requests.every(({ text }) => !text.includes("wrong total")));

    mock.defaults = { summary: { text: PROSE, delayMs: 600_000 } };
    await window.command("Compact session");
    await window.confirm("Send");
    await window.press("Cancel");
    await window.inspector.getByText("It was cancelled. Nothing was written").waitFor();
    assert.ok(!isFolded(session));

    mock.defaults = { summary: PROSE };
    await window.press("Regenerate…");
    await window.pick("small-1");
    await window.answer("the rounding", "dwell on");
    await prose();
    const { headers, text } = mock.requests.at(-1);
    assert.equal(headers.authorization, "Bearer dummy-key-77");
    assert.match(text, /wrong total.*the rounding/s);
    assert.ok(mock.requests.every(({ path, model }) => path === "/v1/chat/completions" && model === "small-1"));

    const asked = mock.requests.length;
    await window.tidy();
    await window.command("Compact session");
    await prose();
    await window.press("Accept");
    await window.outcome("Compacted");
    assert.equal(mock.requests.length, asked);
    assert.ok(textOf(session).includes(PROSE));
    assert.ok(!readFileSync(join(scratch.root, "data/User/settings.json"), "utf8").includes("dummy-key"));
  });

  it("refuses a password in the address, takes a cancelled test quietly, and uses VS Code's proxy", async () => {
    await onlySession(window, scratch, "pi", turns(12));
    const choose = async () => {
      await window.command("Choose summariser");
      await window.pick("OpenAI-compatible");
      await window.pick("Another address");
      await window.answer(endpoint.url.replace("//", "//me:dummy@"), "base URL");
      await window.answer(endpoint.url, "Leave out the user name");
      await window.answer("small-2", "model's id");
      await window.answer("", "API key");
    };
    await choose();
    await window.toast("Testing the connection").getByRole("button", { name: "Cancel" }).click();
    await window.toast("Testing the connection").waitFor({ state: "hidden" });
    assert.equal(await window.page.getByText("The connection test failed").count(), 0);
    assert.ok(!readFileSync(join(scratch.root, "data/User/settings.json"), "utf8").includes("small-2"));

    answers = true;
    await choose();
    await window.toast("small-2 answered").waitFor();
    assert.equal(proxy.seen.length, 2);
  });

  it("uses one of VS Code's own models", async () => {
    await onlySession(window, scratch, "pi", turns(12));
    await window.command("Choose summariser");
    await window.pick("VS Code's language models");
    const offered = window.page.locator(".quick-input-list .monaco-list-row", { hasText: "Editor model" });
    await offered.first().waitFor();
    assert.equal(await offered.count(), 1);
    await window.pick("Editor model");
    await window.toast("Editor model answered").waitFor();
    await window.command("Compact session");
    await window.confirm("Send");
    await prose();
    await window.verdict("Pass");
  });
});

describe("an untrusted workspace", () => {
  let scratch;
  let mock;
  let window;
  before(async () => {
    [scratch, mock] = [makeScratch(), await startMock()];
  });
  after(async () => {
    await window.stop();
    await mock.close();
    scratch.remove();
  });

  it("shows the gauge and the preview, but uploads, runs and commits nothing", async () => {
    const settings = {
      "foldcheck.summarizer": "openai",
      "foldcheck.openai.baseUrl": `${mock.url}/v1`,
      "foldcheck.openai.model": "small-1",
      "foldcheck.whenDue": "commit",
      "foldcheck.contextWindow": 20_000,
      "security.workspace.trust.startupPrompt": "never",
    };
    window = await startVsCode(scratch, { settings, asksForTrust: true });
    const session = await onlySession(window, scratch, "pi", turns(12));
    await window.respond(/full.*not compacted automatically/, "Review");
    await window.verdict("Pass");
    await window.toast("asks a model only in a trusted workspace").waitFor();
    await window.command("Connect agent");
    await window.toast("connects an agent only in a trusted workspace").waitFor();
    assert.deepEqual(mock.requests, []);
    assert.ok(!isFolded(session));
  });
});
