// The tool traffic as passages that can be read and used. Later edits are replayed on the text of a file, so that what
// is quoted is its newest known text.
import { classifyCommands } from "../activity/commands.ts";
import { changesOf } from "../activity/files.ts";
import { simpleCommands } from "../activity/shell.ts";
import { commandOf, hasSucceeded, type Step, wasRefused } from "../activity/steps.ts";
import type { FoldedHistory } from "../facts/fact.ts";
import { activityOf } from "../facts/work.ts";
import { oncePer } from "../memo.ts";
import { CLIP_MARK } from "../record/quote.ts";
import type { Entry } from "../session/message.ts";
import { identifySpeaker } from "../session/speaker.ts";
import { editOf, type Hunk } from "../session/tool-use.ts";
import { callText } from "../text/call-text.ts";
import { findLongLines, makeReadable, splitLineNumbers } from "../text/output.ts";
import { baseName, within } from "../text/paths.ts";

export interface Passage {
  /** A `file` was read, an `edit` was written, and a `diff` is a small edit with what it replaced; a `call` is a long command, or the arguments of another tool. */
  kind: "file" | "edit" | "diff" | "call" | "output" | "message";
  /** Absent for a `message`, which is one that a program put into the conversation. */
  step?: Step;
  /** Where it can be fetched. */
  entry: Entry;
  text: string;
  /** The file whose text it is, and the number of its first line if that is known. */
  path?: string;
  firstLine?: number;
  /** The later edits that its text includes. */
  edits: Step[];
  /** A later change to one of its files that its text may lack. */
  outdatedBy?: Step;
}

/** Older steps are not looked at. */
export const RECENT_STEPS = 400;
const LONGEST_PASSAGE = 60_000;
/** A shorter command stands whole in the label of its output. */
export const LONGEST_TITLE = 200;

/** An edit of less than this says nothing without the text that it replaced. */
const SHORTEST_EDIT = 60;
/** Whole lines with fewer letters and digits, such as a closing brace, may be elsewhere than a patch means. */
const SHORTEST_ANCHOR = 12;

/** Oldest first, but with the passages of one file together. */
export const listPassages = oncePer((material: FoldedHistory): Passage[] => {
  const passages = new Set<Passage>();
  const newestOfCall = new Map<string, Passage>();
  const listShowing = (path: string) => [...passages].filter((passage) => shows(passage, path));

  function applyHunk(step: Step, hunk: Hunk): void {
    const { path, before, after } = hunk;
    const earlier = listShowing(path);
    const replaced = before ? replaceIn(earlier, step, hunk) : [];
    const removed = findRemovedLines(hunk);
    for (const passage of earlier.filter((each) => !replaced.includes(each))) {
      const isTouched = [before, ...removed].some((text) => passage.text.includes(text));
      if (passage.path && !before) passages.delete(passage);
      else if (isTouched || !passage.path) passage.outdatedBy = step;
    }
    if (replaced.length) return;
    const isDiff = before && after.trim().length < SHORTEST_EDIT;
    const text = isDiff ? `${before.replace(/^/gm, "-")}\n${after.replace(/^(?=.)/gms, "+")}` : after;
    passages.add({
      kind: isDiff ? "diff" : "edit",
      step,
      entry: step.entry,
      text: text.slice(0, LONGEST_PASSAGE),
      path,
      firstLine: !before && writesWhole(step, path) ? 1 : undefined,
      edits: [],
    });
  }

  for (const step of activityOf(material).steps().slice(-RECENT_STEPS)) {
    const hunks = listHunks(step);
    for (const hunk of hunks) applyHunk(step, hunk);
    for (const { path, kind } of changesOf(step)) {
      if (hunks.some((hunk) => isSameFile(hunk.path, path))) continue;
      for (const passage of listShowing(path)) {
        if (kind === "deleted" && passage.path) passages.delete(passage);
        else passage.outdatedBy = step;
      }
    }
    for (const passage of listRewritten(step, [...passages])) passage.outdatedBy = step;
    for (const passage of readStep(step)) {
      // The commands of one script can share their call and their output.
      const isOwn = passage.kind !== "call" && !step.result?.isShared;
      const call = `${passage.kind} ${(isOwn && commandOf(step)) || callText(step.call)}`;
      passages.delete(newestOfCall.get(call) as Passage);
      newestOfCall.set(call, passage);
      for (const older of passage.path ? listShowing(passage.path) : [])
        if (supersedes(passage, older)) passages.delete(older);
      passages.add(passage);
    }
  }
  const all = [...listMessages(material.history), ...passages].filter(({ text }) => text.trim());
  const places = new Map(material.history.map((entry, index) => [entry, index]));
  const lastOfFile = new Map(all.map(({ path, entry }) => [path && baseName(path), entry]));
  const locate = ({ path, entry }: Passage) => places.get((path && lastOfFile.get(baseName(path))) || entry) ?? 0;
  return all.sort((a, b) => locate(a) - locate(b));
});

