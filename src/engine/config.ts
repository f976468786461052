// Entry point: every setting, its valid values and its default. The names are those of package.json, without
// `foldcheck.`, and a test holds the two together.
import { isAbsolute } from "node:path";
import * as v from "valibot";
import { expandHome } from "../files/paths.ts";

/** The environment variables that move an agent's files. */
export const FOLDER_VARIABLES = [
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "PI_CODING_AGENT_DIR",
  "GEMINI_CLI_HOME",
  "QWEN_HOME",
  "COPILOT_HOME",
  "CLINE_DIR",
  "OPENCODE_DB",
  "KILO_DB",
];

const integer = (least: number) => v.pipe(v.number(), v.integer(), v.minValue(least));
const sizeOrAutomatic = v.optional(v.nullable(integer(1)), null);
const fullPath = v.pipe(
  v.string(),
  v.check((path) => isAbsolute(expandHome(path))),
);

export const ConfigSchema = v.object({
  whenDue: v.optional(v.picklist(["suggest", "commit", "nothing"]), "suggest"),
  /** A fold is due above this share of the window. */
  threshold: v.optional(v.pipe(v.number(), v.gtValue(0), v.maxValue(1)), 0.5),
  /** Overrides every other source of the window. */
  contextWindow: sizeOrAutomatic,
  keepTurns: v.optional(integer(0), 8),
  keepTokens: v.optional(integer(0), 20_000),
  /** `null` scales the summary with the window. */
  maxSummaryTokens: sizeOrAutomatic,
  chatGlobs: v.optional(v.array(v.pipe(v.string(), v.nonEmpty())), ["**/*.session.json", "**/*.session.jsonl"]),
  offerToConnect: v.optional(v.boolean(), true),
  notifications: v.optional(v.boolean(), true),
  /** Whether a passing summary needs approval in a version of an agent that is newer than any tested. */
  untested: v.optional(v.picklist(["allow", "ask"]), "allow"),
  "review.enabled": v.optional(v.boolean(), false),
  "review.seconds": v.optional(integer(1), 120),
  /** With `record`, an agent's own compactions use the computed summary alone, and no model is asked. */
  "connectedAgents.summary": v.optional(v.picklist(["model", "record"]), "model"),
  /** What an agent's history tools may read: its own session and those that it continues, or its whole workspace. */
  historyReach: v.optional(v.picklist(["session", "workspace"]), "session"),
  agentFolders: v.optional(v.record(v.picklist(FOLDER_VARIABLES), fullPath), {}),
  summarizer: v.optional(v.picklist(["offline", "openai", "vscode", "claude"]), "offline"),
  brief: v.optional(v.string(), "coding"),
  timeLimitSeconds: v.optional(integer(1), 600),
  "openai.baseUrl": v.optional(v.string(), "https://api.openai.com/v1"),
  "openai.model": v.optional(v.string(), ""),
  "openai.window": sizeOrAutomatic,
  "vscode.model": v.optional(v.string(), ""),
  "claude.command": v.optional(v.string(), "claude"),
  "claude.model": v.optional(v.string(), ""),
});

export type Config = v.InferOutput<typeof ConfigSchema>;

export const DEFAULT_CONFIG: Config = v.parse(ConfigSchema, {});

export const SETTING_NAMES = Object.keys(DEFAULT_CONFIG) as (keyof Config)[];

export const isValidSetting = (name: keyof Config, value: unknown): boolean => v.is(ConfigSchema.entries[name], value);

/** Leaves out what is not set, not valid or no setting. */
export function pickSettings(values: object): Partial<Config> {
  const given: Partial<Record<keyof Config, unknown>> = values;
  const names = SETTING_NAMES.filter((name) => given[name] !== undefined && isValidSetting(name, given[name]));
  return Object.fromEntries(names.map((name) => [name, given[name]]));
}

/** Each layer overrides those before it, and the first overrides the defaults. */
export const resolveConfig = (...layers: object[]): Config =>
  Object.assign({}, DEFAULT_CONFIG, ...layers.map(pickSettings));
