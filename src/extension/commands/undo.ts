// Undo, and what the person is told after any change to a session.
import { env, window } from "vscode";
import { formatTokens } from "../../core/format.ts";
import type { Requests } from "../../protocol/server.ts";
import type { Conclusion, Target } from "../../protocol/view.ts";
import type { Server } from "../client/server.ts";
import { requireTrust } from "../models/summarizers.ts";
import { confirm, notify } from "../views/messages.ts";

type Resume = Pick<Conclusion, "command" | "cwd">;

export const copyResume = ({ command = "" }: Resume) => env.clipboard.writeText(command);

export function runResume({ command = "", cwd }: Resume): void {
  requireTrust("starts an agent");
  const terminal = window.createTerminal({ cwd });
  terminal.show();
  terminal.sendText(command);
}

export function tellResult(result: ReturnType<Requests["undo"]>): void {
  const { outcome, reason, advice, command } = result;
  const headline = outcome === "undone" ? "The history is back." : outcome === "queued" ? "Queued." : "Compacted.";
  if (reason) notify(outcome === "kept" ? "warning" : "info", reason);
  else notify("info", `${headline} ${advice}`, command ? { "Copy resume command": () => copyResume(result) } : {});
}

/** Reverses the newest compaction in force, which must be the target's if that names one. `undefined` if declined. */
export async function undo(server: Server, target: Target): Promise<ReturnType<Requests["undo"]> | undefined> {
  const restored = await server.request("previewUndo", target);
  if (restored && restored.tokens > restored.window) {
    const detail =
      `The history is about ${formatTokens(restored.tokens)} tokens, and the window holds ` +
      `${formatTokens(restored.window)}. Compact it again before you resume, or use Repair instead.`;
    if (!(await confirm("The restored history would overflow the window.", detail, "Restore anyway"))) return undefined;
  }
  return server.request("undo", { file: target.file });
}

export async function cancelQueued(server: Server, file: string): Promise<void> {
  if (!(await server.request("cancelQueued", { file }))) notify("info", "Nothing is queued for this session any more.");
}