/** Git's commands that replace files, and formatters. They leave no record of what they changed. */
const REWRITES =
  /^git (?:pull|merge|rebase|cherry-pick|revert|apply|am|restore|reset --hard|stash(?! list| show)|(?:checkout|switch)(?! -[bc] \S+$))(?: |$)|^gh pr checkout|(?:^| |:)(?:fmt|format|--write|--fix|lint:fix)(?: |$)(?!.*--check)/;

/** The passages of files that such a command may have changed: those that it names, or else all. */
function listRewritten(step: Step, passages: Passage[]): Passage[] {
  const line = step.result && !wasRefused(step) ? commandOf(step) : "";
  const commands = line ? classifyCommands(line).filter(({ isIncidental }) => !isIncidental) : [];
  const words = commands.flatMap((each) => (REWRITES.test(each.words.slice(0, 12).join(" ")) ? each.words : []));
  if (!words.length) return [];
  const named = words.filter((word) => /\w\.[a-z]\w*$/.test(word));
  return passages.filter(({ path }) => path && (!named.length || named.some((word) => isSameFile(word, path))));
}

const writesWhole = ({ call, action }: Step, path: string): boolean =>
  /^write/i.test(call.name) || !!editOf(action)?.changes.some((each) => each.path === path && each.kind === "created");

export const listHunks = (step: Step): Hunk[] =>
  ((hasSucceeded(step) && editOf(step.action)?.hunks) || []).map(({ path, before, after }) => {
    return { path, before: toLf(before), after: toLf(after) };
  });

export function findRemovedLines({ before, after }: Hunk): string[] {
  const kept = new Set(before && findLongLines(after));
  return findLongLines(before).filter((line) => !kept.has(line));
}

/** The base names of the files that an output's command or text names. */
const findNamedFiles = oncePer(({ step, text }: Passage) => {
  const named = `${step ? commandOf(step) : ""}\n${text}`.match(/(?<![\w.-])[\w.-]{1,100}\.\w{1,8}/g);
  return new Set(named);
});

/** Whether a change to the file can make the passage outdated. */
export const shows = (passage: Passage, path: string): boolean =>
  passage.path
    ? isSameFile(passage.path, path)
    : passage.kind === "output" && findNamedFiles(passage).has(path.slice(path.search(/[^\\/]*$/)));

/** Those that are too long for their line in the conversation, and are not quoted as reports or instructions. */
function listMessages(history: readonly Entry[]): Passage[] {
  const isNotice = (entry: Entry) =>
    identifySpeaker(entry) === "system" && !["report", "instructions", "resent"].includes(entry.kind ?? "");
  return history
    .filter((entry) => isNotice(entry) && (entry.body ?? entry.content).length > LONGEST_TITLE)
    .slice(-RECENT_STEPS)
    .map((entry) => ({ kind: "message", entry, text: keepEnds(entry.body ?? entry.content), edits: [] }));
}

const toLf = (text: string): string => text.replaceAll("\r\n", "\n");
const countLines = (text: string): number => text.split("\n").length;

/** Either may be given from the project's folder, and with either slash. */
export function isSameFile(one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => `/${path.replaceAll("\\", "/").replace(/^\.?\//, "")}`) as [string, string];
  return a.endsWith(b) || b.endsWith(a);
}

