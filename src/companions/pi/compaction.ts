// Pi's own compactions. Pi says when and where; the summary and whether it counts are ours.
import { randomUUID } from "node:crypto";
import { explain } from "../../core/explain-error.ts";
import type { Json } from "../../core/json.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { logError } from "../../engine/connect/companion-log.ts";
import { readSessionBrief } from "../../engine/preferences/briefs.ts";
import { planCut } from "../../engine/propose/cut-plan.ts";
import { proposeByModel } from "../../engine/propose/proposal.ts";
import { buildFold } from "../../engine/propose/stored-proposal.ts";
import { type Decision, decide, keep, standAside } from "../../engine/review/agent-compaction.ts";
import type { BeforeCompact, CompactAnswer, Context } from "./api.ts";
import { modelOf } from "./model.ts";
import { openHeld, tell } from "./session.ts";

export class Compactions {
  /** Pi asks again at every check, so a refusal stands until the model or the compaction in force changes. */
  private refused?: string;

  async answer(event: BeforeCompact, context: Context): Promise<CompactAnswer> {
    const usage: Json = {};
    const decision = await this.consider(event, context, usage).catch(async (error) => {
      await logError("pi", error);
      return (event.reason === "overflow" ? standAside : keep)(explain(error));
    });
    if (!decision || event.signal.aborted) return { cancel: true };
    const isPlain = decision.outcome === "fold" && decision.proposal.prose !== undefined;
    tell(context, decision.notice, isPlain ? "info" : "warning");
    if (decision.outcome !== "fold") return decision.outcome === "keep" ? { cancel: true } : undefined;
    const { summary, mark } = buildFold(decision.proposal, randomUUID());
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
    const model = modelOf(context, usage);
    const asked = wasRefused
      ? { outcome: "cancel" as const, reason: "The model's earlier summary was not used." }
      : await proposeByModel(plan, { model, brief: await readSessionBrief(session.file), focus, signal });
    if (asked.outcome === "stand-aside") return standAside(model ? asked.reason : "Pi has no model to ask.");

    const attempt = asked.outcome === "summary" ? asked.proposal : asked.reason;
    const decision = await decide({ plan, attempt, isFull: reason === "overflow", signal });
    if (decision.outcome === "keep" && !signal.aborted) this.refused = state;
    return decision;
  }
}
