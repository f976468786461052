// A proposal in a form that can be stored, and taken up again against the session as it is then.
import { createHash, randomUUID } from "node:crypto";
import type { Fold } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { editUnitsOf } from "../../core/facts/additions.ts";
import type { Verdict } from "../../core/gate/judgement.ts";
import { cachedPer, oncePer } from "../../core/memo.ts";
import type { Entry } from "../../core/session/message.ts";
import { restoreFacts } from "../../core/summary/restore.ts";
import { type CutPlan, planCut, tokensAfter } from "./cut-plan.ts";
import type { Proposal } from "./proposal.ts";

export interface StoredProposal {
  /** Becomes the id in the fold's mark. */
  id: string;
  file: string;
  cut: number;
  isRepair: boolean;
  /** The length and fingerprint of the context that the proposal was made from. */
  length: number;
  fingerprint: string;
  summary: string;
  generated: string;
  /** The lines of the person's own that the summary was made to keep. */
  notes: string[];
  verdict: Verdict;
  tokensBefore: number;
  tokensAfter: number;
}

/** The tail counts by its ids alone, because its newest reply may still be growing. */
function fingerprintOf(context: Entry[], cut: number, length: number): string {
  const hash = createHash("sha256");
  context.slice(0, length).forEach(({ id, content, tokens }, index) => {
    hash.update(index < cut ? `${id} ${tokens} ${content}\n` : `${id}\n`);
  });
  return hash.digest("hex");
}

// An edited summary is stored on each keystroke, so what does not depend on the edit is worked out once.
const fingerprintAt = oncePer(({ session: { context }, cut }: CutPlan) => fingerprintOf(context, cut, context.length));
const unquotedIn = cachedPer(
  (summary: string, { judge }: CutPlan) =>
    new Set(judge(summary).facts.flatMap(({ status, fact }) => (status === "quoted" ? [] : fact.id))),
);

export function toStored({ plan, summary, generated, judgement }: Proposal): StoredProposal {
  const { session, cut, isRepair, tokensBefore } = plan;
  const { length } = session.context;
  return {
    id: randomUUID(),
    file: session.file,
    cut,
    isRepair,
    length,
    fingerprint: fingerprintAt(plan),
    summary,
    generated,
    notes: plan.material.notes,
    verdict: judgement.verdict,
    tokensBefore,
    tokensAfter: tokensAfter(plan, summary),
  };
}

const isCurrent = ({ cut, length, fingerprint }: StoredProposal, context: Entry[]): boolean =>
  fingerprintOf(context, cut, length) === fingerprint;

/** The proposal, judged again, with messages added since in its tail. `undefined` after any other change. */
export async function revalidate(ticket: StoredProposal, opened: Opened): Promise<Proposal | undefined> {
  if (!isCurrent(ticket, opened.session.context)) return undefined;
  const plan = await planCut(opened, ticket.cut, ticket.isRepair, ticket.notes);
  return { plan, summary: ticket.summary, generated: ticket.generated, judgement: plan.judge(ticket.summary) };
}

export function buildFold(proposal: Proposal, id: string): Fold {
  const { plan, summary } = proposal;
  const notes = notesOf(proposal);
  const mark = { v: 1, id, tokens: tokensAfter(plan, summary), ...(notes.length ? { notes } : {}) };
  return { cut: plan.cut, summary, mark, tokensBefore: plan.tokensBefore };
}

/** What the person restored or wrote, now or in an earlier summary, and has not deleted since. */
export function notesOf({ plan, summary, generated, judgement }: Proposal): string[] {
  if (summary === generated) return plan.material.notes;
  const quoted = judgement.facts.filter(({ status }) => status === "quoted").map(({ fact }) => fact);
  const lacking = unquotedIn(generated, plan);
  const restored = quoted.filter(({ id }) => lacking.has(id));
  const unedited = restoreFacts(generated, restored, plan.facts);
  const written = editUnitsOf(summary)
    .map((sentence) => sentence.trim())
    .filter((sentence) => !unedited.includes(sentence));
  const earlier = quoted.filter(({ kind }) => kind === "note");
  return [...new Set([...[...earlier, ...restored].map(({ text }) => text), ...written])];
}
