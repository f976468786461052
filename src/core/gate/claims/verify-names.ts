// A name or a figure that is stated as fact must occur in the history.
import { segmentsOf } from "../../text/paths.ts";
import { type HistoryIndex, perHistory } from "../evidence.ts";
import { IN_ANY_PROJECT } from "../vocabulary.ts";
import type { Challenge, NameClaim } from "./claim.ts";

/** Whether the history has this number by itself: as no part of a hash, and no minute, second or column. */
const hasNumber = perHistory((digits: string, evidence) =>
  new RegExp(`(?<!\\d[a-f.:]?|\\b[a-f])${digits}(?!\\d|[a-f]+\\d)`).test(evidence.everything()),
);

const decimalsIn = perHistory((whole: string, evidence) =>
  (evidence.everything().match(new RegExp(`(?<![\\d.])${whole}\\.\\d{1,9}`, "g")) ?? []).map(Number),
);

/** A figure may be written with other separators, or rounded. */
function holdsFigure(text: string, evidence: HistoryIndex): boolean {
  const digits = text
    .replace(/[.,](?=\d{3}\b)/g, "")
    .replace(/\B(?=(?:\d{3})+$)/g, "[,._ ]?")
    .replace(/(?<=\d)[.,](?=\d)/g, "[.,]");
  if (hasNumber(digits, evidence) || [text, text.replaceAll(",", "")].some(evidence.isStored)) return true;
  const value = Number(text.replace(",", "."));
  const places = text.split(/[.,]/)[1]?.length ?? 0;
  const isRounded = (other: number) => other !== value && Math.abs(other - value) <= 0.5 * 10 ** -places;
  const wholes = Number.isNaN(value) ? [] : [Math.floor(value), Math.ceil(value) - 1];
  return wholes.some((whole) => decimalsIn(String(whole), evidence).some(isRounded));
}

function isKnown(claim: NameClaim, evidence: HistoryIndex, holds: (text: string) => boolean) {
  const { kind, text } = claim;
  if (IN_ANY_PROJECT.test(text)) return true;
  // The folders may be spelt otherwise in the history, as after `cd`, so each part is looked for alone.
  if (kind === "file") return segmentsOf(text).slice(-2).every(holds);
  if (kind === "hash") return holds(text.slice(0, 7));
  if (kind === "version") return holds(text.replace(/^v/, ""));
  if (kind === "identifier") return holds(text.replace(/^--|(?<=\w{4})s$/g, ""));
  if (!evidence.isSampledWhole()) return holds(text) || /[.,]/.test(text);
  return holdsFigure(text, evidence);
}

export function verifyName(
  claim: NameClaim,
  evidence: HistoryIndex,
  holds: (text: string) => boolean,
): Challenge | undefined {
  if (evidence.hasUnseenStart || isKnown(claim, evidence, holds)) return undefined;
  const { kind, text } = claim;
  if (kind === "figure") return { check: "invented-figure", why: `The history does not give the figure ${text}.` };
  const check = kind === "file" ? "invented-file" : "invented-name";
  return { check, why: `The history never mentions ${kind === "issue" ? "#" : ""}${text}.` };
}
