// Real Copilot Chat in code-server, with no login, on the mock as a custom endpoint.
import { join } from "node:path";
import { codeServerWithCopilot } from "../../scripts/tools/vscode.js";
import { until } from "../support/until.js";
import { startVsCode } from "../support/vscode/index.js";

export const MODEL = "Mock model";

class Chat {
  constructor(window, mock) {
    Object.assign(this, { window, mock });
    this.view = window.page.locator(".part.auxiliarybar .interactive-session");
    this.input = this.view.locator(".interactive-input-editor .monaco-editor").last();
  }

  /** Opens the chat view, and waits until the mock is its model. */
  async open() {
    await this.window.command("Chat: Open Chat");
    await this.hasModel();
  }

  hasModel() {
    return this.view.locator(".chat-input-toolbars").getByText(MODEL).first().waitFor();
  }

  async type(text) {
    await this.input.click();
    await this.window.page.keyboard.insertText(text);
  }

  /** Sends a prompt that the mock answers with these replies, and gives the first request that it caused. */
  async send(prompt, ...replies) {
    const seen = this.mock.turns.length;
    this.mock.reply(...replies);
    await this.type(prompt);
    await this.view.locator(".chat-execute-toolbar").getByRole("button", { name: /^Send/ }).first().click();
    await this.window.page.mouse.move(700, 400);
    await until("the mock to be asked", () => this.mock.turns.length >= seen + replies.length, 90_000);
    await until("the turn to end", async () => !(await this.view.locator(".chat-response-loading").count()));
    return this.mock.turns[seen];
  }
}

export async function startCopilot(scratch, mock) {
  const model = { id: "mock-model", name: MODEL, url: `${mock.url}/v1/chat/completions`, toolCalling: true };
  const models = [{ ...model, vision: false, maxInputTokens: 100_000, maxOutputTokens: 8000 }];
  scratch.write(join(scratch.root, "data", "User", "chatLanguageModels.json"), [
    { name: "Mock", vendor: "customendpoint", apiType: "chat-completions", models },
  ]);
  const settings = { "chat.disableAIFeatures": false };
  const window = await startVsCode(scratch, { editor: codeServerWithCopilot(), settings });
  // Copilot starts disabled, and this enables it.
  await window.command("Chat: Manage Language Models");
  await window.page.getByText(MODEL).first().waitFor();
  await window.page.keyboard.press("Escape");
  return { window, chat: new Chat(window, mock) };
}
