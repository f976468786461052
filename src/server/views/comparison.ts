// Turns a proposal or a past compaction into what the inspector shows.
import { randomUUID } from "node:crypto";
import type { Opened } from "../../agents/open.ts";
import { oneLine } from "../../core/format.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { cutPoints, foldsSomething } from "../../core/session/cut.ts";
import { calibrate, estimate } from "../../core/session/gauge.ts";
import type { Entry } from "../../core/session/message.ts";
import { type Compaction, foldedHistory } from "../../core/session/transcript.ts";
import { prepareAudit } from "../../engine/propose/audit.ts";
import { type CutPlan, tokensAfter } from "../../engine/propose/cut-plan.ts";
import type { Proposal } from "../../engine/propose/proposal.ts";
import { digest } from "../../files/store.ts";
import type { Chart, Comparison, FactView } from "../../protocol/view.ts";
import { chartOf } from "./chart.ts";
import { Rows } from "./rows.ts";

/** The part of a comparison that stays the same while its summary is edited. */
export interface Layout {
  rows: Rows;
  fixed: { layout: string; chart: Chart; folded: number; kept: number };
}

function layOut({ agent, session }: Opened, history: Entry[], before: Entry[], kept: Entry[], cuts: number[]): Layout {
  const calibration = calibrate(session, agent.usualPrefix);
  const sides = {
    earlier: foldedHistory(history, before),
    before,
    kept,
    cuts: new Map(cuts.map((cut) => [before[cut]?.id ?? "", cut])),
    scale: calibration.scale,
  };
  const chart = chartOf(session, before, cuts, calibration);
  const folded = foldedHistory(before, kept).length;
  return { rows: new Rows(sides), fixed: { layout: randomUUID(), chart, folded, kept: kept.length } };
}

export function movableCuts({ session: { context } }: Opened): number[] {
  const points = cutPoints(context);
  const first = points.findIndex((cut) => foldsSomething(context, cut));
  return first < 0 ? [] : points.slice(first);
}

export function layOutProposal(plan: CutPlan, canMove: boolean): Layout {
  const { history, context } = plan.session;
  const kept = context.filter((entry, index) => index >= plan.cut || entry.isPrefix);
  return layOut(plan, history, context, kept, canMove && !plan.isRepair ? movableCuts(plan) : []);
}

function factViews({ facts }: Judgement, pinned: string[]): FactView[] {
  const pins = new Set(pinned);
  return facts.map(({ fact: { id, kind, text, mustKeep, source }, status, span }) => {
    return { id, kind, text: oneLine(text, 240), mustKeep, isPinned: pins.has(text.trim()), status, span, source };
  });
}

export const revisionOf = ({ plan, summary, judgement }: Proposal): string =>
  digest(`${plan.cut} ${judgement.verdict} ${summary}`);

export function compareProposal(proposal: Proposal, { fixed }: Layout, author: string, window: number): Comparison {
  const { plan, summary, judgement } = proposal;
  const { verdict, findings, committable } = judgement;
  return {
    ...fixed,
    revision: revisionOf(proposal),
    author,
    isEdited: summary !== proposal.generated,
    summary,
    verdict,
    findings,
    facts: factViews(judgement, plan.material.pins),
    blocked: plan.session.readOnly ?? (committable ? undefined : "This summary cannot be accepted as it stands."),
    cut: plan.cut,
    tokensBefore: plan.tokensBefore,
    tokensAfter: tokensAfter(plan, summary),
    window,
  };
}

export function compareAudit(
  opened: Opened,
  compaction: Compaction,
  window: number,
): Layout & { comparison: Comparison } {
  const { agent, session } = opened;
  const { id, before, after, summary, historyLength } = compaction;
  const kept = after.filter((entry) => !entry.isSummary);
  const layout = layOut(opened, session.history.slice(0, historyLength), before, kept, []);
  const judgement = summary === null ? undefined : prepareAudit(session, compaction).judge(summary);
  const calibration = calibrate(session, agent.usualPrefix);
  const comparison: Comparison = {
    ...layout.fixed,
    revision: id,
    author: compaction.by === "agent" ? agent.name : "Foldcheck",
    isEdited: false,
    summary: summary ?? "",
    verdict: judgement?.verdict ?? "unreadable",
    findings: judgement?.findings ?? [],
    facts: judgement ? factViews(judgement, []) : [],
    blocked: session.readOnly,
    cut: 0,
    tokensBefore: estimate(before, calibration),
    tokensAfter: estimate(after, calibration),
    window,
  };
  return { ...layout, comparison };
}
