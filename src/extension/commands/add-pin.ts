// "Pin a fact", for one session or for every folder of the workspace.
import { window } from "vscode";
import { oneLine } from "../../core/format.ts";
import type { Server } from "../client/server.ts";
import { workspaceFolders } from "../settings.ts";
import { FOLLOW_UP, notify } from "../views/messages.ts";

export async function addPin(server: Server, file: string): Promise<void> {
  const title = "Pin a fact";
  const text = (await window.showInputBox({ title, prompt: "Every summary will quote this word for word" }))?.trim();
  if (!text) return;
  const folders = workspaceFolders();
  const scopes = [
    { label: "This session", pin: { text, owner: file } },
    ...(folders[0] ? [{ label: "Every session of this workspace", pin: { text, owner: folders[0], folders } }] : []),
  ];
  const picked = await window.showQuickPick(scopes, { ...FOLLOW_UP, title, placeHolder: "For which sessions?" });
  if (!picked) return;
  await server.request("setPin", { pin: picked.pin, isPinned: true });
  notify("info", `Pinned for ${picked.label.toLowerCase()}: “${oneLine(text, 120)}”`);
}