/** Makes the edit in each passage of the file that has its place, and renumbers those that come after it. */
function replaceIn(passages: Passage[], step: Step, { before, after }: Hunk): Passage[] {
  const isVague = (text: string) =>
    before.replace(/\W/g, "").length < SHORTEST_ANCHOR && `\n${text}\n`.includes(`\n${before}\n`);
  const replaced = passages.filter(
    ({ kind, text }) => (kind === "file" || kind === "edit") && text.includes(before) && !isVague(text),
  );
  const { firstLine, text = "" } = replaced.findLast((passage) => passage.firstLine) ?? {};
  const line = firstLine && firstLine + countLines(text.slice(0, text.indexOf(before))) - 1;
  for (const passage of passages) {
    if (line && passage.firstLine && passage.firstLine > line)
      passage.firstLine += countLines(after) - countLines(before);
    if (!replaced.includes(passage)) continue;
    // An edit is made only where its text is unique, unless it is meant for every place.
    const isUnique = passage.text.indexOf(before) === passage.text.lastIndexOf(before);
    if (!isUnique) passage.outdatedBy = step;
    passage.text = passage.text.replace(before, () => after);
    passage.edits.push(step);
  }
  return replaced;
}

/** Whether a new reading of a file shows all the lines of an older one. */
function supersedes({ firstLine, text }: Passage, older: Passage): boolean {
  if (!firstLine || !older.firstLine) return !!older.path && text.includes(older.text.trim());
  return firstLine <= older.firstLine && firstLine + countLines(text) >= older.firstLine + countLines(older.text);
}

/** What a step shows, apart from its edits. */
function readStep(step: Step): Passage[] {
  const { action, result, call } = step;
  if (wasRefused(step) || action.kind === "tasks" || action.kind === "question" || action.kind === "plan") return [];
  const passages: Passage[] = [];
  const add = (kind: Passage["kind"], entry: Entry, text: string, more?: Partial<Passage>) =>
    passages.push({ kind, step, entry, text, edits: [], ...more });
  // A script shows how the tools are called, besides what it ran.
  const isShownWhole = action.kind === "other" || action.kind === "subagent" || typeof call.args === "string";
  const asked = isShownWhole ? callText(call) : commandOf(step);
  if (asked.length > LONGEST_TITLE && !editOf(action)) add("call", step.entry, keepEnds(asked));
  // A report, instructions and the person's answers are quoted as such.
  if (!result || result.entry.typed || result.entry.kind === "instructions") return passages;
  if (hasSucceeded(step) && (action.kind === "subagent" || action.kind === "change")) return passages;
  const place = result.outputEntry ?? result.entry;
  const file = hasSucceeded(step) && !result.isShared ? findFileRead(step) : undefined;
  if (file) {
    const listing = splitLineNumbers(toLf(result.output.slice(0, LONGEST_PASSAGE)).replace(/^\n/, ""));
    add("file", place, listing.text, { path: file.path, firstLine: listing.firstLine ?? file.firstLine });
  } else add("output", place, keepEnds(result.output).replace(/^\n+/, ""));
  return passages;
}

const keepEnds = (text: string, edge = LONGEST_PASSAGE / 2): string =>
  makeReadable(text.length > 2 * edge ? `${text.slice(0, edge)}\n${CLIP_MARK}\n${text.slice(-edge)}` : text);

/** The one file that the step's output is a part of. */
function findFileRead({ action }: Step): { path: string; firstLine?: number } | undefined {
  if (action.kind === "read") {
    const [path = "", other] = action.paths;
    return path && !other && !/^https?:/.test(path) ? { path } : undefined;
  }
  if (action.kind !== "command" || action.command.length > LONGEST_TITLE) return undefined;
  const commands = simpleCommands(action.command).filter(({ words }) => words[0] !== "cd");
  const line = commands.map(({ words, joiner }) => `${words.join(" ")} ${joiner}`).join(" ");
  const [, range, ranged, whole] = /^(?:sed -n (\d+),\d+p (\S+) ;|cat(?: -n)? (\S+) ;)$/.exec(line) ?? [];
  const path = ranged ?? whole ?? /^nl -ba (\S+) \| sed -n \d+,\d+p ;$/.exec(line)?.[1];
  if (!path || path.includes("*")) return undefined;
  return { path: within(action.folder ?? "", path), firstLine: Number(range ?? 1) };
}
