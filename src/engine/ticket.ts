// A proposal in a form that can be stored, and taken up again against the session as it is then.
import { createHash, randomUUID } from "node:crypto";
import type { Fold } from "../agents/agent.ts";
import type { Opened } from "../agents/open.ts";
import { editUnitsOf } from "../core/facts/additions.ts";
import type { Verdict } from "../core/gate/judgement.ts";
import { cachedPer, oncePer } from "../core/memo.ts";
import type { Entry } from "../core/message.ts";
import { restoreFacts } from "../core/summary/restore.ts";
import { type Basis, basisAt, tokensAfter } from "./basis.ts";
import type { Proposal } from "./proposal.ts";

export interface Ticket {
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
const fingerprintAt = oncePer(({ session: { context }, cut }: Basis) => fingerprintOf(context, cut, context.length));
const unquotedIn = cachedPer(
  (summary: string, { judge }: Basis) =>
    new Set(judge(summary).facts.flatMap(({ status, fact }) => (status === "quoted" ? [] : fact.id))),
);

export function ticketFor({ basis, summary, generated, judgement }: Proposal): Ticket {
  const { session, cut, isRepair, tokensBefore } = basis;
  const { length } = session.context;
  return {
    id: randomUUID(),
    file: session.file,
    cut,
    isRepair,
    length,
    fingerprint: fingerprintAt(basis),
    summary,
    generated,
    notes: basis.material.notes,
    verdict: judgement.verdict,
    tokensBefore,
    tokensAfter: tokensAfter(basis, summary),
  };
}

const isCurrent = ({ cut, length, fingerprint }: Ticket, context: Entry[]): boolean =>
  fingerprintOf(context, cut, length) === fingerprint;

/** The proposal, judged again, with messages added since in its tail. `undefined` after any other change. */
export async function redeem(ticket: Ticket, opened: Opened): Promise<Proposal | undefined> {
  if (!isCurrent(ticket, opened.session.context)) return undefined;
  const basis = await basisAt(opened, ticket.cut, ticket.isRepair, ticket.notes);
  return { basis, summary: ticket.summary, generated: ticket.generated, judgement: basis.judge(ticket.summary) };
}

export function foldOf(proposal: Proposal, id: string): Fold {
  const { basis, summary } = proposal;
  const notes = notesOf(proposal);
  const mark = { v: 1, id, tokens: tokensAfter(basis, summary), ...(notes.length ? { notes } : {}) };
  return { cut: basis.cut, summary, mark, tokensBefore: basis.tokensBefore };
}

/** What the person restored or wrote, now or in an earlier summary, and has not deleted since. */
export function notesOf({ basis, summary, generated, judgement }: Proposal): string[] {
  if (summary === generated) return basis.material.notes;
  const quoted = judgement.facts.filter(({ status }) => status === "quoted").map(({ fact }) => fact);
  const lacking = unquotedIn(generated, basis);
  const restored = quoted.filter(({ id }) => lacking.has(id));
  const unedited = restoreFacts(generated, restored, basis.facts);
  const written = editUnitsOf(summary)
    .map((sentence) => sentence.trim())
    .filter((sentence) => !unedited.includes(sentence));
  const earlier = quoted.filter(({ kind }) => kind === "note");
  return [...new Set([...[...earlier, ...restored].map(({ text }) => text), ...written])];
}
