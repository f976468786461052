// The state of a session's fold, and the phase that every front end shows for it.
// This is a stored format: add optional fields, and never change one.
import * as v from "valibot";
import { type Mark, readMark } from "../../core/session/transcript.ts";
import { StoredProposalSchema } from "../propose/proposal-schema.ts";

export const processFields = { pid: v.number(), start: v.optional(v.string()) };

/** A proposal that holds someone's work. */
export const DraftSchema = v.object({
  fold: StoredProposalSchema,
  /** The process in which a model is writing new prose for it. */
  generator: v.optional(v.object(processFields)),
});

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

const foldFields = { fold: StoredProposalSchema, undoes: v.optional(v.never()) };
const undoFields = { undoes: v.string(), fold: v.optional(v.never()) };

const jobFields = {
  id: v.optional(v.string(), "queued"),
  file: v.string(),
  /** Why it no longer fits the session. */
  returned: v.optional(v.string()),
  /** The agent bypassed it once. If the file has it all the same, the agent only has to load that again. */
  isRepeat: v.optional(v.boolean()),
  /** The agent has the fold from this process, with this mark, and its file is yet to show that. */
  sent: v.optional(v.object({ ...processFields, mark: v.custom<Mark>((mark) => !!readMark(mark)) })),
  /** The person asked for an undo after it was sent. */
  isUndoNext: v.optional(v.boolean()),
};
/** An accepted fold, or an undo. */
export const JobSchema = v.union([
  v.object({ ...jobFields, ...foldFields }),
  v.object({ ...jobFields, ...undoFields }),
]);
export type Job = v.InferOutput<typeof JobSchema>;

const receiptFields = {
  lost: v.optional(v.boolean()),
  /** It is kept only so that an undo can give its edits back. */
  isSettled: v.optional(v.boolean()),
  /** Of a repeat: how many replies had bypassed it. */
  bypassedBy: v.optional(v.number()),
};
/** The job that was delivered last. */
export const ReceiptSchema = v.union([
  v.object({ ...receiptFields, ...foldFields }),
  v.object({ ...receiptFields, ...undoFields }),
]);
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
    "undo-lost",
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
  /** The id of the compaction that was written or undone. */
  compaction: v.optional(v.string()),
  tokensBefore: v.optional(v.number()),
  tokensAfter: v.optional(v.number()),
});
export type Outcome = v.InferOutput<typeof OutcomeSchema>;

/** Several parts can be set at once: the person may begin a draft while the last fold is still unconfirmed. */
export const StateSchema = v.object({
  file: v.optional(v.string()),
  /** New with each change. */
  revision: v.optional(v.string()),
  draft: v.optional(DraftSchema),
  handoff: v.optional(HandoffSchema),
  /** Waits for the agent, or has come back for review. */
  pending: v.optional(JobSchema),
  last: v.optional(ReceiptSchema),
  outcome: v.optional(OutcomeSchema),
});
export type SessionState = v.InferOutput<typeof StateSchema>;

export type Phase =
  | "idle"
  | "draft"
  | "generating"
  | "awaited"
  | "answered"
  | "queued"
  | "undo-queued"
  | "stale"
  | "written"
  | "lost"
  | "undo-lost";

/** The part that needs the person most is the one that counts. */
export function currentPhase({ draft, handoff, pending, last }: SessionState): Phase {
  if (handoff) return handoff.answer === undefined ? "awaited" : "answered";
  if (pending) return pending.returned ? "stale" : pending.fold && !pending.isUndoNext ? "queued" : "undo-queued";
  if (last?.lost && last.fold) return "lost";
  if (draft) return draft.generator ? "generating" : "draft";
  if (last?.lost) return "undo-lost";
  return last?.fold && !last.isSettled ? "written" : "idle";
}

/** Whether the last job waits for the agent's next reply. */
export const isUnconfirmed = ({ last }: SessionState): boolean => !!last && !last.lost && !last.isSettled;

/** The job that has yet to be delivered. */
export const waitingJob = ({ pending }: SessionState): Job | undefined => (pending?.returned ? undefined : pending);
