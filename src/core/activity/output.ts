// Reads what a command printed: its tally, whether it looks like a failure, and the lines that say why.

import { oneLine } from "../format.ts";
import { withoutControls } from "../text/output.ts";
import type { Step } from "./steps.ts";

const EDGE = 3000;
const LONGEST_SEARCHED = 200_000;
const LONGEST_LINE = 160;

/** A step's output without colours and blank lines. Of a long one, `edge` characters at each end. */
export function readableOutput({ result }: Step, edge = EDGE): string {
  if (!result || result.entry.typed) return "";
  const { output } = result;
  return withoutControls(output.length > 2 * edge ? `${output.slice(0, edge)}\n${output.slice(-edge)}` : output)
    .replace(/\p{Surrogate}/gu, "")
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join("\n");
}

/** As much of an output as is searched for tallies and reasons, which can lie far from both ends. */
export const searchedOutput = (step: Step): string => readableOutput(step, LONGEST_SEARCHED / 2);

const TESTS_PASSED =
  /\b\d{1,6} pass(?:ed|ing)?\b|^ok\s|\b0 failures\b|^[#ℹ] pass \d|\bFailures: 0\b|^OK(?: \(.{0,60}\))?$/m;
const TESTS_FAILED =
  /\b[1-9]\d{0,5} (?:fail(?:ed|ing|ures?)?\b(?! to )|errors? in \d)|^\s{0,8}(?:--- )?FAIL(?:ED)?\b|^[#ℹ] fail [1-9]|\b(?:Failures|Failed): {1,8}[1-9]/m;
const FAILED =
  /\b[1-9]\d{0,5} errors?\b|\berror(?: TS\d|\[E\d)|^(?:error|fatal): |\bERROR task failed|\bnpm (?:ERR!|error)|\bBUILD FAIL|\[rejected\]|\bexit(?:ed with)? (?:code|status):? [1-9]/m;
const CRASHED = /^(?:Traceback \(|panic: |\*\* \(|\w{1,40}(?:Error|Exception): |Segmentation fault)/m;

/** What a test runner's own tally says. It outranks any error that a passing test logged on its way. */
export const readTally = (output: string): "passed" | "failed" | undefined =>
  TESTS_FAILED.test(output) ? "failed" : TESTS_PASSED.test(output) ? "passed" : undefined;

const OWN_TALLY =
  /^.{0,60}\b\d{1,6} (?:passed|passing)\b.{0,100}$|^\s*\d{1,6} pass$|^[#ℹ] pass \d|^ok\s+\S+\s+(?:[\d.]+s|\(cached\))/m;

/** Stricter than `readTally`, since here nothing else says that tests ran. */
export const showsTestTally = (output: string): boolean => OWN_TALLY.test(output);

export const showsErrors = (output: string): boolean => FAILED.test(output);
export const showsCrash = (output: string): boolean => CRASHED.test(output.slice(-EDGE));

export const countPassed = (output: string): number =>
  (output.match(/(?<!\d)\d{1,6}(?= pass(?:ed|ing)?\b)|(?<=^[#ℹ] pass )\d{1,6}/gm) ?? []).reduce(
    (sum, count) => sum + Number(count),
    0,
  );

/** Most telling first: an assertion or a diagnostic; the name of what failed; any mention of trouble. */
const REASONS = [
  /^E {2,}\S|\w(?:Error|Exception)\b ?[:[]|^(?:error|fatal|panic)\b[^:]{0,20}:|\berror TS\d|panicked at|^\*\* \(|\bassertion\b.{0,40}failed|^(?:Expected|Received)\b|\bexpected\b.{1,120}\b(?:got|but|to|found)\b|^\S{1,120}\.\w{1,4}:\d+(?::\d+)?: /i,
  /^(?:--- )?FAIL|^not ok\b|^\(fail\)|^[✗✖×●] |\b[1-9]\d{0,5} (?:fail|error)/,
  /error|fail|fatal|panic|exception|cannot|can't|undefined|not found|no such|denied/i,
];
/** Logging, and tests that pass whatever their names say. */
const NOISE =
  /^.{0,100}?(?:\b(?:INFO|DEBUG|TRACE|WARN(?:ING)?)\b|level=(?:info|debug|warn)|\[(?:info|debug|warning)\])|^(?:[✓✔]|ok\b|\(pass\)|=== RUN|--- PASS)|\bPASSED\b|Warning: |\.\.\. ok$/;

const listLines = (output: string): string[] =>
  [...new Set(output.split("\n").map((line) => oneLine(line, LONGEST_LINE)))].filter(Boolean);

/** The few lines that best say why a command failed, in their own order. */
export function tellingLines(output: string, most = 3): string[] {
  const lines = listLines(output);
  const candidates = lines.filter((line) => !NOISE.test(line));
  const [reasons = [], names = [], mentions = []] = REASONS.map((pattern) =>
    candidates.filter((line) => pattern.test(line)),
  );
  const ranked = [...reasons.slice(0, most - 1), ...names.slice(0, 1), ...reasons, ...names];
  const chosen = new Set([...new Set(ranked.length ? ranked : mentions)].slice(0, most));
  return chosen.size ? lines.filter((line) => chosen.has(line)) : lines.slice(-2);
}

/** The last lines of a tally, or else of the output, without its logging if it has anything else. */
export function closingLines(output: string): string[] {
  const lines = listLines(output.slice(-EDGE));
  const tallies = lines.filter(
    (line) => TESTS_PASSED.test(line) || /\b\d{1,6} (?:fail|error)|^[#ℹ] fail \d/.test(line),
  );
  // Cargo ends with the tallies of groups that hold no tests.
  const counted = tallies.filter((line) => !/\b0 passed; 0 failed/.test(line));
  const plain = lines.filter((line) => !NOISE.test(line));
  return ([counted, tallies, plain].find((some) => some.length) ?? lines).slice(-2);
}
