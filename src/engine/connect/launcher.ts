// The script through which an agent starts the installed MCP server and hook. Its path never changes, so neither do
// the agent's settings nor its trust in the hook, while the runtime that it names follows each update.
import { join } from "node:path";
import type { Installation } from "../../agents/connector.ts";
import { foldcheckHome } from "../../files/paths.ts";
import { installedFolder } from "./installed.ts";

const isWindows = process.platform === "win32";
const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

export const LAUNCHER_FILE = isWindows ? "launch.cmd" : "launch.sh";

export function installationOf(agent: string): Installation {
  const folder = installedFolder(agent);
  const script = join(folder, LAUNCHER_FILE);
  const launch = (name: string) =>
    isWindows ? { command: "cmd", args: ["/d", "/c", script, name] } : { command: "/bin/sh", args: [script, name] };
  // Whatever goes wrong, the agent sees a hook that succeeded. The shell's parent is the agent.
  const hookCommand = isWindows
    ? `cmd /d /c "${script}" hook`
    : `/bin/sh ${quoted(script)} hook $PPID 2>/dev/null || true`;
  return { folder, server: launch("mcp"), helper: launch("plugin-helper"), hookCommand };
}

/**
 * Runs the script that its first argument names, with the Node or VS Code that is at work now, or else with `node` on
 * PATH. An agent that is started without the person's $FOLDCHECK_HOME still has to meet the editor and the command line.
 */
export function launcherScript(agent: string): string {
  const lines = isWindows
    ? [
        "@echo off",
        "chcp 65001 >nul <nul",
        "set ELECTRON_RUN_AS_NODE=1",
        `set "runtime=${process.execPath.replaceAll("%", "%%")}"`,
        'if not exist "%runtime%" set runtime=node',
        `if not defined FOLDCHECK_HOME set "FOLDCHECK_HOME=${foldcheckHome().replaceAll("%", "%%")}"`,
        'if "%1"=="hook" (set script=hook.cjs) else (set script=%1.mjs)',
        `"%runtime%" "%~dp0%script%" ${agent}`,
        "exit /b 0",
      ]
    : [
        `runtime=${quoted(process.execPath)}`,
        '[ -x "$runtime" ] || runtime=node',
        "export ELECTRON_RUN_AS_NODE=1",
        `[ -n "$FOLDCHECK_HOME" ] || export FOLDCHECK_HOME=${quoted(foldcheckHome())}`,
        '[ "$1" = hook ] && script=hook.cjs || script=$1.mjs',
        `exec "$runtime" ${quoted(installedFolder(agent))}/"$script" ${agent} "$2"`,
      ];
  return [...lines, ""].join(isWindows ? "\r\n" : "\n");
}
