// VS Code's own language models, which only the extension host can reach.
import { type CancellationToken, LanguageModelChatMessage, lm } from "vscode";
import type { Answer, ModelRequest } from "../../core/summarize/model.ts";

/** Copilot lists these for its own agent sessions. They answer another extension with nothing. */
const SILENT_VENDORS = ["claude-code", "copilotcli"];

/** An id is unique only within its vendor. */
export async function editorModels() {
  const models = ((await lm?.selectChatModels?.()) ?? []).filter(({ vendor }) => !SILENT_VENDORS.includes(vendor));
  return models.map((model) => ({ id: `${model.vendor}/${model.id}`, model }));
}

export async function askEditorModel(
  id: string,
  { system, user }: ModelRequest,
  token: CancellationToken,
): Promise<Answer> {
  const found = (await editorModels()).find((each) => each.id === id);
  if (!found) throw new Error(`VS Code no longer offers the model ${id}.`);
  // This interface has no system role.
  const messages = [system, user].map((text) => LanguageModelChatMessage.User(text));
  const justification = "Foldcheck asks it to summarise your coding agent's history.";
  const response = await found.model.sendRequest(messages, { justification }, token);
  let text = "";
  try {
    for await (const part of response.text) text += part;
  } catch (error) {
    if (!text) throw error;
    return { text, cutOff: true };
  }
  return { text, cutOff: false };
}
