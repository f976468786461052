// Tool calls with their results, and what a call is, told by the shape of its name and arguments.
import { isObject, type Json, list, object, objects, strings, text, tryParse } from "../json.ts";
import { type Entry, isPrompt } from "../session/message.ts";
import { joinPolls } from "./polls.ts";

export interface Call {
  name: string;
  args: unknown;
  entry: Entry;
  turn: number;
  result?: Entry;
}

export function callsIn(history: readonly Entry[], turnsBefore = 0): Call[] {
  const calls: Call[] = [];
  const waiting = new Map<string, Call>();
  let turn = turnsBefore;
  let unanswered = 0;
  for (const entry of history) {
    if (isPrompt(entry)) turn++;
    if (entry.role === "tool") {
      // A plain log may have no ids. Its results then come in the order of the calls.
      const call = entry.toolCallId ? waiting.get(entry.toolCallId) : calls[unanswered++];
      if (call) call.result = entry;
    } else if (entry.toolCalls?.length) {
      unanswered = calls.length;
      for (const { id, name, args } of entry.toolCalls) {
        const parsed = typeof args === "string" && args.startsWith("{") ? tryParse(args) : undefined;
        const call: Call = { name, args: parsed ?? args, entry, turn: Math.max(1, turn), result: undefined };
        calls.push(call);
        waiting.set(id, call);
      }
    }
  }
  joinPolls(calls);
  return calls;
}

/** How results open when their format has no flag for an error. */
const FAILURE =
  /^\W{0,3}(?:error\b(?![./\w-])|<tool_use_error>|failed\b|could not\b|permission denied|(?:\w+ ){0,3}(?:rejected|denied|cancell?ed|aborted)\b(?![./])|apply_patch\b.{0,30}failed|script failed|E[A-Z]{4,8}:)/i;
const EXIT_CODE = /(?:^exit code:?|^(?:process|command) exited with code|"exit_code":) ?(-?\d+)/im;

export function exitCodeOf({ content }: Entry): number | undefined {
  const found = EXIT_CODE.exec(content.slice(0, 400)) ?? EXIT_CODE.exec(content.slice(-120));
  return found ? Number(found[1]) : undefined;
}

export function hasFailed({ result }: Pick<Call, "result">): boolean {
  if (!result || result.isError) return !!result;
  const code = exitCodeOf(result);
  return code === undefined ? FAILURE.test(result.content.slice(0, 80)) : code !== 0;
}

export const hasSucceeded = (call: Call): boolean => !!call.result && !hasFailed(call);

/** Whether the call hands work to a subagent. */
export const isDelegation = ({ name }: Call): boolean => /task|agent/i.test(name);

const EDIT_NAME = /edit|write|replace|patch|create|insert|append|save|delete|remove|update|modify|move|rename/i;

const isEditTool = (name: string): boolean => EDIT_NAME.test(name) && !/dir|folder/i.test(name);

/** The file that an edit tool was aimed at, or "". */
export function editedPath({ name, args }: Call): string {
  if (!isEditTool(name) || !isObject(args)) return "";
  const path = text(
    args.file_path ??
      args.filePath ??
      args.path ??
      args.notebook_path ??
      args.target_file ??
      args.filename ??
      args.file,
  );
  return args.command === "view" ? "" : path;
}

/** The lines that an edit or a patch put in. */
export function newText({ args }: Call): string {
  const edit: Json = objects(object(args).edits).at(-1) ?? object(args);
  const patch = text(edit.input ?? edit.patchText ?? edit.patch ?? args).slice(0, 4000);
  const added = patch.match(/(?<=^\+).*/gm)?.join("\n");
  const linesOf = (value: unknown) => text(value).slice(0, 20_000).split("\n");
  const old = new Set(linesOf(edit.old_string ?? edit.oldString ?? edit.oldText ?? edit.old_str));
  const put = linesOf(edit.new_string ?? edit.newString ?? edit.newText ?? edit.new_str ?? edit.content);
  return added ?? put.filter((line) => line.trim() && !old.has(line)).join("\n");
}

/** The program of a tool that takes JavaScript, which calls the other tools. */
export function scriptOf({ args }: Call): string {
  const source = isObject(args) ? text(args.code ?? args.input) : text(args);
  return !source.startsWith("***") && source.includes("tools.") ? source : "";
}

/** The values of `key: "…"` in a script, in order, with their keys. */
export function literalsIn(script: string, keys: string): [key: string, value: string][] {
  const pattern = new RegExp(`\\b(${keys})["']?\\s{0,4}:\\s{0,4}(["'\`])((?:\\\\[^]|(?!\\2)[^\\\\])*)\\2?`, "g");
  return [...script.slice(0, 50_000).matchAll(pattern)].map(([, key = "", , value = ""]) => [
    key,
    value.replace(/\\(.)/gs, (_, escaped) => (escaped === "n" ? "\n" : escaped)),
  ]);
}

const SHELL_NAME = /bash|shell|exec|command|terminal|^(?:sh|run|cmd)/i;

/** The shell command lines that a call runs. */
export function commandsOf(call: Call): string[] {
  if (!SHELL_NAME.test(call.name)) return [];
  const command = isObject(call.args) ? (call.args.command ?? call.args.cmd) : undefined;
  if (typeof command === "string") return [command];
  if (list(command).length) {
    const words = strings(command);
    const quoted = () => words.map((word) => (/[\s<>|;&]/.test(word) ? `'${word}'` : word)).join(" ");
    return [/^-l?c$/.test(words[1] ?? "") ? (words[2] ?? "") : quoted()];
  }
  const script = scriptOf(call);
  if (script) return literalsIn(script, "cmd|command").map(([, value]) => value);
  return typeof call.args === "string" && !call.args.startsWith("***") ? [call.args] : [];
}
