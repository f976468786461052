// What happens when a compaction falls due in the session that the gauge follows.

import { type Disposable, workspace } from "vscode";
import { oneLine, percent, plural } from "../../core/format.ts";
import type { Action, SessionInfo } from "../../protocol/server.ts";
import { formatSaving, isAtRest } from "../../protocol/wording.ts";
import { showWaysForward } from "../commands/queued.ts";
import { setWindow } from "../commands/set-window.ts";
import { DueFolds } from "../due-folds.ts";
import { generation } from "../models/summarizers.ts";
import type { Services } from "../services.ts";
import { markGuessedWindow, nameSession } from "../session-text.ts";
import { currentConfig, saveSettings } from "../settings.ts";
import { offerToConnect } from "./connect-offer.ts";
import { notify, showError } from "./messages.ts";
import { showPassingNotice } from "./passing-notice.ts";

export function watchForDueFolds(services: Services): Disposable {
  const { server, sessions, inspector } = services;
  const dueFolds = new DueFolds({
    sessions,
    config: currentConfig,
    isTrusted: () => workspace.isTrusted,
    findReview: (file) => ({ isOpen: inspector.isReviewing(file), isVisible: inspector.isVisible({ file }) }),
    claim: (file) => server.request("claimOffer", { file }).catch(() => false),
    commit: (info) => commitIfItPasses(services, info),
    suggest(info, message) {
      const offer = offerToConnect(services, info);
      return showPassingNotice(message + offer.sentence, percent(info.tokens, info.window), {
        Review: () => inspector.propose(info.file),
        ...(markGuessedWindow(info) && { "Set the window": setWindow }),
        ...offer.button,
        "Stop suggesting": () => saveSettings({ whenDue: "nothing" }),
      });
    },
  });
  return sessions.onChange(() => server.scanned.then(() => dueFolds.update()).catch(showError));
}

/** Resolves to why it did not try, if it did not. */
async function commitIfItPasses(services: Services, info: SessionInfo): Promise<string | undefined> {
  const { server, summarizers, inspector } = services;
  const target = { file: info.file };
  const act = (action: Action) => server.request("act", { target, action });
  const isForCost = info.dueReason === "cold-cache";
  // Asking a model would cost what the compaction is meant to save.
  const chosen = isForCost ? undefined : await summarizers.chosen();
  if (chosen && !summarizers.hasConsent(chosen)) return `You have not yet agreed to send history to ${chosen.name}.`;
  const wasShowing = inspector.isShowing(target);
  try {
    let view = await act({ type: "start" });
    if (!isAtRest(view.phase)) return "Another compaction of it is under way.";
    if (chosen) view = await act(generation(chosen));
    const { comparison, notice } = view;
    if (!comparison || (inspector.isShowing(target) && !wasShowing)) return;
    const hasFailed = chosen && notice;
    let dropped = "";
    if (!hasFailed && !comparison.isEdited) {
      dropped = describeDropped(await server.request("dropDoubts", target));
      const { revision } = (dropped && (await act({ type: "show" })).comparison) || comparison;
      view = await act({ type: "accept", revision, approval: { by: "gate" } });
    }
    const { done } = view;
    if (!done && isForCost) return undefined;
    if (!done && dropped) notify("info", `The summary needs your review.${dropped}`);
    if (!done) return void (await inspector.open(target, "show"));
    const saving = formatSaving(done.tokensBefore ?? 0, done.tokensAfter ?? 0);
    const cause = isForCost ? " Its cache had gone cold." : "";
    const headline = done.outcome === "queued" ? "Queued a compaction of" : "Compacted";
    notify("info", `${headline} ${nameSession(info)}: ${saving}.${cause}${dropped} ${done.advice}`, {
      Undo: () => inspector.undo({ ...target, compaction: done.compaction }),
      ...(done.outcome === "queued" && showWaysForward(info.file)),
    });
  } finally {
    if (!inspector.isShowing(target)) await act({ type: "close" });
  }
}

function describeDropped(sentences: string[]): string {
  if (!sentences.length) return "";
  const quoted = sentences.map((sentence) => `“${oneLine(sentence, 160)}”`).join(" ");
  return ` Dropped ${plural(sentences.length, "sentence")} that the history does not support: ${quoted}`;
}
