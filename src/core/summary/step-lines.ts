// Tells a run of steps in one line: what was read, changed and run, and how it ended.
import { isCheckKind } from "../activity/commands.ts";
import { describeEnding } from "../activity/endings.ts";
import { changesOf } from "../activity/files.ts";
import { searchedOutput, tellingLines } from "../activity/output.ts";
import { findCommits, runsOf } from "../activity/runs.ts";
import { hasFailed, type Step, wasRefused } from "../activity/steps.ts";
import { lineLabel } from "../record/labels.ts";
import { quoteLine } from "../record/quote.ts";
import type { Entry } from "../session/message.ts";
import { baseName, isAbsolute } from "../text/paths.ts";

const LONGEST_SUBJECT = 90;
const LONGEST_PRINTED = 120;
const MOST_PATHS = 6;

/** Where a step's output can be fetched. */
const locate = ({ result, entry }: Step): Entry => result?.entry ?? entry;

/** Steps of one kind in a row share their verb, and a repeated one is told once. The label has the line of `named`. */
export function tellSteps(steps: readonly Step[], named = steps[0] && locate(steps[0])): string {
  const told = new Set<string>();
  let text = "";
  let lastVerb = "";
  for (const step of steps) {
    const [verb, subject] = describeAction(step, LONGEST_SUBJECT);
    const ending = tellEnding(step);
    if (told.has(verb + subject + ending)) continue;
    told.add(verb + subject + ending);
    const isPlaced =
      locate(step) !== named && (ending || step.action.kind === "command" || step.action.kind === "subagent");
    const remark = [isPlaced && lineLabel(locate(step)), ending].filter(Boolean).join(": ");
    text += `${verb === lastVerb && subject ? "," : `; ${verb}`}${subject && ` ${subject}`}${remark && ` (${remark})`}`;
    lastVerb = verb;
  }
  return text.slice(2);
}

/** What a step did, as a verb and its subject. */
export function describeAction(step: Step, length: number): [string, string] {
  const { action, call } = step;
  const quoted = (text = "") => text && `“${quoteLine(text, length)}”`;
  const listed = (paths: string[]) => {
    const shown = paths.slice(0, MOST_PATHS).map((path) => quoteLine(shortPath(path, step), length));
    return shown.join(", ") + (paths.length > MOST_PATHS ? ` and ${paths.length - MOST_PATHS} more` : "");
  };
  switch (action.kind) {
    case "read":
      return ["read", listed(action.paths)];
    case "search":
      return ["searched for", quoted(action.query)];
    case "change":
      return [changesOf(step).length ? "changed" : "tried to change", listed(action.changes.map(({ path }) => path))];
    case "command": {
      const patched = action.patch ? changesOf(step).map(({ path }) => path) : [];
      if (patched.length && !runsOf(step).length) return ["changed", listed(patched)];
      const command = withoutProject(action.command.slice(0, 2000), step).replace(/^cd \.? ?&& /, "");
      const verb = step.byUser ? "the user ran" : wasRefused(step) ? "tried to run" : "ran";
      return [verb, `\`${quoteLine(command, length).replaceAll("`", "'")}\``];
    }
    case "tasks":
      return ["updated its tasks", ""];
    case "question":
      return ["asked", quoted(action.questions.join(" "))];
    case "plan":
      return ["proposed a plan", ""];
    case "subagent":
      return ["gave a subagent", quoted(action.title || action.prompt)];
    case "poll":
      return ["waited for a job", ""];
    default:
      return ["called", `${quoteLine(call.name, 60) || "a tool"} ${quoted(action.subject)}`.trim()];
  }
}

/** How a step ended, or "" if there is nothing to say. Where no exit status tells, it says what was printed. */
function tellEnding(step: Step): string {
  const { status } = step.result ?? {};
  if (status !== "succeeded" && status !== "failed") return describeEnding(step);
  const printed = (lines: string[]) =>
    lines.length ? `printed “${quoteLine(lines.join(" | "), LONGEST_PRINTED)}”` : "";
  const commit = findCommits(step).at(-1);
  if (commit && !hasFailed(step)) return `made commit ${commit.hash}`;
  const check = runsOf(step).findLast(({ kind }) => isCheckKind(kind) && kind !== "ci");
  if (check?.isSure && check.outcome.status === "passed" && !hasFailed(step)) return "passed";
  if (check?.outcome.status === "unknown") return printed(check.outcome.printed);
  if (!hasFailed(step)) return "";
  return ["failed", printed(tellingLines(searchedOutput(step), 2).slice(0, 1))].filter(Boolean).join(", ");
}

function withoutProject(text: string, { entry }: Step): string {
  const project = entry.tools?.project?.replace(/[\\/]$/, "") ?? "";
  if (project.length < 4) return text;
  return text.replaceAll(`${project}/`, "").replaceAll(`${project}\\`, "").replaceAll(`${project} `, ". ");
}

/** From the project's folder. If that is not known, a long path is told by its name. */
export function shortPath(path: string, step: Step): string {
  const short = withoutProject(path, step);
  return isAbsolute(short) && short.length > LONGEST_SUBJECT ? baseName(short) : short;
}
