// A verdict and its findings, for programs and for people.
import { oneLine, plural } from "../core/format.ts";
import { type Finding, isDoubt, type Judgement } from "../core/gate/judgement.ts";

type Graded = Pick<Judgement, "verdict" | "findings" | "unchecked">;

export const findingsJson = (findings: Finding[]) =>
  findings.map(({ check, severity, message, source, evidence }) => ({
    check,
    severity,
    message,
    line: source?.line,
    evidence: evidence && { text: evidence.text, line: evidence.source?.line },
  }));

/** What makes the exit status 1. Missing facts alone do not. */
export const isObjectionable = ({ verdict, findings }: Graded): boolean => verdict === "fail" || findings.some(isDoubt);

export function verdictLine({ verdict, findings, unchecked }: Graded): string {
  const doubts = findings.filter(isDoubt).length;
  return `Verdict: ${verdict}${doubts ? `, with ${plural(doubts, "claim")} to check` : ""}${unchecked ? `. ${unchecked}` : ""}`;
}

const SHOWN_FINDINGS = 12;
const atLine = (source?: { line: number }): string => (source ? ` (line ${source.line})` : "");

export function findingLines(findings: Finding[]): string[] {
  const lines = findings.slice(0, SHOWN_FINDINGS).map(({ check, severity, message, source, evidence }) => {
    const nearest = evidence ? `\n    in the history${atLine(evidence.source)}: ${oneLine(evidence.text, 200)}` : "";
    return `  ${severity} ${check}: ${message}${atLine(source)}${nearest}`;
  });
  const more = findings.length - lines.length;
  return more ? [...lines, `  and ${more} more, which --json lists`] : lines;
}
