// What the agent was doing when the fold came: its latest calls, and what git last said.
import { type Call, callsIn, commandsOf, editedPath, hasFailed, newText } from "../facts/calls.ts";
import { aimsOf, wasRefused } from "../facts/failures.ts";
import { outputOf } from "../facts/output.ts";
import { patchedFiles } from "../facts/patches.ts";
import { isStillRunning } from "../facts/polls.ts";
import { oneLine } from "../format.ts";
import { object, text } from "../json.ts";
import type { Entry } from "../session/message.ts";
import { clip, neutralise, quoteLine } from "./quote.ts";
import { bullet } from "./sections.ts";

const RECENT_ENTRIES = 400;
const MOST_CALLS = 7;
const LONGEST_DETAIL = 700;
const LISTING = /^(?:cat|nl|sed -n|head) (?:(?!&&)[^;\n])*$/;
/** A command is the same however much of its output was kept. */
const OUTPUT_FILTER = /(?: 2>&1| \| (?:head|tail)(?: -n)?(?: -?\d+)?){0,3}`$/;

interface Action {
  /** What was run, edited or looked at. Only the latest action on it is told. */
  subject: string;
  line: string;
  /** A command's output, or the lines that an edit wrote. */
  detail: string;
  isCheck?: boolean;
}

/** Gives, for a number of characters, the bullets that fit: first the calls, then the newest ones' details. */
export function activityBullets(history: readonly Entry[]): (room: number) => string[] {
  const calls = callsIn(history.slice(-RECENT_ENTRIES));
  const standing = [...gitState(calls), ...usualCommands(calls)];
  const latest = calls.slice(-5 * MOST_CALLS).flatMap((call, index, all) => actionOf(call, index >= all.length - 2));
  const actions = latest.filter(
    ({ subject }, index) => latest.findLastIndex((other) => other.subject === subject) === index,
  );
  const newest = actions.toReversed();
  // How the last test or build went matters more than what was done after it.
  const ranked = [
    ...new Set([...newest.slice(0, 1), ...newest.filter(({ isCheck }) => isCheck).slice(0, 1), ...newest]),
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
function actionOf(call: Call, isLast: boolean): Action[] {
  const failed = hasFailed(call);
  const ending = endingOf(call);
  const action = (verb: string, subject: string, detail = "", isCheck = false) => [
    {
      subject: subject.replace(OUTPUT_FILTER, ""),
      line: neutralise(`${verb} ${subject}${ending}`),
      detail: detail.trim(),
      isCheck,
    },
  ];
  const edited =
    editedPath(call) ||
    patchedFiles(call)
      .map(({ path }) => path)
      .join(", ");
  if (edited) return action(ending ? "Tried to edit" : "Edited", quoteLine(edited, 160), failed ? "" : newText(call));
  const command = commandsOf(call).join("\n");
  if (command) {
    const [verb, subject] = [wasRefused(call) ? "Tried to run" : "Ran", code(oneLine(command, 160))];
    // A listing is in its file, which is better read again than seen in part.
    if (LISTING.test(command) && !/>|<</.test(command) && !failed) return isLast ? action(verb, subject) : [];
    const isCheck = aimsOf(command).some((aim) => aim.isCheck);
    return action(verb, subject, outputOf(call.result), isCheck);
  }
  const args = object(call.args);
  const subject = ["file_path", "filePath", "pattern", "path", "query", "url", "description"]
    .map((key) => text(args[key]))
    .find(Boolean);
  return subject && isLast
    ? action("Called", `${quoteLine(call.name, 60) || "a tool"} on ${quoteLine(subject, 160)}`)
    : [];
}

function endingOf(call: Call): string {
  if (!call.result) return ", with no result";
  if (wasRefused(call)) return ", which was refused";
  if (isStillRunning(call.result)) return ", which had not finished";
  return hasFailed(call) ? ", which failed" : "";
}

/** The commands that were run again and again: how this project is built and tested. */
function usualCommands(calls: Call[]): string[] {
  const counts = new Map<string, number>();
  for (const { line, action } of calls.flatMap(commandsOf).flatMap(aimsOf)) {
    if (line.length <= 80 && /^\S+ .*\w$/.test(line) && !action.startsWith("git"))
      counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  const usual = [...counts].filter(([, count]) => count > 2).sort((a, b) => b[1] - a[1]);
  const list = usual.slice(0, 3).map(([line]) => code(line));
  return list.length ? [neutralise(bullet("", `Often ran ${list.join(", ")}.`))] : [];
}

const code = (command: string): string => (command.includes("`") ? command : `\`${command}\``);

function gitState(calls: Call[]): string[] {
  let branch = "";
  let commit = "";
  for (const call of calls.filter((candidate) => commandsOf(candidate).some((line) => /\bgit /.test(line)))) {
    const output = call.result?.content.slice(0, 2000) ?? "";
    const made = /^\[(\S{1,100}) (?:\(root-commit\) )?([0-9a-f]{7,40})\] (.*)/m.exec(output);
    const named = /^(?:On branch |Switched to (?:a new )?branch '|## (?=\S+\.\.\.))([^\s']+)/m.exec(output);
    branch = made?.[1] ?? named?.[1]?.split("...")[0] ?? branch;
    if (made) commit = `${made[2]} ${made[3]}`;
  }
  const latest = commit && `, and the latest commit is ${quoteLine(commit, 100)}`;
  return branch ? [bullet("", `Git is on branch ${quoteLine(branch, 100)}${latest}.`)] : [];
}
