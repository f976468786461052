// The command line's options, and the values that they become.
import { InvalidArgumentError, Option } from "commander";

export interface Flags {
  json?: boolean;
  window?: number;
  glob?: string;
  line?: boolean;
  commit?: boolean;
  force?: boolean;
  keepTurns?: number;
  keepTokens?: number;
  /** 0 asks `preferences` for the default again. */
  maxSummaryTokens?: number;
  keep?: number[];
  drop?: number[];
  strike?: string[];
  focus?: string;
  brief?: string;
  summaryFile?: string;
  dropDoubts?: boolean;
  summarizer?: "offline" | "openai" | "claude";
  baseUrl?: string;
  model?: string;
  modelWindow?: number;
  timeout?: number;
  judge?: boolean;
  in?: string;
  dir?: string;
  closed?: string;
  limit?: number;
  all?: boolean;
  session?: string;
  reach?: "session" | "workspace";
  around?: number;
  workspace?: boolean;
  delete?: boolean;
  remove?: boolean;
  save?: string;
  to?: string;
  summary?: "model" | "record";
  untested?: "ask" | "allow";
}

export function parseNumber(value: string, least: number): number {
  if (/^\d+$/.test(value) && Number(value) >= least) return Number(value);
  throw new InvalidArgumentError(`It takes a whole number of at least ${least}.`);
}

export const flag = (name: string, about: string): Option => new Option(name, about);

/** Commander takes the next word for the value even if it is an option, as in `--focus --commit`. */
export const text = (name: string, about: string): Option =>
  flag(name, about).argParser((value) => {
    const isMissing = value ? process.argv.includes(value) && value.startsWith("--") : !name.endsWith("<TEXT>");
    if (isMissing) throw new InvalidArgumentError("It needs a value.");
    return value;
  });

export const number = (name: string, least: number, about: string): Option =>
  flag(name, about).argParser((value) => parseNumber(value, least));

export const lines = (name: string, about: string): Option =>
  flag(name, `${about}; may be repeated`).argParser((value, earlier: number[] = []) => [
    ...earlier,
    parseNumber(value, 1),
  ]);

export const STRIKE = flag(
  "--strike <TEXT>",
  "leave this text out wherever it stands, now and later; may be repeated",
).argParser((value, earlier: string[] = []) => [...earlier, value]);

export const WINDOW = number("--window <N>", 1, "the model's context window, if Foldcheck has it wrong");

export const SESSION = text("--session <NAME>", "one of the sessions that this one continues");

export const MODEL = [
  flag("--summarizer <NAME>", "who writes the prose; offline, the default, sends nothing").choices([
    "offline",
    "openai",
    "claude",
  ]),
  text("--base-url <URL>", "an OpenAI-compatible endpoint; the key comes from OPENAI_API_KEY"),
  text("--model <ID>", "the summariser's model"),
  number("--model-window <N>", 1, "that model's context window (default 128000)"),
  number("--timeout <SECONDS>", 1, "the summariser's time limit (default 600)"),
  flag("--judge", "ask that model which sentences the history contradicts"),
];
