// The labels that say who is speaking in the record's conversation. They are stored and read back, so none changes.
import type { SectionName } from "./sections.ts";

const NAMES = { user: "User", agent: "Agent", plan: "Approved plan", tools: "Tools" };

export type Speaker = keyof typeof NAMES;
const SPEAKERS = Object.keys(NAMES) as Speaker[];

export interface Label {
  speaker?: Speaker;
  turn?: number;
  /** Where the output, or all of a shortened message, can be fetched. On a gap, where that starts. */
  line?: number;
  question?: string;
}

const ANY_NAME = Object.values(NAMES).join("|");
const LABEL = new RegExp(
  `^(?:(${ANY_NAME})(?:, turn (\\d{1,9}))?(?:, (?:shortened from )?line (\\d{1,9}))?|Turn (\\d{1,9}))(?:, answering “([^”]*)”)?: ?`,
);
const GAP = /^\[…\] from line (\d{1,9})$/;
/** The sections of older records that had one speaker each. */
const SPEAKER_OF: Partial<Record<SectionName, Speaker>> = {
  words: "user",
  middle: "user",
  plan: "plan",
  decision: "agent",
};

/** The start of a line that would read as one of our labels. */
export const SPEAKER_PATTERN = `^[ \\t]{0,8}[-*+][ \\t]{1,4}(?:${ANY_NAME})(?=, (?:turn|line) \\d)`;

export function writeLabel({ speaker, turn, line, question }: Label & { speaker: Speaker }): string {
  if (speaker === "tools") return `${NAMES.tools}, line ${line}`;
  const shortened = line === undefined ? "" : `, shortened from line ${line}`;
  return `${NAMES[speaker]}, turn ${turn}${shortened}${question ? `, answering “${question}”` : ""}`;
}

/** Stands for messages that were left out. */
export const gapBullet = (line: number): string => `- […] from line ${line}`;

/** The label with which a bullet's text opens, and how many characters it takes. */
export function readLabel(opening: string, section: SectionName): { label: Label; length: number } {
  if (section !== "conversation" && section !== "failure" && !SPEAKER_OF[section]) return { label: {}, length: 0 };
  const numberIn = (digits?: string) => (digits ? Number(digits) : undefined);
  const [whole = "", name, turn, line = GAP.exec(opening)?.[1], bareTurn, question] = LABEL.exec(opening) ?? [];
  const named = SPEAKERS.find((speaker) => NAMES[speaker] === name);
  const speaker = named ?? (opening.startsWith("[…]") ? undefined : SPEAKER_OF[section]);
  return { label: { speaker, turn: numberIn(turn ?? bareTurn), line: numberIn(line), question }, length: whole.length };
}

/** Where a message can be fetched. */
export interface Place {
  line: number;
  /** Set for a line of the session that this one continues. */
  session?: string;
}

export const lineLabel = ({ line, session }: Place): string => `line ${line}${session ? ` of session ${session}` : ""}`;
