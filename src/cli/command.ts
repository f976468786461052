import { InputError } from "../core/errors.ts";
import { plural } from "../core/format.ts";
import type { Finding } from "../core/gate/judgement.ts";
import { DEFAULT_SETTINGS, type Settings } from "../engine/status.ts";

export type Flags = Record<string, string | boolean | undefined>;

/** One result, for programs and for people. */
export interface Output {
  json: unknown;
  lines: (string | undefined)[];
  /** The verdict is `fail`, or a commit was refused. */
  failed?: boolean;
}

export type RunCommand = (operands: string[], flags: Flags) => Promise<Output>;

/** Session text could hold escape sequences that act on the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "");

export const warn = (message: string): void => void process.stderr.write(`foldcheck: ${printable(message)}\n`);

export function warnOfBroken(lines: number[]): void {
  if (lines.length) warn(`Skipped ${plural(lines.length, "unreadable line")}, the first at line ${lines[0]}.`);
}

export function textFlag(flags: Flags, name: string): string | undefined {
  const value = flags[name];
  return typeof value === "string" ? value : undefined;
}

export function numberFlag(flags: Flags, name: string, least: number): number | undefined {
  const value = textFlag(flags, name);
  if (value === undefined || (/^\d+$/.test(value) && Number(value) >= least)) return value ? Number(value) : undefined;
  throw new InputError(`--${name} takes a whole number of at least ${least}, not "${value}".`);
}

export const settingsFrom = (flags: Flags): Settings => ({
  ...DEFAULT_SETTINGS,
  contextWindow: numberFlag(flags, "window", 1) ?? null,
  keepTurns: numberFlag(flags, "keep-turns", 0) ?? DEFAULT_SETTINGS.keepTurns,
  keepTokens: numberFlag(flags, "keep-tokens", 0) ?? DEFAULT_SETTINGS.keepTokens,
  maxSummaryTokens: numberFlag(flags, "max-summary-tokens", 1) ?? null,
});

export const findingsJson = (findings: Finding[]) =>
  findings.map(({ check, severity, message, source }) => ({ check, severity, message, line: source?.line }));

const SHOWN_FINDINGS = 12;
/** The inspector's advice, which names a button. */
const RESTORE = /\. Restore it, or accept the loss\.$/;

export function findingLines(findings: Finding[]): string[] {
  const lines = findings
    .slice(0, SHOWN_FINDINGS)
    .map(
      ({ check, severity, message, source }) =>
        `  ${severity} ${check}: ${message.replace(RESTORE, "")}${source ? ` (line ${source.line})` : ""}`,
    );
  const more = findings.length - lines.length;
  return more ? [...lines, `  and ${more} more, which --json lists`] : lines;
}
