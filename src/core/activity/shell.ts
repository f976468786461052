// Splits a shell command line into simple commands. It reads, and expands nothing.

export interface SimpleCommand {
  /** The program and its arguments, unquoted, without `sudo`, `env` and assignments before them. */
  words: string[];
  /** The targets of `>` and `>>`. */
  outputs: string[];
  /** The text of its here-document. */
  input?: string;
  /** It follows `then`, `else` or `||`, so it may not have run; or `!`, so its exit status is not the line's. */
  isConditional?: boolean;
  /** What joins it to the next command. A line break counts as `;`. */
  joiner: ";" | "&&" | "||" | "|" | "&";
}

const MOST_TOKENS = 2000;
/**
 * A comment; a PowerShell here-string; a message given as `"$(cat <<EOF …)"`, whose own quotes end nothing; a
 * redirection; a separator; or a word, whose quotes may be left open.
 */
const TOKEN =
  /#[^\n]*|@(['"])\r?\n[\s\S]*?(?:\n\1@|$)|"\$\(cat <<-? ?['"]?(\w+)['"]?\n[\s\S]*?(?:\n[ \t]*\2\s*\)"|$)|[\d&]?(?:<<<|<<-?|>>|>[&|]?|<&?)|&&|\|[|&]?|[\n;&()]|(?:[^\s;|&()<>'"\\]+|'[^']*'?|"(?:[^"\\]+|\\[\s\S]){0,2000}"?|\\[\s\S]){1,200}/g;
const REDIRECTION = /^[\d&]?[<>]/;
const SEPARATOR = /^(?:&&|\|[|&]?|[\n;&()])$/;
const LEAD_IN = /^(?:\w+=|(?:sudo|env|time|do|then|else|elif|if|!|\{)$)/;
const SHELL = /(?:^|[\\/])(?:(?:ba|z|da)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i;

/** A script that is handed to another shell, as with `bash -c`, is split too. */
export const simpleCommands = (line: string): SimpleCommand[] => split(line).flatMap(withoutShell);

function withoutShell(command: SimpleCommand): SimpleCommand[] {
  const { words, outputs, input, joiner } = command;
  if (!SHELL.test(words[0] ?? "")) return [command];
  const flag = words.findIndex((word) => /^(?:-[a-z]{0,2}c|-Command|\/c)$/i.test(word));
  const inner = split(flag > 0 ? (words[flag + 1] ?? "") : words.length === 1 ? (input ?? "") : "");
  const last = inner.pop();
  return last ? [...inner, { ...last, outputs: [...last.outputs, ...outputs], joiner }] : [command];
}

function split(line: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  const begin = (): SimpleCommand => ({ words: [], outputs: [], joiner: ";" });
  const documents: { delimiter: string; command: SimpleCommand }[] = [];
  let current = begin();
  let redirection = "";
  let branches = 0;
  const addWord = (word: string) => {
    if (!current.words.length) {
      branches += word === "then" ? 1 : word === "fi" || word === "elif" ? -1 : 0;
      current.isConditional ||= word === "!" || branches > 0 || commands.at(-1)?.joiner === "||";
    }
    if (current.words.length || !LEAD_IN.test(word)) current.words.push(word);
  };
  const finish = () => {
    if (current.words.length || current.outputs.length) commands.push(current);
    current = begin();
    redirection = "";
  };
  TOKEN.lastIndex = 0;
  for (let count = 0; count < MOST_TOKENS; count++) {
    const token = TOKEN.exec(line)?.[0];
    if (token === undefined) break;
    if (token.startsWith("#") || token === "\\\n") continue;
    if (REDIRECTION.test(token)) {
      redirection = token;
    } else if (SEPARATOR.test(token)) {
      for (const { delimiter, command } of token === "\n" ? documents.splice(0) : []) {
        const start = TOKEN.lastIndex;
        TOKEN.lastIndex = afterLine(line, delimiter, start);
        command.input = line.slice(start, TOKEN.lastIndex);
      }
      finish();
      const last = commands.at(-1);
      if (last && (token === "&&" || token === "||" || token === "&")) last.joiner = token;
      else if (last && token.startsWith("|")) last.joiner = "|";
    } else {
      const word = unquote(token);
      if (/^<<-?$/.test(redirection)) documents.push({ delimiter: word, command: current });
      else if (/>\|?$/.test(redirection)) current.outputs.push(word);
      else if (!redirection) addWord(word);
      redirection = "";
    }
  }
  finish();
  // Inside `[[ ]]`, `>` compares.
  return commands.filter(({ words }) => words[0] !== "[[");
}

function unquote(token: string): string {
  if (!/['"\\]/.test(token) || /^@['"]\r?\n/.test(token)) return token;
  return token.replace(
    /'([^']*)'|"((?:[^"\\]+|\\[\s\S]){0,2000})"?|\\([ ()])/g,
    (_, single, double, escaped) => single ?? double?.replaceAll('\\"', '"') ?? escaped,
  );
}

/** The end of a here-document's closing line. */
function afterLine(text: string, delimiter: string, from: number): number {
  const closing = new RegExp(`\\n\\t*${delimiter.slice(0, 100).replace(/\W/g, "\\$&")}(?!\\S)`, "g");
  closing.lastIndex = from - 1;
  return closing.test(text) ? closing.lastIndex : text.length;
}
