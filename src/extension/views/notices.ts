// Tells the person what has happened to a session without their doing.

import { commands, type Disposable } from "vscode";
import type { Outcome } from "../../protocol/server.ts";
import { describeOutcome, isLost } from "../../protocol/wording.ts";
import type { Services } from "../services.ts";
import { setting } from "../settings.ts";
import { offerToConnect } from "./connect-offer.ts";
import { notify } from "./messages.ts";

export function relayNotices(services: Services): Disposable {
  const { server, sessions, inspector } = services;
  return server.on("notice", (notice) => {
    const { file } = notice;
    const agent = sessions.get(file)?.agentName ?? "The agent";
    if (notice.type === "review") return void inspector.open({ file }, "show");
    if (!setting("notifications")) return;
    if (notice.type === "outcome") return tellOutcome(services, file, notice.outcome, agent);
    const target = { file, compaction: notice.compaction };
    const offer = offerToConnect(services, sessions.get(file));
    notify(
      "warning",
      `${agent} replaced its history by a summary that fails the check. ${notice.reason}${offer.sentence}`,
      {
        "Restore history": () => inspector.undo(target),
        Repair: () => inspector.open({ file }, "repair"),
        Inspect: () => inspector.open(target),
        ...offer.button,
      },
    );
  });
}

function tellOutcome({ inspector, sessions }: Services, file: string, outcome: Outcome, agent: string): void {
  const message = describeOutcome(outcome, agent);
  const run = (command: string) => () => commands.executeCommand(`foldcheck.${command}`, file);
  const review = { Review: () => inspector.open({ file }, "show") };
  const { type, wasQueued } = outcome;
  if (isLost(type)) notify("warning", message, { "Apply again": run("applyAgain") });
  else if (type === "unchecked") notify("warning", message, { Audit: run("audit") });
  // An inspector in view shows the rest by itself.
  else if (inspector.isVisible({ file })) return;
  else if (type === "stale") notify("warning", message, review);
  else if (type === "undo-refused") notify("warning", message);
  else if (type === "timed-out" || type === "aborted") {
    if (sessions.get(file)?.phase === "draft") notify("warning", `${message} Your draft is kept.`, review);
  } else if (wasQueued && type !== "confirmed") notify("info", message);
}
