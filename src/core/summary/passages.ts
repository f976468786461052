// The tool traffic as passages that can be read and used. Later edits are replayed on the text of a file, so that what
// is quoted is its newest known text.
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
import { makeReadable, splitLineNumbers } from "../text/output.ts";
import { baseName, filesIn, within } from "../text/paths.ts";

export interface Passage {
  /** A `file` was read, an `edit` was written; a `call` is a long command, or the arguments of another tool. */
  kind: "file" | "edit" | "call" | "output" | "message";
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
const RECENT_STEPS = 400;
const LONGEST_PASSAGE = 60_000;
/** A shorter command stands whole in the label of its output. */
export const LONGEST_TITLE = 200;

/** Oldest first. */
export const listPassages = oncePer((material: FoldedHistory): Passage[] => {
  const passages = new Set<Passage>();
  const newestOfCall = new Map<string, Passage>();
  /** By their base names, the files that each passage shows or was made from. */
  const byFile = new Map<string, Passage[]>();
  const showing = (path: string) =>
    (byFile.get(baseName(path)) ?? []).filter((each) => passages.has(each) && isSameFile(each.path ?? path, path));
  const add = (passage: Passage, paths: string[]) => {
    passages.add(passage);
    for (const name of new Set(paths.map(baseName))) byFile.set(name, [...(byFile.get(name) ?? []), passage]);
  };

  function applyHunk(step: Step, { path, before, after }: Hunk): void {
    const earlier = showing(path);
    const replaced = before ? replaceIn(earlier, step, before, after) : [];
    const kept = new Set(after.split("\n").map((line) => line.trim()));
    const removed = before.split("\n").filter((line) => line.trim().length > 12 && !kept.has(line.trim()));
    for (const passage of earlier.filter((each) => !replaced.includes(each))) {
      const isTouched = !before || removed.some((line) => passage.text.includes(line));
      if (passage.path && isTouched && (!before || passage.kind === "edit")) passages.delete(passage);
      else if (isTouched || !passage.path) passage.outdatedBy = step;
    }
    if (replaced.length || !after.trim()) return;
    add({ kind: "edit", step, entry: step.entry, text: after.slice(0, LONGEST_PASSAGE), path, edits: [] }, [path]);
  }

  for (const step of activityOf(material).steps().slice(-RECENT_STEPS)) {
    const hunks = (hasSucceeded(step) && editOf(step.action)?.hunks) || [];
    for (const hunk of hunks) applyHunk(step, { ...hunk, before: toLf(hunk.before), after: toLf(hunk.after) });
    for (const { path, kind } of changesOf(step)) {
      if (hunks.some((hunk) => isSameFile(hunk.path, path))) continue;
      for (const passage of showing(path)) {
        if (kind === "deleted" && passage.path) passages.delete(passage);
        else passage.outdatedBy = step;
      }
    }

    const shown = readStep(step);
    for (const passage of shown) {
      const call = `${passage.kind} ${(passage.kind !== "call" && commandOf(step)) || callText(step.call)}`;
      passages.delete(newestOfCall.get(call) as Passage);
      newestOfCall.set(call, passage);
      for (const older of passage.path ? showing(passage.path) : [])
        if (supersedes(passage, older)) passages.delete(older);
      const named = passage.kind === "output" ? filesIn(commandOf(step).slice(0, 2000)).map(({ text }) => text) : [];
      add(passage, passage.path ? [passage.path] : named);
    }
  }
  const places = new Map(material.history.map((entry, index) => [entry, index]));
  return [...listMessages(material.history), ...passages]
    .filter(({ text }) => text.trim())
    .sort((a, b) => (places.get(a.entry) ?? 0) - (places.get(b.entry) ?? 0));
});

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
function replaceIn(passages: Passage[], step: Step, before: string, after: string): Passage[] {
  const replaced = passages.filter(({ path, text }) => path && text.includes(before));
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
