// What the agent was doing when the fold came: its latest calls, and what git last said.
import { type Call, callsIn, commandsOf, editedPath, hasFailed, newText } from "../facts/calls.ts";
import { outputOf } from "../facts/output.ts";
import { patchedFiles } from "../facts/patches.ts";
import { oneLine } from "../format.ts";
import { object, text } from "../json.ts";
import type { Entry } from "../message.ts";
import { clip, neutralise, quoteLine } from "./quote.ts";
import { bullet } from "./sections.ts";

const RECENT_ENTRIES = 400;
const MOST_CALLS = 8;
const LONGEST_DETAIL = 700;

interface Action {
  line: string;
  /** A command's output, or the text that an edit wrote. */
  detail: string;
}

/** Gives, for a number of characters, the bullets that fit: first the calls, then the newest ones' details. */
export function activityBullets(history: readonly Entry[]): (room: number) => string[] {
  const calls = callsIn(history.slice(-RECENT_ENTRIES));
  const git = gitState(calls);
  const latest = calls.slice(-4 * MOST_CALLS).flatMap(actionOf);
  const actions = latest.filter(({ line }, index) => latest.findLastIndex((other) => other.line === line) === index);

  return (room) => {
    let left = room;
    const afford = (size: number) => {
      if (size > left) return false;
      left -= size;
      return true;
    };
    const lead = git.filter((item) => afford(item.length + 1));
    const shown = actions
      .slice(-Math.min(MOST_CALLS, Math.ceil(room / 200)))
      .reverse()
      .filter(({ line }) => afford(line.length + 3));
    const bullets = shown.map(({ line, detail }) => {
      const plain = bullet("", line);
      const length = Math.min(LONGEST_DETAIL, left - 12);
      if (!detail || length < Math.min(detail.length, 160)) return plain;
      const full = neutralise(bullet(line, clip(detail, length).text));
      return afford(full.length - plain.length) ? full : plain;
    });
    return [...lead, ...bullets.reverse()];
  };
}

function actionOf(call: Call): Action[] {
  const ending = call.result ? (hasFailed(call) ? ", which failed" : "") : ", with no result";
  const action = (line: string, detail = "") => [{ line: neutralise(line + ending), detail: detail.trim() }];
  const edited =
    editedPath(call) ||
    patchedFiles(call)
      .map(({ path }) => path)
      .join(", ");
  if (edited) return action(`Edited ${quoteLine(edited, 160)}`, hasFailed(call) ? "" : newText(call));
  const command = commandsOf(call).join("; ");
  if (command) return action(`Ran ${code(oneLine(command, 160))}`, outputOf(call.result));
  const args = object(call.args);
  const subject = ["file_path", "filePath", "path", "pattern", "query", "url", "description"]
    .map((key) => text(args[key]))
    .find(Boolean);
  return subject ? action(`Called ${quoteLine(call.name, 60)} on ${quoteLine(subject, 160)}`) : [];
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
  const parts = [branch && `on branch ${quoteLine(branch, 100)}`, commit && `latest commit ${quoteLine(commit, 100)}`];
  return branch ? [bullet("Git", parts.filter(Boolean).join("; "))] : [];
}
