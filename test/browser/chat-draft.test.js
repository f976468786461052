// The draft in the chat's input box, in a VS Code whose command for the chat overwrites it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { root } from "../../scripts/tools/install.js";
import { makeScratch } from "../support/scratch.js";
import { startVsCode } from "../support/vscode/index.js";

/** That VS Code has no Copilot, so a command of this extension puts a query into the chat as Accept does. */
function installSender(scratch) {
  const folder = join(scratch.root, "extensions", "test.sender-1.0.0");
  scratch.write(join(folder, "package.json"), {
    ...{ name: "sender", publisher: "test", version: "1.0.0", main: "main.js", engines: { vscode: "^1.104.0" } },
    contributes: { commands: [{ command: "test.send", title: "Send a test query" }] },
  });
  const contents = `
    import { commands, window } from "vscode";
    import { sendKeepingDraft } from "./src/extension/copilot/chat-commands.ts";
    const send = () => sendKeepingDraft({ query: "/compact", isPartialQuery: true });
    export const activate = () =>
      commands.registerCommand("test.send", () => send().then(() => void window.showInformationMessage("Sent")));`;
  const options = { bundle: true, platform: "node", format: "cjs", external: ["vscode"] };
  buildSync({ ...options, stdin: { contents, resolveDir: root }, outfile: join(folder, "main.js") });
}

describe("a query to the chat", () => {
  let scratch;
  let window;
  before(async () => {
    scratch = makeScratch();
    installSender(scratch);
    window = await startVsCode(scratch, { settings: { "chat.disableAIFeatures": false } });
  });
  after(async () => {
    await window.stop();
    scratch.remove();
  });

  it("leaves the person's draft and their clipboard as they were", async () => {
    const { page } = window;
    const input = page.locator(".interactive-input-editor .view-lines").last();
    async function send() {
      await window.command("Send a test query");
      await window.toast("Sent").waitFor();
      await window.tidy();
    }
    await window.command("Chat: Open Chat");
    await input.waitFor();
    await page.evaluate(() => navigator.clipboard.writeText("Something else"));
    await send();
    await input.getByText("/compact").click();

    await page.keyboard.press("Control+a");
    await page.keyboard.insertText("Half a thought\nand more");
    await send();
    assert.match(await input.innerText(), /^Half\sa\sthought\nand\smore$/);
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "Something else");
  });
});
