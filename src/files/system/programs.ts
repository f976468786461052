// Finds Claude Code's program. Its VS Code extension brings its own copy and puts nothing on PATH.
import { accessSync, constants, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, extname, isAbsolute, join } from "node:path";
import { compareVersions } from "../../core/text/versions.ts";

/** What the search depends on. Tests describe another system with it. */
export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
}

/** The folders in the home folder where VS Code and its forks keep their extensions, also on a remote machine. */
const EDITORS = ["vscode", "vscodium", "cursor", "windsurf", "antigravity", "kiro", "trae", "positron", "openvscode"]
  .flatMap((name) => [`.${name}`, `.${name}-server`])
  .concat(".vscode-insiders", ".vscode-server-insiders", ".vscode-oss", ".vscode-remote", ".local/share/code-server");

/**
 * A path that can be run without a shell, or `undefined`. `configured` is a path or another name for the program,
 * and nothing else stands in for it if it is missing.
 */
export function findClaude(
  configured?: string,
  machine: Machine = { platform: process.platform, env: process.env, home: homedir() },
): string | undefined {
  const name = configured?.trim().replace(/^~(?=[\\/])/, () => machine.home) || "claude";
  // A relative folder on PATH would let the workspace supply the program.
  const folders = (machine.env.PATH ?? "").split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  const places = /[\\/]/.test(name) ? [name] : folders.filter(isAbsolute).map((folder) => join(folder, name));
  const found = places.flatMap((place) => (machine.platform === "win32" ? onWindows(place, machine) : place));
  return found.find(canRun) ?? (name === "claude" ? inExtensions(machine).find(canRun) : undefined);
}

/** Node runs no batch file without a shell, so npm's `claude.cmd` gives way to the program that it would start. */
function onWindows(place: string, { env }: Machine): string[] {
  const endings = extname(place) ? [""] : (env.PATHEXT ?? ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";");
  return endings.flatMap((ending) => {
    const file = place + ending;
    if (/\.(?:exe|com)$/i.test(file)) return file;
    if (!canRun(file)) return [];
    // The script stands beside `node_modules` after a global install, and in `node_modules/.bin` otherwise.
    return ["../node_modules", "../.."].map((modules) =>
      join(file, modules, "@anthropic-ai/claude-code/bin/claude.exe"),
    );
  });
}

/** The newest version comes first. An editor keeps the older ones for a while after an update. */
function inExtensions({ platform, env, home }: Machine): string[] {
  const program = `resources/native-binary/claude${platform === "win32" ? ".exe" : ""}`;
  return EDITORS.map((editor) => join(home, editor, "extensions"))
    .concat(env.VSCODE_EXTENSIONS || [])
    .flatMap((folder) => namesIn(folder).map((name) => ({ name, path: join(folder, name, program) })))
    .filter(({ name }) => name.startsWith("anthropic.claude-code-"))
    .sort((a, b) => compareVersions(b.name, a.name))
    .map(({ path }) => path);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** On Windows, every file passes as executable. */
function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
