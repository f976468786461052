// The only way from a proposal to the fold that an agent's writer takes, so no write can leave out its approval.
import type { Fold } from "../../agents/agent.ts";
import { sentencesBeyond } from "../../core/facts/additions.ts";
import type { Fact } from "../../core/facts/fact.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { restoreFacts } from "../../core/summary/restore.ts";
import { type Approval, isApproved } from "../lifecycle/approval.ts";
import { type EarlierEdits, tokensAfter } from "../propose/cut-plan.ts";
import { changedSentences, diffSummaries } from "../propose/edits.ts";
import type { Proposal } from "../propose/proposal.ts";
import { Refusal } from "./result.ts";

/** Why a summary with this judgement may not be written, if it may not. */
export function findObstacle({ committable, findings, verdict }: Judgement, approval: Approval): string | undefined {
  if (!committable) {
    const error = findings.find(({ severity }) => severity === "error");
    return `This summary cannot be committed, even with approval. ${error?.message ?? ""}`.trim();
  }
  if (isApproved(verdict, approval)) return undefined;
  return `The verdict has changed from ${approval.by === "person" ? approval.verdict : "pass"} to ${verdict}.`;
}

export function buildFold(proposal: Proposal, id: string, approval: Approval): Fold {
  const { plan, summary, judgement } = proposal;
  const obstacle = findObstacle(judgement, approval);
  if (obstacle) throw new Refusal(obstacle);
  const edits = Object.entries(editsToCarry(proposal)).filter(([, lines]) => lines.length);
  const mark = { v: 1, id, tokens: tokensAfter(plan, summary), ...Object.fromEntries(edits) };
  return { cut: plan.cut, summary, mark, tokensBefore: plan.tokensBefore };
}

const quotedFacts = ({ facts }: Judgement): Fact[] =>
  facts.flatMap(({ status, fact }) => (status === "quoted" ? fact : []));

/** What was written, restored or deleted, in this summary or an earlier one. No later fold could find it otherwise. */
function editsToCarry({ plan, summary, generated, judgement, prose, isFromFile }: Proposal): Required<EarlierEdits> {
  if (summary === generated && !isFromFile) return plan.earlierEdits;
  const quoted = quotedFacts(judgement);
  const given = new Set(quotedFacts(plan.judge(generated)).map(({ id }) => id));
  const restored = quoted.filter(({ id }) => !given.has(id));
  const edits = diffSummaries(restoreFacts(generated, restored, plan.facts), summary);
  const fromFile = isFromFile && prose ? sentencesBeyond(plan.material.history, prose) : [];
  const added = [
    ...restored.map(({ text }) => text),
    ...changedSentences(edits, "insert"),
    ...fromFile.map((sentence) => sentence.trim()).filter((sentence) => summary.includes(sentence)),
  ];
  const carried = (kind: Fact["kind"], more: string[]) => [
    ...new Set([...quoted.flatMap((fact) => (fact.kind === kind ? fact.text : [])), ...more]),
  ];
  // A fact that must be kept comes back in the next fold, which could never pass without it.
  const isNeeded = (sentence: string) =>
    plan.facts.some(({ mustKeep, text }) => mustKeep && (text.includes(sentence) || sentence.includes(text)));
  const deleted = [...plan.earlierEdits.deleted, ...changedSentences(edits, "delete")];
  return {
    notes: carried("note", isFromFile ? [] : added),
    supplied: carried("supplied", isFromFile ? added : []),
    deleted: [...new Set(deleted)].filter((sentence) => !summary.includes(sentence) && !isNeeded(sentence)),
  };
}
