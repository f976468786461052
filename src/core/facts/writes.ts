// The files that plain shell commands change.
import type { Change } from "./patches.ts";
import { type Simple, simpleCommands } from "./shell.ts";

export interface Write extends Change {
  program: string;
  /** Another command follows it, so the line's failure need not be its own. */
  followed: boolean;
}

/** Most commands only read, and are not worth parsing. */
const MAY_WRITE =
  />(?!&| ?\/dev\/)|\b(?:sed|perl) [^|\n]{0,200}?-\w{0,4}i|\b(?:mv|cp|rm|tee|touch|unlink|truncate|ln) | -(?:w|-write)\b/;
/** Variables, globs and substitutions name no file that we can know. */
const UNKNOWABLE = /[$*?`{}\n]|^\/dev\/|^[-=]|^\d*$|^\.{1,2}\/?$|\.\.\.$/;

export function writesIn(line: string): Write[] {
  if (!MAY_WRITE.test(line)) return [];
  const commands = simpleCommands(line);
  let folder = "";
  return commands.flatMap((command, index) => {
    const [program = "", target = ""] = command.words;
    if (program === "cd") folder = within(folder, target).slice(0, 1000);
    const followed = index < commands.length - 1;
    return [...command.outputs.map(written), ...changesBy(command)]
      .map(({ path, deleted }) => ({ path: within(folder, path), deleted, program, followed, named: path }))
      .filter(({ path, named }) => !UNKNOWABLE.test(named) && !UNKNOWABLE.test(path));
  });
}

export const isAbsolute = (path: string): boolean => /^(?:[/~\\]|[A-Za-z]:)/.test(path);

export function within(folder: string, path: string): string {
  if (!folder || isAbsolute(path)) return path;
  const parts: string[] = [];
  for (const part of `${folder.replace(/\/$/, "")}/${path}`.split("/")) {
    if (part === ".." && parts.length && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

const written = (path: string): Change => ({ path, deleted: false });
const removed = (path: string): Change => ({ path, deleted: true });
const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

function changesBy({ words }: Simple): Change[] {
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
      const made = sources.map((source) => written(isFolder ? within(target, baseName(source)) : target));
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
