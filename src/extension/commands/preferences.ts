// What the person can set for one session: its pins and its brief.
import { Uri, window, workspace } from "vscode";
import type { Server } from "../client/server.ts";

/** `place` is the folder that the session works in. */
export async function addPin(server: Server, file: string, place = file): Promise<void> {
  const title = "Pin a fact";
  const text = (await window.showInputBox({ title, prompt: "Every summary will quote this word for word" }))?.trim();
  if (!text) return;
  const folder = workspace.getWorkspaceFolder(Uri.file(place))?.uri.fsPath ?? place;
  const owners = [
    { label: "This session", owner: file },
    ...(folder === file ? [] : [{ label: "Every session of this workspace", owner: folder }]),
  ];
  const picked = await window.showQuickPick(owners, { title, placeHolder: "For which sessions?" });
  if (picked) await server.request("setPin", { pin: { text, owner: picked.owner }, isPinned: true });
}

export async function chooseBrief(server: Server, file: string): Promise<void> {
  const items = [
    { label: "As in the settings", brief: null },
    { label: "coding", detail: "Goals, constraints, decisions, what tools found, work in progress", brief: "coding" },
    {
      label: "conversation",
      detail: "What you said of yourself, requests, corrections, promises",
      brief: "conversation",
    },
    { label: "A file of my own…", brief: undefined },
  ];
  const picked = await window.showQuickPick(items, { placeHolder: "What should a model put first for this session?" });
  if (!picked) return;
  const brief = picked.brief === undefined ? (await window.showOpenDialog())?.[0]?.fsPath : picked.brief;
  if (brief !== undefined) await server.request("setBrief", { file, brief });
}
