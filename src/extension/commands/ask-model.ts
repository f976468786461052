// What the person is asked before a model writes or checks a summary.
import { window, workspace } from "vscode";
import type { Action } from "../../protocol/server.ts";
import type { Server } from "../client/server.ts";
import { type Chosen, generation, requireTrust, type Summarizers } from "../models/summarizers.ts";
import { setting } from "../settings.ts";
import { confirm, FOLLOW_UP } from "../views/messages.ts";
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
  const focus = await window.showInputBox({
    ...FOLLOW_UP,
    title,
    prompt: "What should it dwell on? Leave this empty for no focus",
  });
  if (focus === undefined || (chosen && !(await summarizers.askConsent(chosen)))) return undefined;
  return generation(chosen, focus.trim() || undefined);
}

/** The chosen summariser gives the second opinion. `undefined` if the person gave up. */
export async function askForCheck(server: Server, summarizers: Summarizers): Promise<Action | undefined> {
  requireTrust("asks a model");
  if (setting("summarizer") === "offline") {
    const detail = "The model is asked which sentences of the summary the history contradicts.";
    if (!(await confirm("No model is chosen yet.", detail, "Choose summariser"))) return undefined;
    if (!(await chooseSummarizer(server, summarizers))) return undefined;
  }
  const chosen = await summarizers.chosen();
  if (!chosen || !(await summarizers.askConsent(chosen))) return undefined;
  const { summarizer, name } = chosen;
  return { type: "check", summarizer, name, timeLimitMs: generation(chosen).timeLimitMs };
}
