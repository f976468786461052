// Undo, and what the person is told after any change to a session.
import { formatTokens } from "../../core/format.ts";
import type { Requests } from "../../protocol/server.ts";
import type { Target } from "../../protocol/view.ts";
import type { Server } from "../client/server.ts";
import { confirm, notify } from "../views/messages.ts";
import { showWaysForward } from "./queued.ts";
import { copyResume } from "./resume.ts";

export function tellResult(file: string, result: ReturnType<Requests["undo"]>): void {
  const { outcome, reason, advice, resume } = result;
  if (reason) notify(outcome === "kept" ? "warning" : "info", reason);
  else if (outcome === "queued") notify("info", `Queued. ${advice}`, showWaysForward(file));
  else {
    const headline = outcome === "undone" ? "The history is back." : "Compacted.";
    notify("info", `${headline} ${advice}`, resume ? { "Copy resume command": () => copyResume(result) } : {});
  }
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
  return server.request("undo", target);
}
