// In code mode Codex has one tool, which takes JavaScript that calls the others.
import type { ToolAction } from "../../core/session/tool-use.ts";
import { commandAction, patchAction, taskListAction } from "../tools/actions.ts";
import { readPatch } from "../tools/patches.ts";

const LONGEST_SCRIPT = 50_000;

/** The script is read and never run, so only literal arguments are seen. */
export function scriptAction(script: string): ToolAction {
  const statuses = literalsIn(script, "status");
  const steps = literalsIn(script, "step").map((step, index) => ({ step, status: statuses[index] }));
  const plan = taskListAction(script.includes("tools.update_plan(") ? steps : undefined);
  const hasPatch = script.includes("*** Begin Patch");
  const commands = literalsIn(script, "cmd|command");
  if (!commands.length) return hasPatch ? patchAction(script) : plan;
  return {
    ...commandAction(commands.join("\n")),
    patch: hasPatch ? readPatch(script) : undefined,
    update: plan.kind === "tasks" ? plan : undefined,
  };
}

/** The values of `key: "…"`, in order. */
function literalsIn(script: string, keys: string): string[] {
  const pattern = new RegExp(`\\b(?:${keys})["']?\\s{0,4}:\\s{0,4}(["'\`])((?:\\\\[^]|(?!\\1)[^\\\\])*)\\1?`, "g");
  return [...script.slice(0, LONGEST_SCRIPT).matchAll(pattern)].map(([, , value = ""]) =>
    value.replace(/\\(.)/gs, (_, escaped) => (escaped === "n" ? "\n" : escaped)),
  );
}
