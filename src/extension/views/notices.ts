// Tells the person what has happened to a session without their doing.
import { commands, type Disposable } from "vscode";
import type { Services } from "../services.ts";
import { setting } from "../settings.ts";
import { notify } from "./messages.ts";

export function relayNotices({ server, sessions, inspector }: Services): Disposable {
  return server.on("notice", (notice) => {
    const { file } = notice;
    const agent = sessions.get(file)?.agentName ?? "The agent";
    if (notice.type === "review") return void inspector.open({ file });
    if (!setting("notifications")) return;
    switch (notice.type) {
      case "failed": {
        const target = { file, compaction: notice.compaction };
        return notify("warning", `${agent} replaced its history by a summary that fails the check. ${notice.reason}`, {
          "Restore history": () => inspector.undo(target),
          Repair: () => inspector.open({ file }, "repair"),
          Inspect: () => inspector.open(target),
        });
      }
      case "returned":
        if (inspector.isShowing({ file })) return;
        return notify("warning", `The queued compaction was not applied. ${notice.reason}`, {
          Review: () => inspector.open({ file }),
        });
      case "lost":
        return notify("warning", `${agent} was still running, and carried on without the compaction. Close it first.`, {
          "Apply again": () => commands.executeCommand("foldcheck.applyAgain", file),
        });
      case "applied":
        if (inspector.isShowing({ file })) return;
        return notify("info", `The queued ${notice.isUndo ? "undo" : "compaction"} of ${agent}'s session is applied.`);
    }
  });
}
