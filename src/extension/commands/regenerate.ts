import { window, workspace } from "vscode";
import type { Action } from "../../protocol/server.ts";
import type { Server } from "../client/server.ts";
import { type Chosen, generation, type Summarizers } from "../models/summarizers.ts";
import { chooseSummarizer } from "./choose-summarizer.ts";

const title = "Regenerate the summary";

/** Asks for a summariser and for focus text. `undefined` if the person gave up. */
export async function askForGeneration(server: Server, summarizers: Summarizers): Promise<Action | undefined> {
  const usual = await summarizers.chosen().catch(() => undefined);
  const items: { label: string; description?: string; chosen?: Chosen; isSetup?: boolean }[] = [
    ...(usual ? [{ label: usual.name, description: usual.destination, chosen: usual }] : []),
    { label: "Offline", description: "nothing leaves this machine" },
    ...(workspace.isTrusted ? [{ label: "Choose summariser…", isSetup: true }] : []),
  ];
  const item = await window.showQuickPick(items, { title, placeHolder: "Who should write it?" });
  if (!item || (item.isSetup && !(await chooseSummarizer(server, summarizers)))) return undefined;
  const chosen = item.isSetup ? await summarizers.chosen() : item.chosen;
  const focus = await window.showInputBox({ title, prompt: "What should it dwell on? Leave this empty for no focus" });
  if (focus === undefined || (chosen && !(await summarizers.askConsent(chosen)))) return undefined;
  return generation(chosen, focus.trim() || undefined);
}
