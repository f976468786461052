// The files that a command line changes: by redirection, a well-known program, PowerShell or an inline script.
import type { FileChange } from "../session/tool-use.ts";
import { baseName, within } from "../text/paths.ts";
import { scriptWrites } from "./script-writes.ts";
import { type SimpleCommand, simpleCommands } from "./shell.ts";

export interface ShellWrite extends FileChange {
  program: string;
  /** Another command follows it, so the line's failure need not be its own. */
  followed: boolean;
  byScript: boolean;
}

/** Most commands only read, and are not worth parsing. */
const MAY_WRITE =
  />(?!&| ?\/dev\/)|\b(?:sed|perl) [^|\n]{0,200}?-\w{0,4}i|\b(?:mv|cp|rm|tee|touch|unlink|truncate|ln) | -w\b|write|append|open\(|-(?:Content|File|Item)\b/i;
/** Variables, globs and substitutions name no file that we can know, and a device or PowerShell's `Env:` is none. */
const UNKNOWABLE = /[$*?`{}\n]|^\/dev\/|^nul:?$|^\w{2,}:|^[-=]|^\d*$|^\.{1,2}\/?$|\.\.\.$/i;
const INTERPRETER = /^(?:python[\d.]*|py|node|bun|deno|tsx|ruby|uv|npx)(?:\.exe)?$/;

export function shellWrites(line: string): ShellWrite[] {
  if (!MAY_WRITE.test(line)) return [];
  const commands = simpleCommands(line);
  // PowerShell calls .NET in the command line itself, which is then the script.
  const dotNet = commands.find(({ words }) => /^\[(?:System\.)?IO\.File\]::/i.test(words[0] ?? ""));
  let folder = "";
  return commands.flatMap((command, index) => {
    const [program = "", target = ""] = command.words;
    if (/^(?:cd|Set-Location)$/i.test(program)) folder = within(folder, target).slice(0, 1000);
    const followed = index < commands.length - 1;
    const scripted = scriptWrites(command === dotNet ? line : findScript(command, commands[index - 1])).map(written);
    return [...command.outputs.map(written), ...changesBy(command), ...cmdletChanges(command), ...scripted]
      .filter(({ path }) => !UNKNOWABLE.test(path) && !UNKNOWABLE.test(within(folder, path)))
      .map((change) => {
        const byScript = scripted.includes(change);
        return { path: within(folder, change.path), kind: change.kind, program, followed, byScript };
      });
  });
}

/** The script that a command is given as an argument, as a here-document, or through a pipe. */
function findScript({ words, input }: SimpleCommand, previous: SimpleCommand | undefined): string {
  const [program = ""] = words;
  if (!INTERPRETER.test(baseName(program))) return "";
  const flag = words.findIndex((word) => /^(?:-[ce]|--eval)$/.test(word));
  if (flag > 0) return words[flag + 1] ?? "";
  return input ?? (previous?.joiner === "|" ? (previous.input ?? previous.words[0] ?? "") : "");
}

const SWITCH = /^-(?:Force|Recurse|NoNewline|Append|PassThru|NoClobber|Confirm|Verbose)\b/i;

function cmdletChanges({ words: [cmdlet = "", ...args] }: SimpleCommand): FileChange[] {
  if (!/^\w+-\w+$/.test(cmdlet) || args.some((word) => /^-WhatIf$/i.test(word))) return [];
  const takesValue = (word = "") => word.startsWith("-") && !SWITCH.test(word);
  const positional = args.filter((word, index) => !word.startsWith("-") && !takesValue(args[index - 1]));
  const named = (name: RegExp) => args.find((_, index) => name.test(args[index - 1] ?? ""));
  const path = named(/^-(?:Literal|File)?Path$/i) ?? positional.shift() ?? "";
  const destination = named(/^-(?:Destination|NewName)$/i) ?? positional[0] ?? "";
  switch (cmdlet.toLowerCase()) {
    case "set-content":
    case "add-content":
    case "clear-content":
    case "out-file":
      return [written(path)];
    case "new-item":
      return /^d/i.test(named(/^-(?:Item)?Type$/i) ?? "") ? [] : [{ path, kind: "created" }];
    case "remove-item":
      return path.split(",").map(removed);
    case "copy-item":
      return [written(destination)];
    case "move-item":
      return [removed(path), written(destination)];
    case "rename-item":
      return [removed(path), written(path.slice(0, path.length - baseName(path).length) + baseName(destination))];
    default:
      return [];
  }
}

const written = (path: string): FileChange => ({ path, kind: "edited" });
const removed = (path: string): FileChange => ({ path, kind: "deleted" });

function changesBy({ words }: SimpleCommand): FileChange[] {
  const [first = "", ...args] = words[0] === "git" || words[0] === "npx" ? words.slice(1) : words;
  const program = baseName(first);
  const operands = args.filter((word) => word && !word.startsWith("-"));
  switch (program) {
    case "rm":
    case "unlink":
      return args.includes("--cached") ? [] : operands.map(removed);
    case "tee":
    case "touch":
    case "truncate":
      return operands.map(written);
    case "cp":
    case "ln":
    case "mv": {
      const [sources, target = ""] = [operands.slice(0, -1), operands.at(-1)];
      const isFolder = sources.length > 1 || /(?:^\.{1,2}|\/)$/.test(target);
      const made = sources.map((source) => written(isFolder ? within(target, lastPart(source)) : target));
      return program === "mv" ? [...sources.map(removed), ...made] : made;
    }
    case "sed":
    case "perl":
      return args.some((word) => /^-(?:[nEprl0]*i|-in-place)/.test(word)) ? afterScript(args).map(written) : [];
    case "gofmt":
    case "goimports":
    case "prettier":
      return args.includes("-w") || args.includes("--write") ? operands.filter(hasExtension).map(written) : [];
    default:
      return [];
  }
}

/** Unlike a base name, it can be a glob, which then marks the whole path as unknowable. */
const lastPart = (path: string): string => path.replace(/\/$/, "").split("/").at(-1) ?? path;
const hasExtension = (path: string): boolean => /\.\w+$/.test(path);

/** The operands that are not the script, which follows `-e` or else comes first. */
function afterScript(args: string[]): string[] {
  const takesScript = (word = "") => /^-(?:[a-zE0]*[ef]|-expression)$/.test(word);
  const isBackupSuffix = (word: string, index: number) => args[index - 1] === "-i" && /^\.\w+$/.test(word);
  const operands = args.filter(
    (word, index) => word && !word.startsWith("-") && !takesScript(args[index - 1]) && !isBackupSuffix(word, index),
  );
  return args.some((word) => takesScript(word)) ? operands : operands.slice(1);
}
