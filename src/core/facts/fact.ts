import type { Entry } from "../session/message.ts";

/** All that a summary has to stand for. */
export interface FoldedHistory {
  /** The folded originals, oldest first, with each earlier summary (`isSummary`) where it was written. */
  history: Entry[];
  /** The history starts in mid-conversation, so absence from it proves nothing. */
  partial: boolean;
  pins: string[];
  /** Lines that the person wrote into earlier summaries. */
  notes: string[];
  /** Lines that summary files added to earlier summaries. Nothing shows who wrote them. */
  supplied?: string[];
  /** The passages that the person struck out of earlier summaries, and the ids of the messages that they dropped. */
  struck?: string[];
  dropped?: string[];
}

export type FactKind = "pin" | "note" | "supplied" | "instructions" | "words" | "plan" | "file" | "task";

export interface FactSource {
  entryId: string;
  line: number;
  session?: string;
  /** Counted from 1 over the history. */
  turn: number;
}

/** Something in the history that the agent still needs. */
export interface Fact {
  /** The same whenever the same fact is collected again. */
  id: string;
  kind: FactKind;
  /** What a summary must hold to quote it: the words (a marked paste clipped), the path, the task. */
  text: string;
  /** For a short answer, the question that it answered. */
  question?: string;
  /** Of instructions: the skill, command or document. */
  name?: string;
  /** Of instructions: the agent puts them back after its own compaction. */
  isRestored?: boolean;
  /** Shown beside a file or a task. */
  state?: "deleted" | "in progress";
  /** Whether its absence makes a summary lossy. */
  mustKeep: boolean;
  source?: FactSource;
}
