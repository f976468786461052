// Pi's own compactions. Pi says when and where; the summary and whether it counts are ours.

import { explain } from "../../core/explain-error.ts";
import type { Json } from "../../core/json.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { planCut, proposeByModel, readSessionBrief } from "../../engine/compact.ts";
import { type Decision, decide, decideAtOnce, keep, logError, standAside } from "../../engine/companion.ts";
import { readConfig } from "../../engine/stored-config.ts";
import type { BeforeCompact, CompactAnswer, Context } from "./api.ts";
import { wrapSessionModel } from "./model.ts";
import { addressIn, openHeld, tell } from "./session.ts";

export class PiCompactions {
  /** Pi asks again at every check, so a refusal stands until the model or the compaction in force changes. */
  private refused?: string;

  async answer(event: BeforeCompact, context: Context): Promise<CompactAnswer> {
    const usage: Json = {};
    const decision = await this.consider(event, context, usage).catch(async (error) => {
      await logError("pi", error);
      if (event.reason !== "overflow") return keep(explain(error));
      return standAside((await addressIn(context)) ?? "", explain(error));
    });
    if (!decision || event.signal.aborted) return { cancel: true };
    const isPlain = decision.outcome === "fold" && !decision.isFallback;
    tell(context, decision.notice, isPlain ? "info" : "warning");
    if (decision.outcome !== "fold") return decision.outcome === "keep" ? { cancel: true } : undefined;
    const { summary, mark } = decision.fold;
    const { firstKeptEntryId, tokensBefore } = event.preparation;
    const spent = Object.keys(usage).length ? { usage } : {};
    return { compaction: { summary, firstKeptEntryId, tokensBefore, details: { foldcheck: mark }, ...spent } };
  }

  /** Gives nothing if the person has been told already that the history is kept. */
  private async consider(event: BeforeCompact, context: Context, usage: Json): Promise<Decision | undefined> {
    const { reason, signal, customInstructions: focus } = event;
    const opened = await openHeld(context);
    const { session } = opened;
    const state = [session.id, context.model?.provider, context.model?.id, compactionInForce(session)?.id].join();
    const wasRefused = reason !== "manual" && this.refused === state;
    if (wasRefused && reason === "threshold") return undefined;

    // Pi's first kept entry may be one that sends nothing to the model.
    const ids = event.branchEntries.map(({ id }) => id);
    const kept = new Set(ids.slice(ids.indexOf(event.preparation.firstKeptEntryId)));
    const cut = session.context.findIndex(({ id, isSummary }) => !isSummary && kept.has(id));
    const plan = await planCut(opened, cut < 0 ? session.context.length : cut);
    const { "connectedAgents.summary": summary, maxSummaryTokens } = await readConfig(session.cwd);
    const computed = summary === "record" && (await decideAtOnce(plan, { focus, maxSummaryTokens }));
    if (computed) return computed;

    const model = wrapSessionModel(context, usage);
    const asked = wasRefused
      ? { outcome: "cancel" as const, reason: "The model's earlier summary was not used." }
      : await proposeByModel(plan, {
          model,
          author: opened.agent.name,
          brief: await readSessionBrief(session.file),
          focus,
          maxSummaryTokens,
          signal,
        });
    if (asked.outcome === "stand-aside")
      return standAside(session.file, model ? asked.reason : "Pi has no model to ask.");

    const attempt = asked.outcome === "summary" ? asked.proposal : asked.reason;
    const decision = await decide({ plan, attempt, isFull: reason === "overflow", maxSummaryTokens, signal });
    if (decision.outcome === "keep" && !signal.aborted) this.refused = state;
    return decision;
  }
}
