import { plural } from "../core/format.ts";
import { type Config, resolveConfig } from "../engine/config.ts";
import type { Flags } from "./options.ts";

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

export const settingsFrom = ({ window, keepTurns, keepTokens, maxSummaryTokens }: Flags): Config =>
  resolveConfig({ contextWindow: window, keepTurns, keepTokens, maxSummaryTokens });
