// VS Code's commands for its chat. All of them act on the chat that last had the focus.
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { commands, env, extensions, Uri, version, window } from "vscode";
import { type Json, object, objects, tryParse } from "../../core/json.ts";

export const hasCopilotChat = (): boolean => !!extensions.getExtension("GitHub.copilot-chat");

export const runInChat = (options: Json): Thenable<unknown> =>
  commands.executeCommand("workbench.action.chat.open", options);

export const revealChat = (id: string): Thenable<unknown> =>
  commands.executeCommand(
    "vscode.open",
    Uri.parse(`vscode-chat-session://local/${Buffer.from(id).toString("base64url")}`),
  );

export const decodeChatId = ({ path }: Pick<Uri, "path">): string => Buffer.from(path.slice(1), "base64url").toString();

/** Writes nothing if no chat is open. */
export const exportChat = (file: string): Thenable<unknown> =>
  commands.executeCommand("workbench.action.chat.export", Uri.file(file));

/** The chat's requests as they are now, which its file shows only later. */
export async function focusedRequests(): Promise<Json[]> {
  const folder = await mkdtemp(join(tmpdir(), "foldcheck-"));
  try {
    const file = join(folder, "chat.json");
    await exportChat(file);
    return objects(object(tryParse(await readFile(file, "utf8").catch(() => ""))).requests);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The oldest VS Code that is known to honour `preserveInput`. */
const PRESERVES_INPUT_FROM = 139;
const WOULD_ERASE = "This version of VS Code could erase what you have typed in the chat.";
/** A browser refuses to copy unless the person has just clicked or typed. */
const NOT_COPIED = "(nothing was copied)";

/** Only the clipboard gives an extension the text of the chat's input box. What it held is put back. */
async function copyDraft(): Promise<string> {
  // Without the focus, these commands would act on the active text editor.
  if (!window.state.focused) throw new Error(WOULD_ERASE);
  const held = await env.clipboard.readText();
  try {
    await env.clipboard.writeText(NOT_COPIED);
    await runInChat({});
    await commands.executeCommand("editor.action.selectAll");
    await commands.executeCommand("editor.action.clipboardCopyAction");
    const draft = await env.clipboard.readText();
    if (draft === NOT_COPIED) throw new Error(WOULD_ERASE);
    return draft.trim() ? draft : "";
  } finally {
    await env.clipboard.writeText(held);
  }
}

/** Sends a query in the focused chat, and leaves the person's draft in its input box. */
export async function sendKeepingDraft(options: Json): Promise<void> {
  const draft = Number(version.split(".")[1]) < PRESERVES_INPUT_FROM ? await copyDraft() : "";
  try {
    await runInChat({ ...options, preserveInput: true });
  } finally {
    if (draft) await runInChat({ query: draft, isPartialQuery: true });
  }
}

let lastOpening: string | undefined;

/** The text with which this window last started a chat. */
export const findLastOpening = (): string | undefined => lastOpening;

/** Opens a new chat with this text in its input box. The person sends it, so no model is called unasked. */
export async function startCopilotChat(text: string): Promise<void> {
  lastOpening = text;
  const known = await commands.getCommands(true);
  const command = ["workbench.action.chat.newLocalChat", "workbench.action.chat.newChat"].find((id) =>
    known.includes(id),
  );
  if (!command) throw new Error("This editor has no Copilot Chat.");
  await commands.executeCommand(command);
  await runInChat({ query: text, isPartialQuery: true, mode: "agent" });
}
