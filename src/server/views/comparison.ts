// Turns a proposal or a past compaction into what the inspector shows.

import { randomUUID } from "node:crypto";
import type { FoldedHistory } from "../../core/facts/fact.ts";
import { oneLine } from "../../core/format.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { lineReferences } from "../../core/record/references.ts";
import { calibrate, estimate } from "../../core/session/gauge.ts";
import type { Entry } from "../../core/session/message.ts";
import { type Compaction, foldedHistory } from "../../core/session/transcript.ts";
import { accountFor, describeAccount } from "../../core/summary/account.ts";
import {
  auditOne,
  type CutPlan,
  hasEdits,
  movableCuts,
  type Pin,
  type Proposal,
  prepareAudit,
  revisionOf,
  tokensAfter,
} from "../../engine/compact.ts";
import type { Opened } from "../../engine/status.ts";
import type { Side } from "../../protocol/rows.ts";
import type { Chart, Comparison, FactView } from "../../protocol/view.ts";
import { chartOf } from "./chart.ts";
import { authorOf } from "./labels.ts";
import { Rows } from "./rows.ts";
import { afterSections, beforeSections } from "./sides.ts";

/** The part of a comparison that stays the same while its summary is edited. */
export interface RowLayout {
  rows: Rows;
  fixed: { layout: string; chart: Chart; folded: number; kept: number };
}

function layOut(
  { agent, session }: Opened,
  history: Entry[],
  before: Entry[],
  kept: Entry[],
  cuts: number[],
): RowLayout {
  const calibration = calibrate(session, agent.usualPrefix);
  const lists = {
    sections: (side: Side) => (side === "after" ? afterSections(kept) : beforeSections(history, before, kept)),
    cuts: new Map(cuts.map((cut) => [before[cut]?.id ?? "", cut])),
    scale: calibration.scale,
  };
  const chart = chartOf(session, before, cuts, calibration);
  const folded = foldedHistory(before, kept).length;
  return { rows: new Rows(lists), fixed: { layout: randomUUID(), chart, folded, kept: kept.length } };
}

export function layOutProposal(plan: CutPlan, canMove: boolean): RowLayout {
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

function keptIn(summary: string, material: FoldedHistory, scale: number) {
  const account = accountFor(material, summary);
  return {
    account: describeAccount(account, scale),
    messages: account.messages.flatMap(({ entryId, status, span }) => (span ? { entryId, status, span } : [])),
    leftOut: account.messages.flatMap(({ entryId, span }) => (span ? [] : entryId)),
    links: lineReferences(summary),
  };
}

export function compareProposal(proposal: Proposal, { fixed }: RowLayout, window: number): Comparison {
  const { plan, summary, judgement } = proposal;
  const { verdict, findings, committable } = judgement;
  return {
    ...fixed,
    ...keptIn(summary, plan.material, plan.calibration.scale),
    revision: revisionOf(proposal),
    author: plan.isRepair ? "Repaired summary" : (proposal.author ?? "Offline summary"),
    isEdited: hasEdits(proposal),
    summary,
    prose: proposal.edits.prose ?? "",
    verdict,
    findings,
    facts: factViews(judgement, plan.material.pins),
    blocked: committable ? undefined : "This summary cannot be accepted as it stands.",
    cut: plan.cut,
    tokensBefore: plan.tokensBefore,
    tokensAfter: tokensAfter(plan, summary),
    window,
  };
}

export function compareAudit(
  opened: Opened,
  compaction: Compaction,
  pins: Pin[],
  window: number,
): RowLayout & { comparison: Comparison } {
  const { agent, session } = opened;
  const { id, before, after, summary, historyLength } = compaction;
  const kept = after.filter((entry) => !entry.isSummary);
  const layout = layOut(opened, session.history.slice(0, historyLength), before, kept, []);
  const { verdict, findings, note } = auditOne(session, compaction, pins);
  const { material, judge } = prepareAudit(session, compaction, pins);
  const judgement = summary === null ? undefined : judge(summary);
  const calibration = calibrate(session, agent.usualPrefix);
  const { account, ...keeps } = keptIn(summary ?? "", material, calibration.scale);
  const comparison: Comparison = {
    ...layout.fixed,
    ...keeps,
    // An agent rewords what it keeps, so a count of copies would say too little for it.
    account: compaction.by === "foldcheck" ? account : undefined,
    revision: id,
    author: authorOf(compaction, opened),
    isEdited: false,
    summary: summary ?? "",
    prose: "",
    verdict,
    findings,
    note,
    facts: judgement ? factViews(judgement, material.pins) : [],
    blocked: session.readOnly,
    cut: 0,
    tokensBefore: estimate(before, calibration),
    tokensAfter: estimate(after, calibration),
    window,
  };
  return { ...layout, comparison };
}
