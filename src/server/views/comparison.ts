// Turns a proposal or a past compaction into what the inspector shows.

import { randomUUID } from "node:crypto";
import { computePayback, describePayback } from "../../core/cost/payback.ts";
import { describeSavings, measureCompaction } from "../../core/cost/savings.ts";
import { oneLine } from "../../core/format.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { lineReferences } from "../../core/record/references.ts";
import { fitCalibration, relativePaths } from "../../core/session/breakdown.ts";
import { calibrate } from "../../core/session/gauge.ts";
import type { Entry } from "../../core/session/message.ts";
import { type Compaction, foldedHistory } from "../../core/session/transcript.ts";
import {
  auditOne,
  type CutPlan,
  describeFates,
  describeProposal,
  findInText,
  hasEdits,
  listChoices,
  listFates,
  movableCuts,
  type Pin,
  type Proposal,
  prepareAudit,
  revisionOf,
  tokensAfter,
} from "../../engine/compact.ts";
import { type Opened, readPricing } from "../../engine/status.ts";
import type { Side } from "../../protocol/rows.ts";
import type { Comparison, FactView } from "../../protocol/view.ts";
import { listParts, toMessageView } from "./breakdown.ts";
import { plotSession } from "./chart.ts";
import { authorOf, fullText } from "./labels.ts";
import { Rows } from "./rows.ts";
import { afterSections, beforeSections } from "./sides.ts";

/** The part of a comparison that stays the same while its summary is edited. */
export interface RowLayout {
  rows: Rows;
  fixed: Pick<Comparison, "layout" | "chart" | "parts" | "folded" | "kept" | "tokensBefore" | "scale">;
}

interface Sides {
  history: Entry[];
  before: Entry[];
  kept: Entry[];
  cuts: number[];
  tokensBefore: number;
}

function layOut({ agent, session }: Opened, { history, before, kept, cuts, tokensBefore }: Sides): RowLayout {
  const calibration = calibrate(session, agent.usualPrefix);
  const rows = new Rows({
    sections: (side: Side) => (side === "after" ? afterSections(kept) : beforeSections(history, before, kept)),
    cuts: new Map(cuts.map((cut) => [before[cut]?.id ?? "", cut])),
    scale: fitCalibration(before, calibration, tokensBefore).scale,
  });
  const chart = plotSession(session, before, cuts, calibration);
  const parts = listParts(session, before, calibration, tokensBefore);
  const folded = foldedHistory(before, kept).length;
  return {
    rows,
    fixed: { layout: randomUUID(), chart, parts, folded, kept: kept.length, tokensBefore, scale: calibration.scale },
  };
}

export function layOutProposal(plan: CutPlan, canMove: boolean): RowLayout {
  const { history, context } = plan.session;
  const kept = context.filter((entry, index) => index >= plan.cut || entry.isPrefix);
  const cuts = canMove && !plan.isRepair ? movableCuts(plan) : [];
  return layOut(plan, { history, before: context, kept, cuts, tokensBefore: plan.tokensBefore });
}

function listFacts({ facts }: Judgement, pinned: string[], cwd: string | undefined): FactView[] {
  const pins = new Set(pinned);
  return facts.map(({ fact: { id, kind, text, mustKeep, source }, status, span }) => {
    const shown = oneLine(kind === "file" ? relativePaths(text, cwd) : text, 400);
    return { id, kind, text: shown, mustKeep, isPinned: pins.has(text.trim()), status, span, source };
  });
}

export function compareProposal(proposal: Proposal, { fixed }: RowLayout, window: number): Comparison {
  const { plan, summary, judgement, edits } = proposal;
  const { verdict, findings, committable, unchecked } = judgement;
  const { kept, dropped } = listChoices(edits, plan.earlierEdits);
  const restored = plan.facts.flatMap(({ id, source }) => (source && kept.includes(id) ? source.entryId : []));
  const after = tokensAfter(plan, summary);
  const chosen = new Set([...kept, ...restored, ...dropped]);
  return {
    ...fixed,
    revision: revisionOf(proposal),
    author: plan.isRepair ? "Repaired summary" : (proposal.author ?? "Offline summary"),
    isEdited: hasEdits(proposal),
    summary,
    prose: edits.prose ?? "",
    edits: {
      isWhole: !!proposal.added,
      struck: edits.struck.map((passage) => ({
        passage,
        isInTail: plan.tail.some((entry) => fullText(entry).includes(passage)),
      })),
      choices: plan.session.history
        .filter(({ id }) => chosen.has(id))
        .map((entry) => ({ ...describeChosen(entry, plan), isKept: !dropped.includes(entry.id) })),
    },
    verdict,
    findings,
    unchecked,
    facts: listFacts(judgement, plan.material.pins, plan.session.cwd),
    account: describeProposal(proposal),
    items: listFates(proposal).flatMap(({ id, fate, span }) => (fate === "pointed" ? [] : { id, fate, span })),
    links: lineReferences(summary),
    masked: plan.masked,
    // A continuation goes to another model, of whose tokens this session tells nothing.
    scale: plan.masked ? 1 : fixed.scale,
    cost: plan.masked
      ? undefined
      : describePayback(computePayback(readPricing(plan.session), plan.tokensBefore, after, plan.calibration.prefix)),
    blocked: committable ? undefined : "This summary cannot be accepted as it stands.",
    cut: plan.cut,
    tokensAfter: after,
    window,
  };
}

function describeChosen(entry: Entry, { session, calibration }: CutPlan) {
  const calls = entry.toolCallId ? session.history.flatMap(({ toolCalls = [] }) => toolCalls) : [];
  const call = calls.find(({ id }) => id === entry.toolCallId) ?? (entry.content ? undefined : entry.toolCalls?.[0]);
  return toMessageView({ entry, call, tokens: Math.round(calibration.scale * entry.tokens) });
}

export function compareAudit(
  opened: Opened,
  compaction: Compaction,
  pins: Pin[],
  window: number,
): RowLayout & { comparison: Comparison } {
  const { agent, session } = opened;
  const { id, before, after, historyLength } = compaction;
  const summary = compaction.summary ?? "";
  const kept = after.filter((entry) => !entry.isSummary);
  const calibration = calibrate(session, agent.usualPrefix);
  const savings = measureCompaction(session, compaction, calibration);
  const { tokensBefore } = savings;
  const layout = layOut(opened, {
    history: session.history.slice(0, historyLength),
    before,
    kept,
    cuts: [],
    tokensBefore,
  });
  const { verdict, findings, note } = auditOne(session, compaction, pins);
  const { material, judge } = prepareAudit(session, compaction, pins);
  const items = findInText(material.history, summary);
  const { scale } = fitCalibration(before, calibration, tokensBefore);
  const leaving = foldedHistory(before, kept).filter(({ id }) => !compaction.mark?.kept?.includes(id));
  const comparison: Comparison = {
    ...layout.fixed,
    revision: id,
    author: authorOf(compaction, opened),
    isEdited: false,
    summary,
    prose: "",
    verdict,
    findings,
    note,
    facts: compaction.summary === null ? [] : listFacts(judge(summary), material.pins, session.cwd),
    // An agent rewords what it keeps, so a count of copies would say too little for it.
    account: compaction.by === "foldcheck" ? describeFates(items, material.history, leaving, scale) : undefined,
    items: items.filter(({ fate }) => fate !== "pointed"),
    links: lineReferences(summary),
    cost: compaction.undone ? undefined : `${describeSavings(savings)}.`,
    blocked: session.readOnly,
    cut: 0,
    tokensAfter: savings.tokensAfter,
    window,
  };
  return { ...layout, comparison };
}
