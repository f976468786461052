// The person's settings. A hand-edited value of the wrong kind is named once, and left out.
import { ConfigurationTarget, window, workspace } from "vscode";
import { type Config, isValidSetting, resolveConfig, SETTING_NAMES, type WindowSettings } from "../protocol/config.ts";

const reported = new Set<string>();

/** The valid settings that are made in one place. */
function readLayer(place: "globalValue" | "workspaceValue"): Partial<Config> {
  const section = workspace.getConfiguration("foldcheck");
  const entries = SETTING_NAMES.flatMap((name) => {
    const value = section.inspect(name)?.[place];
    if (value === undefined) return [];
    if (isValidSetting(name, value)) return [[name, value]];
    if (!reported.has(name)) window.showWarningMessage(`foldcheck.${name} has an invalid value, which is ignored.`);
    reported.add(name);
    return [];
  });
  return Object.fromEntries(entries);
}

export const workspaceFolders = (): string[] =>
  (workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === "file" ? uri.fsPath : []));

export function readWindowSettings(): WindowSettings {
  const user = readLayer("globalValue");
  // Companions follow these too, and must commit nothing unasked in a folder that the person does not trust.
  const restricted = !workspace.isTrusted && user.whenDue === "commit" && ({ whenDue: "suggest" } as const);
  return { workspaces: workspaceFolders(), user, workspace: { ...readLayer("workspaceValue"), ...restricted } };
}

export const currentConfig = (): Config => resolveConfig(readLayer("globalValue"), readLayer("workspaceValue"));

export const setting = <Name extends keyof Config>(name: Name): Config[Name] => currentConfig()[name];

export async function saveSettings(values: Partial<Config>): Promise<void> {
  for (const [name, value] of Object.entries(values)) {
    const section = workspace.getConfiguration("foldcheck");
    // A value in the workspace's settings would override the user's, so it is the one to change.
    const isInWorkspace = section.inspect(name)?.workspaceValue !== undefined;
    await section.update(name, value, isInWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global);
  }
}
