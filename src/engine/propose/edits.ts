// The person's edits are data, from which the summary is rendered: prose, items kept or dropped, passages struck out.
import { InputError } from "../../core/errors.ts";
import { sentencesBeyond } from "../../core/facts/additions.ts";
import { prepareStrike } from "../../core/facts/strike.ts";
import { nothingAt, storedAt } from "../../core/session/stored.ts";
import { callText } from "../../core/text/call-text.ts";
import type { EarlierEdits } from "./cut-plan.ts";
import { type Proposal, propose } from "./proposal.ts";
import { listChoices, type ProposalEdits, union, without } from "./proposal-schema.ts";

export type EditChange =
  | { type: "write"; text: string }
  /** `release` leaves the items to the budget again. */
  | { type: "keep" | "drop" | "release"; ids: string[] }
  | { type: "restore"; factIds: string[] }
  | { type: "strike" | "unstrike"; passages: string[] }
  /** Takes a doubted sentence out of the prose that holds it. */
  | { type: "drop-claim"; claim: string };

/** Gives the very same proposal if the change makes no difference. */
export function applyEdit(proposal: Proposal, change: EditChange): Proposal {
  if (change.type === "drop-claim") return dropClaim(proposal, change.claim.trim());
  const edits = changeEdits(proposal, change);
  const isSame = JSON.stringify(edits) === JSON.stringify(proposal.edits);
  return isSame ? proposal : propose(proposal.plan, { ...proposal, edits });
}

function changeEdits({ edits, plan }: Proposal, change: Exclude<EditChange, { type: "drop-claim" }>): ProposalEdits {
  switch (change.type) {
    case "write":
      return { ...edits, prose: change.text.trim() ? change.text : undefined };
    case "strike":
      return {
        ...edits,
        struck: union(edits.struck, change.passages.map((passage) => passage.trim()).filter(Boolean)),
      };
    case "unstrike":
      return { ...edits, struck: without(edits.struck, change.passages) };
    case "restore": {
      const facts = plan.facts.filter(({ id }) => change.factIds.includes(id));
      const sources = facts.flatMap(({ source }) => source?.entryId ?? []);
      const isRestored = (passage: string) =>
        facts.some(({ text }) => text.includes(passage) || passage.includes(text));
      return {
        ...edits,
        kept: union(
          edits.kept,
          facts.map(({ id }) => id),
        ),
        dropped: without(edits.dropped, sources),
        struck: edits.struck.filter((passage) => !isRestored(passage)),
      };
    }
    default: {
      const { type, ids } = change;
      // A restored fact is its message, kept under another id.
      const all = [
        ...ids,
        ...plan.facts.flatMap(({ id, source }) => (source && ids.includes(source.entryId) ? id : [])),
      ];
      const { kept, dropped } = plan.earlierEdits;
      return {
        ...edits,
        kept: type === "keep" ? union(edits.kept, ids) : without(edits.kept, all),
        dropped: type === "drop" ? union(edits.dropped, ids) : without(edits.dropped, ids),
        released: union(
          edits.released,
          all.filter((id) => kept.includes(id) || dropped.includes(id)),
        ),
      };
    }
  }
}

function dropClaim(proposal: Proposal, claim: string): Proposal {
  const { plan, edits, prose, summary, judgement } = proposal;
  if (edits.prose?.includes(claim)) return applyEdit(proposal, { type: "write", text: cutOut(edits.prose, claim) });
  // A list's marker, or a heading, goes with the only sentence that it holds.
  const { drop } = judgement.findings.find(({ span }) => span && summary.slice(span.start, span.end) === claim) ?? {};
  const passage = [drop && summary.slice(drop.start, drop.end).trim(), claim].find(
    (text) => text && prose?.includes(text),
  );
  if (prose && passage) return propose(plan, { ...proposal, prose: cutOut(prose, passage) });
  return applyEdit(proposal, { type: "strike", passages: [claim] });
}

/** Of the white space on both sides of the passage, the wider break stays. */
function cutOut(text: string, passage: string): string {
  const start = text.indexOf(passage);
  const [before, after] = [text.slice(0, start), text.slice(start + passage.length)];
  const [above, below] = [
    before.slice(before.trimEnd().length),
    after.slice(0, after.length - after.trimStart().length),
  ];
  const gap = above.split("\n").length > below.split("\n").length ? above : below;
  return `${before.trimEnd()}${gap}${after.trimStart()}`.trim();
}

/** Keeps and drops what is stored at these lines of the session. */
export function chooseLines(
  proposal: Proposal,
  { keep = [], drop = [] }: { keep?: number[]; drop?: number[] },
): Proposal {
  if (!keep.length && !drop.length) return proposal;
  if (proposal.added) throw new InputError("A whole summary is written as it is, so it takes no --keep or --drop.");
  const both = keep.find((line) => drop.includes(line));
  if (both) throw new InputError(`Line ${both} cannot be both kept and dropped.`);
  const history = proposal.plan.session.history.filter(({ isPrefix, isSummary }) => !isPrefix && !isSummary);
  const findIds = (line: number) => {
    const entries = storedAt(history, line);
    if (!entries.length) throw new InputError(nothingAt(history, line));
    return entries.map(({ id }) => id);
  };
  const [kept, dropped] = [keep.flatMap(findIds), drop.flatMap(findIds)];
  return applyEdit(applyEdit(proposal, { type: "keep", ids: kept }), { type: "drop", ids: dropped });
}

/** Strikes out passages that were typed on the command line, where a slip would otherwise go unnoticed. */
export function strikeOut(proposal: Proposal, passages: string[] = []): Proposal {
  if (!passages.length) return proposal;
  if (proposal.added) throw new InputError("A whole summary is written as it is, so it takes no --strike.");
  const texts = proposal.plan.session.history.flatMap(({ content, toolCalls = [] }) => [
    content,
    ...toolCalls.map(callText),
  ]);
  texts.push(proposal.summary);
  passages.forEach((passage, index) => {
    const strike = prepareStrike([passage]);
    // The passage may be a secret, so the message does not repeat it.
    if (texts.every((text) => strike(text) === text))
      throw new InputError(`The text of --strike number ${index + 1} is nowhere in the session.`);
  });
  return applyEdit(proposal, { type: "strike", passages });
}

/** What a fold's mark hands on to later folds, which could find it nowhere else. Empty lists are left out. */
export function editsToCarry({ plan, edits, summary, prose, added, isFromFile, judgement }: Proposal): EarlierEdits {
  const { earlierEdits: earlier, material } = plan;
  const missing = judgement.facts.flatMap(({ fact, status }) => (status === "missing" ? fact.text : []));
  // A line that was deleted from a whole summary is gone. One that was struck out in part goes on without that part.
  const isLeft = (text: string) => !edits.struck.includes(text) && !(added && missing.includes(text));
  const own = edits.prose ? [edits.prose.trim()] : [];
  const fromProse = isFromFile && prose ? sentencesBeyond(material.history, prose) : [];
  const lists: EarlierEdits = {
    notes: union(earlier.notes.filter(isLeft), isFromFile ? [] : own),
    supplied: union(
      earlier.supplied.filter(isLeft),
      isFromFile ? own : [],
      fromProse.filter((sentence) => summary.includes(sentence)),
    ),
    ...listChoices(edits, earlier),
    struck: union(earlier.struck, edits.struck),
  };
  return Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length));
}
