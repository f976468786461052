// The command that reopens a session, as this window's terminal needs it.
import { delimiter, dirname, parse, relative } from "node:path";
import { env, window } from "vscode";
import { findClaude } from "../../files/system/programs.ts";
import { commandLine, shellNamed } from "../../files/system/shells.ts";
import type { Conclusion } from "../../protocol/view.ts";
import { agentFolders } from "../agent-folders.ts";
import { requireTrust } from "../models/summarizers.ts";
import { setting } from "../settings.ts";

type Resume = Pick<Conclusion, "resume" | "cwd">;

/** Claude Code's extension puts nothing on PATH, and a program that is not there is named by its path. */
function findProgram(name: string): string {
  const found = name === "claude" && findClaude(setting("claude.command"));
  if (!found) return name;
  const isOnPath = process.env.PATH?.split(delimiter).some((folder) => !relative(folder, dirname(found)));
  return isOnPath && parse(found).name === name ? name : found;
}

export function resumeLine({ resume: [program, ...words] = [] }: Resume): string | undefined {
  return program && commandLine([findProgram(program), ...words], shellNamed(env.shell));
}

export const copyResume = (step: Resume) => env.clipboard.writeText(resumeLine(step) ?? "");

export function runResume(step: Resume): void {
  requireTrust("starts an agent");
  const terminal = window.createTerminal({ cwd: step.cwd, env: agentFolders() });
  terminal.show();
  terminal.sendText(resumeLine(step) ?? "");
}
