import { InputError } from "../core/errors.ts";
import { plural } from "../core/format.ts";
import { DEFAULT_SETTINGS, type Settings } from "../engine/status.ts";

export type Flags = Record<string, string | boolean | undefined>;

/** One result, for programs and for people. */
export interface Output {
  json: unknown;
  lines: (string | undefined)[];
  /** The verdict is `fail`, there is a doubt, or a commit was refused. */
  failed?: boolean;
}

export type RunCommand = (operands: string[], flags: Flags) => Promise<Output>;

/** Session text could hold escape sequences that act on the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "");

export const warn = (message: string): void => void process.stderr.write(`foldcheck: ${printable(message)}\n`);

/** What the reader could not make sense of, or had to assume. */
export function warnOfReading({ broken, warnings = [] }: { broken: number[]; warnings?: string[] }): void {
  if (broken.length) warn(`Skipped ${plural(broken.length, "unreadable line")}, the first at line ${broken[0]}.`);
  for (const warning of warnings) warn(warning);
}

export function textFlag(flags: Flags, name: string): string | undefined {
  const value = flags[name];
  return typeof value === "string" ? value : undefined;
}

export function choiceFlag<const Choice>(flags: Flags, name: string, choices: Choice[]): Choice | undefined {
  const value = textFlag(flags, name);
  const choice = choices.find((each) => each === value);
  if (value === undefined || choice) return choice;
  throw new InputError(`--${name} takes ${choices.join(" or ")}, not "${value}".`);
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
