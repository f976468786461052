// "Pin a fact", for one session or for every folder of the workspace.
import { window } from "vscode";
import { oneLine } from "../../core/format.ts";
import type { Server } from "../client/server.ts";
import { workspaceFolders } from "../settings.ts";
import { FOLLOW_UP, notify } from "../views/messages.ts";

/** Without a session, the pin is the workspace's. */
export async function addPin(server: Server, file?: string): Promise<void> {
  const folders = workspaceFolders();
  const scopes = [
    ...(file ? [{ label: "This session", scope: { owner: file } }] : []),
    ...(folders[0] ? [{ label: "Every session of this workspace", scope: { owner: folders[0], folders } }] : []),
  ];
  if (!scopes.length) return notify("info", "A pin belongs to a session or a workspace. Open a folder first.");
  const title = "Pin a fact";
  const text = (await window.showInputBox({ title, prompt: "Every summary will quote this word for word" }))?.trim();
  if (!text) return;
  const options = { ...FOLLOW_UP, title, placeHolder: "For which sessions?" };
  const picked = scopes.length > 1 ? await window.showQuickPick(scopes, options) : scopes[0];
  if (!picked) return;
  await server.request("setPin", { pin: { text, ...picked.scope }, isPinned: true });
  notify("info", `Pinned for ${picked.label.toLowerCase()}: “${oneLine(text, 120)}”`);
}
