// What can be done about a compaction or an undo that is queued.
import { spawn } from "node:child_process";
import { commands, Disposable } from "vscode";
import { APPLY_ON_CLOSE } from "../../protocol/server.ts";
import { isQueued } from "../../protocol/wording.ts";
import { agentFolders } from "../agent-folders.ts";
import type { Server } from "../client/server.ts";
import type { Services } from "../services.ts";
import { confirm, notify } from "../views/messages.ts";

const NOTHING_QUEUED = "Nothing is queued for this session any more.";

export const reloadWindow = () => commands.executeCommand("workbench.action.reloadWindow");

/** A notification's button. The inspector of a session with a queued job lists the ways. */
export const showWaysForward = (file: string) => ({
  "Show options": () => commands.executeCommand("foldcheck.compact", file),
});

export async function cancelQueued(server: Server, file: string): Promise<void> {
  if (!(await server.request("cancelQueued", { file }))) notify("info", NOTHING_QUEUED);
}

/** The inspector shows what comes of it. */
export async function applyNow(server: Server, file: string, agentName: string): Promise<void> {
  const detail = `It looks open to Foldcheck. If ${agentName} still has it open, it carries on without the change.`;
  if (!(await confirm("Is the session closed?", detail, "Apply now"))) return;
  const result = await server.request("applyNow", { file });
  if (!result) notify("info", NOTHING_QUEUED);
  else if (result.outcome === "queued") notify("info", `The session is open. ${result.advice}`);
}

/**
 * An agent's panel lets go of a session only as its window closes or reloads, and the next window reopens it at once.
 * So the queued jobs are left to a process that outlives this window. VS Code disposes of this however it closes.
 */
export const applyQueuedOnClose = ({ server, sessions }: Services): Disposable =>
  new Disposable(() => {
    const files = sessions.all.flatMap(({ file, phase }) => (isQueued(phase) ? file : []));
    if (!files.length) return;
    const env = { ...process.env, ...agentFolders(), ELECTRON_RUN_AS_NODE: "1" };
    const options = { env, detached: true, stdio: "ignore", windowsHide: true } as const;
    spawn(process.execPath, [server.module, APPLY_ON_CLOSE, ...files], options).unref();
  });
