// The labels that say who is speaking in the record's conversation. They are stored and read back, so none changes.
import type { SectionName } from "./sections.ts";

const NAMES = {
  user: "User",
  agent: "Agent",
  plan: "Approved plan",
  tools: "Tools",
  attachment: "Attached",
  report: "Report",
  notification: "Notification",
  "provider-error": "Provider's error",
  client: "Client",
  unknown: "Unknown record",
  instructions: "Instructions",
};

export type LabelSpeaker = keyof typeof NAMES;
const SPEAKERS = Object.keys(NAMES) as LabelSpeaker[];

export interface Label {
  speaker?: LabelSpeaker;
  turn?: number;
  /** Where the output, or all of a shortened message, can be fetched. On a gap, where that starts. */
  line?: number;
  session?: string;
  question?: string;
  /** Of instructions. */
  name?: string;
}

const ANY_NAME = Object.values(NAMES).join("|");
/** What `lineLabel` writes. Its groups are the line and the session. */
export const PLACE_PATTERN = String.raw`line (\d{1,9})(?: of session ([\w-]{1,80}))?`;
const LABEL = new RegExp(
  `^(?:(${ANY_NAME})(?:, turn (\\d{1,9}))?(?:, (?:shortened from )?${PLACE_PATTERN})?|Turn (\\d{1,9}))(?:, answering “([^”]*)”)?: ?`,
);
const TITLE = new RegExp(`^“([^”]*)”(?:, ${PLACE_PATTERN})?: ?`);
const GAP = new RegExp(`^\\[…\\] from ${PLACE_PATTERN}$`);
/** The sections of older records that had one speaker each. */
const SPEAKER_OF: Partial<Record<SectionName, LabelSpeaker>> = {
  words: "user",
  middle: "user",
  plan: "plan",
  decision: "agent",
};

/** The start of a line that would read as one of our labels. */
export const SPEAKER_PATTERN = `^[ \\t]{0,8}[-*+][ \\t]{1,4}(?:${ANY_NAME})(?=, (?:turn|line) \\d)`;

/** For the person, the agent and a plan. `shortenedFrom` is where the rest can be fetched. */
export function turnLabel(speaker: LabelSpeaker, turn: number, shortenedFrom?: Place, question?: string): string {
  const shortened = shortenedFrom ? `, shortened from ${lineLabel(shortenedFrom)}` : "";
  return `${NAMES[speaker]}, turn ${turn}${shortened}${question ? `, answering “${question}”` : ""}`;
}

/** For all other speakers. */
export const placeLabel = (speaker: LabelSpeaker, place: Place): string => `${NAMES[speaker]}, ${lineLabel(place)}`;

/** Stands for messages that were left out. */
export const gapBullet = (place: Place): string => `- […] from ${lineLabel(place)}`;

/** The label with which a bullet's text opens, and how many characters it takes. */
export function readLabel(opening: string, section: SectionName): { label: Label; length: number } {
  const titled = section === "instructions" && TITLE.exec(opening);
  if (titled) return { label: { name: titled[1] }, length: titled[0].length };
  if (section !== "conversation" && section !== "failure" && !SPEAKER_OF[section]) return { label: {}, length: 0 };
  const numberIn = (digits?: string) => (digits ? Number(digits) : undefined);
  const gap = GAP.exec(opening);
  const [whole = "", name, turn, line = gap?.[1], session = gap?.[2], bareTurn, question] = LABEL.exec(opening) ?? [];
  const named = SPEAKERS.find((speaker) => NAMES[speaker] === name);
  const speaker = named ?? (opening.startsWith("[…]") ? undefined : SPEAKER_OF[section]);
  const label = { speaker, turn: numberIn(turn ?? bareTurn), line: numberIn(line), session, question };
  return { label, length: whole.length };
}

/** Where a message can be fetched. */
export interface Place {
  line: number;
  /** Set for a line of the session that this one continues. */
  session?: string;
}

export const lineLabel = ({ line, session }: Place): string => `line ${line}${session ? ` of session ${session}` : ""}`;
