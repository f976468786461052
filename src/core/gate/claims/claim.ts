// What a sentence asserts, in terms that can be held against the history.
import type { RunKind } from "../../activity/commands.ts";
import type { Entry } from "../../session/message.ts";
import type { Piece } from "../../text/spans.ts";

/** Something that a summary can only have from its history. Offsets are into the sentence. */
export interface NameClaim extends Piece {
  type: "name";
  kind: "file" | "identifier" | "hash" | "issue" | "version" | "figure";
}

/** How a check ended, or whether work was committed or sent on. */
export interface OutcomeClaim {
  type: "outcome";
  kind: RunKind;
  state: "succeeded" | "failing" | "not-done";
  clause: string;
  /** Its heading allows it to be read as something yet to be reached. */
  mayBeTarget: boolean;
}

/** That a file was changed. */
export interface ChangeClaim {
  type: "change";
  path: string;
}

/** What the person is said to have typed, ordered or allowed. */
export interface PersonClaim {
  type: "person";
  /** A `passage` is quoted near their name, with no verb that says they spoke it. */
  kind: "quotation" | "passage" | "instruction" | "wish" | "approval" | "answer";
  text: string;
}

export type Claim = NameClaim | OutcomeClaim | ChangeClaim | PersonClaim;

/** The pattern for each kind, in order. */
export const table = <Kind extends string>(patterns: Partial<Record<Kind, RegExp>>) =>
  Object.entries(patterns) as [Kind, RegExp][];

/** Why a claim is not believed. */
export interface Challenge {
  check: string;
  why: string;
  /** A recorded outcome contradicts the claim, however it is read. */
  certain?: boolean;
  /** The message that shows it, and its telling words. */
  entry?: Entry;
  shown?: string;
}
