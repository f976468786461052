// "Choose this session's brief".
import { window } from "vscode";
import type { Server } from "../client/server.ts";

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
