// The form in which a proposal is stored. It is a stored format: add optional fields, and never change one.
import * as v from "valibot";
import { compareSentences } from "./whole-summary.ts";

const texts = v.array(v.string());
const list = v.optional(texts, () => []);

const EditsSchema = v.object({
  prose: v.optional(v.string()),
  kept: list,
  dropped: list,
  struck: list,
  /** The items that an earlier fold kept or dropped, and about which the person has changed their mind. */
  released: list,
});
export type ProposalEdits = v.InferOutput<typeof EditsSchema>;

/** All that a summary is rendered from, besides its plan. It stays with the proposal through every change. */
const OriginSchema = v.object({
  /** The model or agent that wrote the prose. */
  author: v.optional(v.string()),
  /** Absent if the prose is computed. */
  prose: v.optional(v.string()),
  focus: v.optional(v.string()),
  maxSummaryTokens: v.nullish(v.number()),
  /** The text came from a summary file, so nothing shows who wrote it. */
  isFromFile: v.optional(v.boolean()),
  isCutChosen: v.optional(v.boolean()),
  /** The agent's own compaction runs too, and puts back some of the instructions in force. */
  isAgentRestoring: v.optional(v.boolean()),
  /** What a model objected to when it was asked for a second opinion. */
  objections: v.optional(
    v.array(
      v.object({
        sentence: v.string(),
        quote: v.string(),
        reason: v.string(),
        source: v.object({ entryId: v.string(), line: v.number(), turn: v.number() }),
      }),
    ),
  ),
  edits: v.optional(EditsSchema, {}),
});
export type Origin = v.InferOutput<typeof OriginSchema>;

/** Copies these fields alone. */
export const pickOrigin = (source: v.InferInput<typeof OriginSchema>): Origin => v.parse(OriginSchema, source);

const CurrentSchema = v.object({
  ...OriginSchema.entries,
  /** Becomes the id in the fold's mark. */
  id: v.string(),
  file: v.string(),
  cut: v.number(),
  /** The id of the last message before the cut, by which the cut is found again in a session that has changed. */
  cutAfter: v.optional(v.string()),
  isRepair: v.boolean(),
  /** The length and fingerprint of the context that the proposal was made from. */
  length: v.number(),
  fingerprint: v.string(),
  summary: v.string(),
  /** Set for a whole summary that was edited elsewhere: the sentences in it that we did not generate. */
  added: v.optional(texts),
  /** Another draft's edits have joined its own, so the summary has to be rendered again. */
  isOutdated: v.optional(v.boolean()),
  /** The pins that it was made with, and what it carries from earlier summaries: see `Mark`. */
  pins: v.optional(texts),
  notes: texts,
  supplied: v.optional(texts),
  kept: v.optional(texts),
  dropped: v.optional(texts),
  struck: v.optional(texts),
  verdict: v.picklist(["pass", "lossy", "fail"]),
  tokensBefore: v.number(),
  tokensAfter: v.number(),
});
export type StoredProposal = v.InferOutput<typeof CurrentSchema>;

/** Version 1 stored the text from before the person's edits, and the edits that the summary did not show. */
const Version1Schema = v.object({
  ...CurrentSchema.entries,
  generated: v.string(),
  deleted: v.optional(texts),
  unappliedEdits: v.optional(v.array(v.object({ type: v.string(), text: v.string() })), []),
});

function migrate({
  generated,
  deleted,
  unappliedEdits,
  ...stored
}: v.InferOutput<typeof Version1Schema>): StoredProposal {
  const { added, removed } = compareSentences(generated, stored.summary);
  const unapplied = (type: string) => unappliedEdits.flatMap((edit) => (edit.type === type ? edit.text : []));
  const prose = [...added, ...unapplied("insert")].join("\n") || undefined;
  return {
    ...stored,
    struck: deleted,
    edits: { ...stored.edits, prose, struck: [...removed, ...unapplied("delete")] },
    added: generated === stored.summary ? undefined : added,
    isOutdated: unapplied("insert").length > 0,
  };
}

/** Reads a proposal as any release stored it. */
export const StoredProposalSchema = v.union([v.pipe(Version1Schema, v.transform(migrate)), CurrentSchema]);

export function hasEdits({ edits: { prose, ...lists }, added }: Pick<StoredProposal, "edits" | "added">): boolean {
  return !!prose || !!added || Object.values(lists).some(({ length }) => length);
}

/** Whether the proposal differs from the one that would be made afresh, at no cost. */
export const holdsWork = (fold: StoredProposal): boolean =>
  hasEdits(fold) ||
  fold.prose !== undefined ||
  !!(fold.focus || fold.objections?.length || fold.isCutChosen) ||
  fold.isRepair;

export const union = (...lists: string[][]): string[] => [...new Set(lists.flat())];
export const without = (list: string[], unwanted: string[]): string[] =>
  list.filter((each) => !unwanted.includes(each));

/** Where the two disagree about an item, the first decides. */
export function joinEdits(own: ProposalEdits, other: ProposalEdits): ProposalEdits {
  const join = (first: string[], second: string[]) => union(first, without(second, [...own.kept, ...own.dropped]));
  const [mine = "", theirs = ""] = [own.prose, other.prose];
  return {
    prose: mine.includes(theirs.trim()) ? own.prose : theirs.includes(mine.trim()) ? theirs : `${mine}\n\n${theirs}`,
    kept: join(own.kept, other.kept),
    dropped: join(own.dropped, other.dropped),
    struck: join(own.struck, other.struck),
    released: join(own.released, other.released),
  };
}

/** The proposal with another draft's edits as well. `reopenAt` renders them. */
export function withEditsOf(fold: StoredProposal, other: StoredProposal): StoredProposal {
  const edits = joinEdits(fold.edits, other.edits);
  return JSON.stringify(edits) === JSON.stringify(joinEdits(fold.edits, fold.edits))
    ? fold
    : { ...fold, edits, isOutdated: true };
}

/** The items that are kept and dropped, by this proposal's edits or by those of an earlier fold. */
export function listChoices(
  { kept, dropped, released }: ProposalEdits,
  earlier: Pick<ProposalEdits, "kept" | "dropped">,
) {
  return {
    kept: union(without(earlier.kept, released), kept),
    dropped: union(without(earlier.dropped, released), dropped),
  };
}
