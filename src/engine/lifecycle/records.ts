// What is stored about a session's proposal. These are stored formats: add optional fields, and never change one.
import * as v from "valibot";

const texts = v.array(v.string());
export const processFields = { pid: v.number(), start: v.optional(v.string()) };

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

const StoredProposalSchema = v.object({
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

/** A proposal that holds someone's work. Early drafts have their author and prose beside the proposal. */
export const DraftSchema = v.pipe(
  v.object({
    fold: StoredProposalSchema,
    /** The process in which a model is writing new prose for it. */
    generator: v.optional(v.object(processFields)),
    author: originFields.author,
    prose: originFields.prose,
  }),
  v.transform(({ fold, generator, author, prose }): StoredDraft => {
    return { fold: prose === undefined ? fold : { ...fold, author, prose }, generator };
  }),
);
export interface StoredDraft {
  fold: StoredProposal;
  generator?: { pid: number; start?: string };
}

const jobFields = {
  id: v.optional(v.string()),
  file: v.string(),
  /** Why it no longer fits the session. */
  returned: v.optional(v.string()),
};
/** An accepted fold, or an undo, that waits for the session's companion or for its close. */
export const JobSchema = v.union([
  v.object({ ...jobFields, fold: StoredProposalSchema, undoes: v.optional(v.never()) }),
  v.object({ ...jobFields, undoes: v.string(), fold: v.optional(v.never()) }),
]);
export type Job = v.InferOutput<typeof JobSchema>;

/** An agent's own compaction, which waits while the person reviews it. */
export const HandoffSchema = v.object({
  fold: StoredProposalSchema,
  /** The pid of the window's server that is to show it. */
  reviewer: v.number(),
  /** The process that waits for the answer. */
  waiter: v.object(processFields),
  deadline: v.number(),
  /** How long the agent waits after each edit. */
  seconds: v.optional(v.number()),
  isEdited: v.optional(v.boolean()),
  /** The text that the person accepted, or `null` if they discarded it. */
  answer: v.optional(v.nullable(v.string())),
});
export type Handoff = v.InferOutput<typeof HandoffSchema>;

/** A written fold that no reply has confirmed. */
export const ReceiptSchema = v.object({ fold: StoredProposalSchema, lost: v.optional(v.boolean()) });
export type Receipt = v.InferOutput<typeof ReceiptSchema>;

/** The last thing that happened. Every notice is made from it. */
export const OutcomeSchema = v.object({
  /** Given when it is stored. A new one is news. */
  id: v.optional(v.string()),
  type: v.picklist([
    "written",
    "confirmed",
    "lost",
    "cancelled",
    "stale",
    "undone",
    "undo-cancelled",
    "undo-refused",
    "answered",
    "timed-out",
    "aborted",
    "unchecked",
    "continued",
  ]),
  reason: v.optional(v.string()),
  /** It happened later than the person's command, and so has to be told. */
  wasQueued: v.optional(v.boolean()),
  /** The session that a continuation made. It has no file if the text was only handed over. */
  created: v.optional(
    v.object({
      agent: v.string(),
      name: v.string(),
      file: v.optional(v.string()),
      command: v.optional(v.string()),
      cwd: v.optional(v.string()),
    }),
  ),
  /** The id of the fold that was written. */
  compaction: v.optional(v.string()),
  tokensBefore: v.optional(v.number()),
  tokensAfter: v.optional(v.number()),
});
export type Outcome = v.InferOutput<typeof OutcomeSchema>;
