// A name or a figure that is stated as fact must occur in the history.
import { segmentsOf } from "../../text/paths.ts";
import { stem } from "../../text/words.ts";
import { type HistoryIndex, perHistory } from "../evidence.ts";
import { IN_ANY_PROJECT, termsIn } from "../vocabulary.ts";
import type { Challenge, NameClaim } from "./claim.ts";

/** How far from a number, in characters, the words that say what it counts may stand. */
const REACH = 120;
const MAX_PLACES = 400;

/** The rest of a listing's line that is not its last. A file's closing line break gets a number too. */
const LISTING_GOES_ON = String.raw`[→\t].{0,400}\n *\d+[→\t](?:.|\n *\d)`;

/** This number by itself: no part of a hash, no minute, second or column, and of a listing's numbers only the last. */
const alone = (digits: string): RegExp =>
  new RegExp(`(?<!\\d[a-f.:]?|\\b[a-f])${digits}(?!\\d|[a-f]+\\d|${LISTING_GOES_ON})`, "g");

/** The text around each place at which a tool shows this number. */
const surroundingsOf = perHistory((digits: string, evidence) => {
  const all = evidence.everything();
  const found: string[] = [];
  for (const { index } of all.matchAll(alone(digits))) {
    if (found.push(all.slice(Math.max(0, index - REACH), index + REACH)) === MAX_PLACES) break;
  }
  return found;
});

const decimalsIn = perHistory((whole: string, evidence) =>
  (evidence.everything().match(new RegExp(`(?<![\\d.])${whole}\\.\\d{1,9}`, "g")) ?? []).map(Number),
);
/** Whether the history gives a count of these things. */
const isCounted = perHistory((unit: string, evidence) => new RegExp(`\\d ${unit}`).test(evidence.everything()));
const isSaid = perHistory((digits: string, evidence) =>
  new RegExp(`(?<![\\da-f]|\\d\\.)${digits}(?!\\d)`).test(evidence.discussed()),
);

/** A figure may be written with other separators, or rounded. A short one is found anywhere, so its company counts. */
function holdsFigure({ text, unit }: NameClaim, sentence: string, evidence: HistoryIndex): boolean {
  const digits = text
    .replace(/[.,](?=\d{3}\b)/g, "")
    .replace(/\B(?=(?:\d{3})+$)/g, "[,._ ]?")
    .replace(/(?<=\d)[.,](?=\d)/g, "[.,]");
  if (isSaid(digits, evidence)) return true;
  const value = Number(text.replace(",", "."));
  const places = text.split(/[.,]/)[1]?.length ?? 0;
  const isRounded = (other: number) => other !== value && Math.abs(other - value) <= 0.5 * 10 ** -places;
  const wholes = Number.isNaN(value) ? [] : [Math.floor(value), Math.ceil(value) - 1];
  const around = surroundingsOf(digits, evidence);
  if (!around.length) return wholes.some((whole) => decimalsIn(String(whole), evidence).some(isRounded));
  // A listing gives its length at its end, far from its file's name.
  if (!unit || unit === "lines" || around.length === MAX_PLACES || !isCounted(stem(unit.toLowerCase()), evidence))
    return true;
  const terms = termsIn(sentence).filter((term) => /^\D{3}/.test(term));
  return around.some((near) => terms.some((term) => near.includes(term)));
}

function isKnown(claim: NameClaim, sentence: string, evidence: HistoryIndex, holds: (text: string) => boolean) {
  const { kind, text } = claim;
  if (IN_ANY_PROJECT.test(text)) return true;
  // The folders may be spelt otherwise in the history, as after `cd`, so each part is looked for alone.
  if (kind === "file") return segmentsOf(text).slice(-2).every(holds);
  if (kind === "hash") return holds(text.slice(0, 7));
  if (kind === "version") return holds(text.replace(/^v/, ""));
  if (kind === "identifier") return holds(text.replace(/^--|(?<=\w{4})s$/g, ""));
  if (!evidence.isSampledWhole()) return holds(text) || /[.,]/.test(text);
  if (kind === "figure") return holdsFigure(claim, sentence, evidence);
  return isSaid(text, evidence) || [`#${text}`, `/${text}`, `:${text},`, `: ${text},`, `\n${text}\t`].some(holds);
}

export function verifyName(
  claim: NameClaim,
  sentence: string,
  evidence: HistoryIndex,
  holds: (text: string) => boolean,
): Challenge | undefined {
  if (evidence.partial || isKnown(claim, sentence, evidence, holds)) return undefined;
  const { kind, text, unit } = claim;
  if (kind === "figure") {
    return {
      check: "invented-figure",
      why: `The history does not give the figure ${text}${unit ? ` for "${unit}"` : ""}.`,
    };
  }
  const check = kind === "file" ? "invented-file" : "invented-name";
  return { check, why: `The history never mentions ${kind === "issue" ? "#" : ""}${text}.` };
}
