// What the agent was doing when the fold came: its latest calls, and what git last said.
import { classifyCommands } from "../activity/commands.ts";
import { readableOutput } from "../activity/output.ts";
import { commitIn } from "../activity/runs.ts";
import { commandOf, hasFailed, readSteps, type Step, wasRefused } from "../activity/steps.ts";
import { oneLine } from "../format.ts";
import { clip, neutralise, quoteLine } from "../record/quote.ts";
import { bullet } from "../record/sections.ts";
import type { Entry } from "../session/message.ts";
import { editOf, type ToolAction } from "../session/tool-use.ts";

const RECENT_ENTRIES = 400;
const MOST_CALLS = 7;
const LONGEST_DETAIL = 700;
const LISTING = /^(?:cat|nl|sed -n|head) (?:(?!&&)[^;\n])*$/;
/** A command is the same however much of its output was kept. */
const OUTPUT_FILTER = /(?: 2>&1| \| (?:head|tail)(?: -n)?(?: -?\d+)?){0,3}`$/;

interface ToldStep {
  /** What was run, edited or looked at. Only the latest action on it is told. */
  subject: string;
  line: string;
  /** A command's output, or the lines that an edit wrote. */
  detail: string;
  isTestOrBuild?: boolean;
}

/** Gives, for a number of characters, the bullets that fit: first the calls, then the newest ones' details. */
export function activityBullets(history: readonly Entry[]): (room: number) => string[] {
  const steps = readSteps(history.slice(-RECENT_ENTRIES));
  const standing = [...gitState(steps), ...usualCommands(steps)];
  const latest = steps.slice(-5 * MOST_CALLS).flatMap((step, index, all) => actionOf(step, index >= all.length - 2));
  const actions = latest.filter(
    ({ subject }, index) => latest.findLastIndex((other) => other.subject === subject) === index,
  );
  const newest = actions.toReversed();
  // How the last test or build went matters more than what was done after it.
  const ranked = [
    ...new Set([...newest.slice(0, 1), ...newest.filter(({ isTestOrBuild }) => isTestOrBuild).slice(0, 1), ...newest]),
  ];

  return (room) => {
    let left = room;
    const afford = (size: number) => {
      if (size > left) return false;
      left -= size;
      return true;
    };
    const lead = standing.filter((item) => afford(item.length + 1));
    const shown = ranked
      .slice(0, Math.min(MOST_CALLS, Math.ceil(room / 200)))
      .filter(({ line }) => afford(line.length + 4));
    const bullets = new Map(
      shown.map((action, rank) => {
        const { line, detail } = action;
        const plain = bullet("", `${line}.`);
        const length = Math.min(rank < 3 ? LONGEST_DETAIL : LONGEST_DETAIL / 2, left - 12);
        if (!detail || length < Math.min(detail.length, 160)) return [action, plain];
        const full = neutralise(bullet(line, clip(detail, length).text));
        return [action, afford(full.length - plain.length) ? full : plain];
      }),
    );
    return [...lead, ...actions.flatMap((action) => bullets.get(action) ?? [])];
  };
}

/** A call that only looks at something is told if it is among the very last. */
function actionOf(step: Step, isLast: boolean): ToldStep[] {
  const failed = hasFailed(step) || wasRefused(step);
  const ending = endingOf(step);
  const action = (verb: string, subject: string, detail = "", isTestOrBuild = false) => [
    {
      subject: subject.replace(OUTPUT_FILTER, ""),
      line: neutralise(`${verb} ${subject}${ending}`),
      detail: detail.trim(),
      isTestOrBuild,
    },
  ];
  const edit = editOf(step.action);
  const edited = edit?.changes.map(({ path }) => path).join(", ");
  if (edited) return action(ending ? "Tried to edit" : "Edited", quoteLine(edited, 160), failed ? "" : edit?.text);
  const command = commandOf(step);
  if (command) {
    const [verb, subject] = [wasRefused(step) ? "Tried to run" : "Ran", code(oneLine(command, 160))];
    // A listing is in its file, which is better read again than seen in part.
    if (LISTING.test(command) && !/>|<</.test(command) && !failed) return isLast ? action(verb, subject) : [];
    const isTestOrBuild = classifyCommands(command).some(
      ({ kinds }) => kinds.includes("test") || kinds.includes("build"),
    );
    return action(verb, subject, readableOutput(step), isTestOrBuild);
  }
  const subject = subjectOf(step.action);
  return subject && isLast
    ? action("Called", `${quoteLine(step.call.name, 60) || "a tool"} on ${quoteLine(subject, 160)}`)
    : [];
}

function subjectOf(action: ToolAction): string | undefined {
  if (action.kind === "read") return action.paths.join(", ");
  if (action.kind === "search") return action.query;
  if (action.kind === "subagent") return action.title;
  return action.kind === "other" ? action.subject : undefined;
}

function endingOf(step: Step): string {
  if (!step.result) return ", with no result";
  if (wasRefused(step)) return ", which was refused";
  if (step.result.status === "running") return ", which had not finished";
  return hasFailed(step) ? ", which failed" : "";
}

/** The commands that were run again and again: how this project is built and tested. */
function usualCommands(steps: Step[]): string[] {
  const counts = new Map<string, number>();
  for (const { words, program, isIncidental } of steps.map(commandOf).flatMap(classifyCommands)) {
    const line = words.join(" ");
    if (line.length <= 80 && /^\S+ .*\w$/.test(line) && !isIncidental && program !== "git")
      counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  const usual = [...counts].filter(([, count]) => count > 2).sort((a, b) => b[1] - a[1]);
  const list = usual.slice(0, 3).map(([line]) => code(line));
  return list.length ? [neutralise(bullet("", `Often ran ${list.join(", ")}.`))] : [];
}

const code = (command: string): string => (command.includes("`") ? command : `\`${command}\``);

function gitState(steps: Step[]): string[] {
  let branch = "";
  let commit = "";
  for (const step of steps.filter((candidate) => /\bgit /.test(commandOf(candidate)))) {
    const output = step.result?.output.slice(0, 2000) ?? "";
    const made = commitIn(output);
    const named = /^(?:On branch |Switched to (?:a new )?branch '|## (?=\S+\.\.\.))([^\s']+)/m.exec(output);
    branch = made?.branch ?? named?.[1]?.split("...")[0] ?? branch;
    if (made) commit = `${made.hash} ${made.subject}`;
  }
  const latest = commit && `, and the latest commit is ${quoteLine(commit, 100)}`;
  return branch ? [bullet("", `Git is on branch ${quoteLine(branch, 100)}${latest}.`)] : [];
}
