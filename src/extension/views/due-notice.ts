// What happens when a compaction falls due in the session that the gauge follows.
import { type Disposable, workspace } from "vscode";
import { oneLine, percent, plural } from "../../core/format.ts";
import type { Action, SessionInfo } from "../../protocol/server.ts";
import { formatSaving, isAtRest } from "../../protocol/wording.ts";
import { showWaysForward } from "../commands/queued.ts";
import { generation } from "../models/summarizers.ts";
import type { Services } from "../services.ts";
import { saveSettings, setting } from "../settings.ts";
import { offerToConnect } from "./connect-offer.ts";
import { notify, showError } from "./messages.ts";

export function watchForDueFolds(services: Services): Disposable {
  const { server, sessions, inspector } = services;
  let considered: SessionInfo | undefined;

  async function consider(): Promise<void> {
    await server.scanned;
    const [info, mode] = [sessions.followed, setting("whenDue")];
    if (!info?.due || info === considered || mode === "nothing") return;
    const isDraft = info.phase === "draft";
    if (!(isAtRest(info.phase) || isDraft) || (mode === "commit" && sessions.isJustPicked)) return;
    considered = info;
    // The claim is stored, so that neither a refusal, a restart nor a second window leads to a second offer.
    const isOurs = await server.request("claimOffer", { file: info.file }).catch(() => false);
    if (!isOurs) return;
    // A draft, or a proposal that is open, is the person's to finish.
    const isTheirs = isDraft || inspector.isReviewing(info.file);
    if (isTheirs && inspector.isVisible({ file: info.file })) return;
    const isSafe = info.live !== null && !info.rewrites && !info.readOnly && !info.untested;
    const mayCommit = mode === "commit" && !isTheirs && workspace.isTrusted && isSafe;
    await (mayCommit ? commitIfItPasses(services, info) : suggest(services, info));
  }
  return sessions.onChange(() => consider().catch(showError));
}

function suggest(services: Services, info: SessionInfo): void {
  const { file, agentName, tokens, window } = info;
  const offer = offerToConnect(services, info);
  notify("info", `${agentName}'s context is ${percent(tokens, window)}% full.${offer.sentence}`, {
    Review: () => services.inspector.propose(file),
    ...offer.button,
    "Stop suggesting": () => saveSettings({ whenDue: "nothing" }),
  });
}

async function commitIfItPasses(services: Services, info: SessionInfo): Promise<void> {
  const { server, summarizers, inspector } = services;
  const target = { file: info.file };
  const act = (action: Action) => server.request("act", { target, action });
  const chosen = await summarizers.chosen();
  if (chosen && !summarizers.hasConsent(chosen)) return suggest(services, info);
  const wasShowing = inspector.isShowing(target);
  try {
    let view = await act({ type: "start" });
    if (!isAtRest(view.phase)) return suggest(services, info);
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
    if (!done && dropped) notify("info", `The summary needs your review.${dropped}`);
    if (!done) return void (await inspector.open(target, "show"));
    const saving = formatSaving(done.tokensBefore ?? 0, done.tokensAfter ?? 0);
    const headline = done.outcome === "queued" ? "Queued a compaction of" : "Compacted";
    notify("info", `${headline} ${info.agentName}'s session: ${saving}.${dropped} ${done.advice}`, {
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
