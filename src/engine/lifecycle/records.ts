// What is stored about a session's proposal. These are stored formats: add optional fields, and never change one.
import * as v from "valibot";

const texts = v.array(v.string());

const EditSchema = v.object({
  type: v.picklist(["insert", "delete"]),
  /** One sentence or line, and the white space before and after it. */
  text: v.string(),
  gap: v.string(),
  gapAfter: v.string(),
  /** The sentences that it may follow, best first. */
  after: texts,
  inProse: v.boolean(),
  /** The same sentence stands elsewhere in the summary, untouched by this edit. */
  isRepeated: v.boolean(),
});
export type SummaryEdit = v.InferOutput<typeof EditSchema>;

/** Where a summary came from. It stays with the proposal through every change. */
const originFields = {
  /** The model or agent that wrote the prose. */
  author: v.optional(v.string()),
  /** Absent if the prose is computed. */
  prose: v.optional(v.string()),
  focus: v.optional(v.string()),
  /** The text came from a summary file, so nothing shows who wrote it. */
  isFromFile: v.optional(v.boolean()),
  isCutChosen: v.optional(v.boolean()),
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
  /** Edits that the summary does not show, such as the deletion of a line that now lies after the cut. */
  unappliedEdits: v.optional(v.array(EditSchema)),
};
const OriginSchema = v.object(originFields);
export type Origin = v.InferOutput<typeof OriginSchema>;

/** Copies these fields alone. */
export const pickOrigin = (source: Origin): Origin => v.parse(OriginSchema, source);

export const StoredProposalSchema = v.object({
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
  /** The summary before the person's edits. The edits are the difference between the two. */
  generated: v.string(),
  /** The pins that it was made with, and what it carries from earlier summaries: see `Mark`. */
  pins: v.optional(texts),
  notes: texts,
  supplied: v.optional(texts),
  deleted: v.optional(texts),
  verdict: v.picklist(["pass", "lossy", "fail"]),
  /** Set if the agent is of a version that Foldcheck was not tested with. */
  untested: v.optional(v.string()),
  tokensBefore: v.number(),
  tokensAfter: v.number(),
  ...originFields,
});
export type StoredProposal = v.InferOutput<typeof StoredProposalSchema>;
export type { Outcome } from "./state.ts";
