// The person's settings. A hand-edited value of the wrong kind is named once, and its default is used.
import { isAbsolute } from "node:path";
import { ConfigurationTarget, window, workspace } from "vscode";
import { isObject } from "../core/json.ts";
import { expandHome } from "../files/paths.ts";
import type { Config } from "../protocol/server.ts";

/** The keys of `foldcheck.agentFolders`. */
export const FOLDER_VARIABLES = [
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "PI_CODING_AGENT_DIR",
  "GEMINI_CLI_HOME",
  "QWEN_HOME",
  "COPILOT_HOME",
  "CLINE_DIR",
  "OPENCODE_DB",
];

const isText = (value: unknown): value is string => typeof value === "string";
const isSwitch = (value: unknown): value is boolean => typeof value === "boolean";
const isTexts = (value: unknown): value is string[] => Array.isArray(value) && value.every((v) => v && isText(v));
const isShare = (value: unknown): value is number => typeof value === "number" && value > 0 && value <= 1;
const isCount = (value: unknown): value is number => Number.isInteger(value) && Number(value) >= 0;
const isSize = (value: unknown): value is number => isCount(value) && value > 0;
const isSizeOrNull = (value: unknown): value is number | null => value === null || isSize(value);
const isFolders = (value: unknown): value is Record<string, string> =>
  isObject(value) &&
  Object.entries(value).every(
    ([name, path]) => FOLDER_VARIABLES.includes(name) && isText(path) && isAbsolute(expandHome(path)),
  );
const oneOf =
  <const Choice>(...choices: Choice[]) =>
  (value: unknown): value is Choice =>
    choices.includes(value as Choice);

const KINDS = {
  threshold: isShare,
  contextWindow: isSizeOrNull,
  keepTurns: isCount,
  keepTokens: isCount,
  maxSummaryTokens: isSizeOrNull,
  chatGlobs: isTexts,
  agentFolders: isFolders,
  whenDue: oneOf("suggest", "commit", "nothing"),
  notifications: isSwitch,
  "review.enabled": isSwitch,
  "review.seconds": isSize,
  "connectedAgents.summary": oneOf("model", "record"),
  summarizer: oneOf("offline", "openai", "vscode", "claude"),
  brief: isText,
  timeLimitSeconds: isSize,
  "openai.baseUrl": isText,
  "openai.model": isText,
  "openai.window": isSizeOrNull,
  "vscode.model": isText,
  "claude.command": isText,
  "claude.model": isText,
};

export type Values = {
  [Name in keyof typeof KINDS]: (typeof KINDS)[Name] extends (value: unknown) => value is infer Value ? Value : never;
};

const reported = new Set<string>();

export function setting<Name extends keyof Values>(name: Name): Values[Name] {
  const section = workspace.getConfiguration("foldcheck");
  const value = section.get(name);
  if (KINDS[name](value)) return value as Values[Name];
  if (!reported.has(name)) window.showWarningMessage(`foldcheck.${name} has an invalid value, so its default is used.`);
  reported.add(name);
  return section.inspect(name)?.defaultValue as Values[Name];
}

export async function saveSettings(values: Partial<Values>): Promise<void> {
  for (const [name, value] of Object.entries(values)) {
    const section = workspace.getConfiguration("foldcheck");
    // A value in the workspace's settings would override the user's, so it is the one to change.
    const isInWorkspace = section.inspect(name)?.workspaceValue !== undefined;
    await section.update(name, value, isInWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global);
  }
}

export const workspaceFolders = (): string[] =>
  (workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === "file" ? uri.fsPath : []));

export const serverConfig = (): Config => ({
  workspaces: workspaceFolders(),
  reviewSeconds: setting("review.enabled") ? setting("review.seconds") : 0,
  settings: {
    threshold: setting("threshold"),
    contextWindow: setting("contextWindow"),
    keepTurns: setting("keepTurns"),
    keepTokens: setting("keepTokens"),
    maxSummaryTokens: setting("maxSummaryTokens"),
    chatGlobs: setting("chatGlobs"),
  },
});

type Preferences = NonNullable<Config["companionPreferences"]>;

/** The settings that connected agents follow, as far as the person has set them. */
export function companionPreferences(): Preferences {
  const section = workspace.getConfiguration("foldcheck");
  const ifSet = <Name extends keyof Values>(name: Name) => {
    const { globalValue, workspaceValue } = section.inspect(name) ?? {};
    return globalValue === undefined && workspaceValue === undefined ? undefined : setting(name);
  };
  return { summary: ifSet("connectedAgents.summary"), maxSummaryTokens: ifSet("maxSummaryTokens") };
}

/** What differs between two readings of those settings. One that is no longer set goes back to its default. */
export const changedPreferences = (before: Preferences, now: Preferences): Preferences => ({
  summary: now.summary === before.summary ? undefined : setting("connectedAgents.summary"),
  maxSummaryTokens: now.maxSummaryTokens === before.maxSummaryTokens ? undefined : setting("maxSummaryTokens"),
});
