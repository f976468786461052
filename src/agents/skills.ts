// Codex and Pi have no tool for skills: they tell their model to read the skill's file.

import { simpleCommands } from "../core/activity/shell.ts";
import { text } from "../core/json.ts";
import type { Entry, ToolCall } from "../core/session/message.ts";
import { scriptAction } from "./codex/scripts.ts";
import { argumentsOf } from "./tools/actions.ts";

const FRONT_MATTER = /^---\r?\nname: *["']?([^"'\r\n]+)/m;
const SKILL_FILE = /[\\/]skills[\\/].*SKILL\.md$/;

function listCommands({ args }: ToolCall): string[] {
  const action = typeof args === "string" ? scriptAction(args) : undefined;
  if (action?.kind === "script") return action.actions.map((each) => (each.kind === "command" ? each.command : ""));
  const { cmd, command, path } = argumentsOf(args);
  return [text(cmd ?? command) || `cat '${text(path)}'`];
}

/** Marks a result as a skill's body, if its call did nothing but read that. */
export function noteSkillFile(result: Entry, call: ToolCall | undefined): void {
  const opening = FRONT_MATTER.exec(result.content.slice(0, 500));
  if (!opening || !call) return;
  const commands = listCommands(call).flatMap(simpleCommands);
  if (commands.length !== 1 || !commands[0]?.words.some((word) => SKILL_FILE.test(word))) return;
  Object.assign(result, { kind: "instructions", name: opening[1], body: result.content.slice(opening.index) });
}
