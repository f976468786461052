// "Set the context window", for a model whose window Foldcheck does not know.
import { ConfigurationTarget, window, workspace } from "vscode";
import { setting } from "../settings.ts";

const UNITS: Record<string, number> = { k: 1e3, m: 1e6 };
/** Anything smaller was surely meant with a unit. */
const SMALLEST = 1000;

/** Takes 200000, 200,000, 200k or 1.5M. */
function parseTokens(text: string): number | undefined {
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?)([km]?)$/.exec(text.toLowerCase().replace(/\s|,(?=\d{3})/g, "")) ?? [];
  const tokens = Math.round(Number(digits) * (UNITS[unit] ?? 1));
  return tokens >= SMALLEST ? tokens : undefined;
}

export async function setWindow(): Promise<void> {
  // The setting overrides every model's window, so it is kept to this workspace where there is one.
  const isInWorkspace = !!workspace.workspaceFolders;
  const typed = await window.showInputBox({
    title: "Set the context window",
    prompt: `In tokens, such as 200k, for every session${isInWorkspace ? " of this workspace" : ""}. Leave it empty to unset it`,
    value: String(setting("contextWindow") ?? ""),
    validateInput: (text) => (!text.trim() || parseTokens(text) ? undefined : "Give a size such as 200k or 1M"),
  });
  if (typed === undefined) return;
  const target = isInWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  await workspace.getConfiguration("foldcheck").update("contextWindow", parseTokens(typed), target);
}
