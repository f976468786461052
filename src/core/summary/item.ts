// What became of each message before the cut, and the person's say in that.
import type { Span } from "../text/spans.ts";

/** A message that is `pointed` at is not in the summary, but a bullet there tells where to fetch it. */
export type Fate = "quoted" | "shortened" | "pointed";

export type ItemKind =
  /** What the person typed, answered or approved. */
  | "prompt"
  | "reply"
  /** A reply that holds only tool calls. */
  | "call"
  | "output"
  /** A skill, a command's body, a goal, or a specification that a request pointed at. */
  | "instructions"
  | "report"
  /** A notification, an error of the provider, the client's own text, or a record of an unknown kind. */
  | "notice"
  /** An earlier summary whose originals are gone. */
  | "summary";

/** One message before the cut. Only earlier summaries, thinking and what the agent sends again by itself have none. */
export interface Item {
  /** The entry's id, so it is the same at every cut and in every later fold. */
  id: string;
  line: number;
  /** Set if `line` is one of the session that this one continues. */
  session?: string;
  author: "user" | "agent" | "tool" | "client";
  kind: ItemKind;
  /** The uncalibrated size of the original. */
  tokens: number;
  fate: Fate;
  /** The bullet that quotes it or points at it. Absent if the budget had no room even for that. */
  span?: Span;
}

/** What the person changed. A summary is rendered from these, so they hold at any cut. */
export interface Edits {
  /** The person's own words, which follow the model's prose or the computed opening. */
  prose?: string;
  /** The ids of items that are quoted whole, whatever the budget, and of missing facts that were restored. */
  kept: string[];
  /** The ids of items that are only pointed at. */
  dropped: string[];
  /** Passages that are left out wherever they occur. */
  struck: string[];
}

export const NO_EDITS: Edits = { kept: [], dropped: [], struck: [] };
