// Where the agents keep their files, if the editor's settings move them. Each agent reads that from a variable.
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { workspace } from "vscode";
import { object, objects, text } from "../core/json.ts";
import { expandHome } from "../files/paths.ts";
import { FOLDER_VARIABLES } from "../protocol/config.ts";
import { setting, workspaceFolders } from "./settings.ts";

const SYSTEM = process.platform === "win32" ? "windows" : process.platform === "darwin" ? "osx" : "linux";

/** Only a trusted workspace has a say in where Foldcheck reads and writes. */
function otherSetting(name: string): unknown {
  const settings = workspace.getConfiguration();
  return workspace.isTrusted ? settings.get(name) : settings.inspect(name)?.globalValue;
}

/** Fills in the variables that a terminal's settings use for a folder. */
const substituted = (value: string): string =>
  value.replace(/\$\{(.*?)\}/g, (whole, name: string) => {
    if (name.startsWith("env:")) return process.env[name.slice("env:".length)] ?? "";
    return { userHome: homedir(), workspaceFolder: workspaceFolders()[0] }[name] ?? whole;
  });

/** The variables to add to the environment. Our own setting wins over Claude Code's, and that over the terminal's. */
export function agentFolders(): Record<string, string> {
  const ofClaude = objects(otherSetting("claudeCode.environmentVariables")).map(({ name, value }) => [name, value]);
  const ofTerminal = Object.entries(object(otherSetting(`terminal.integrated.env.${SYSTEM}`)));
  const given = [...ofTerminal, ...ofClaude, ...Object.entries(setting("agentFolders"))];
  return Object.fromEntries(
    given
      .map(([name, value]) => [text(name), expandHome(substituted(text(value)))] as const)
      .filter(([name, folder]) => FOLDER_VARIABLES.includes(name) && isAbsolute(folder)),
  );
}
