// Splits a shell command line into simple commands. It reads, and expands nothing.

export interface Simple {
  /** The program and its arguments, unquoted, without `sudo`, `env` and assignments before them. */
  words: string[];
  /** The targets of `>` and `>>`. */
  outputs: string[];
}

const MOST_TOKENS = 2000;
/** A comment; a redirection; a separator; or a word, whose quotes may be left open. */
const TOKEN =
  /#[^\n]*|[\d&]?(?:<<<|<<-?|>>|>[&|]?|<&?)|[\n;|&()]|(?:[^\s;|&()<>'"\\]+|'[^']*'?|"(?:[^"\\]+|\\[\s\S]){0,2000}"?|\\[\s\S]){1,200}/g;
const REDIRECTION = /^[\d&]?[<>]/;
const LEAD_IN = /^(?:\w+=|(?:sudo|env|time|command|do|then|else|if|!|\{)$)/;

export function simpleCommands(line: string): Simple[] {
  let current: Simple = { words: [], outputs: [] };
  const commands = [current];
  const delimiters: string[] = [];
  let redirection = "";
  TOKEN.lastIndex = 0;
  for (let count = 0; count < MOST_TOKENS; count++) {
    const token = TOKEN.exec(line)?.[0];
    if (token === undefined) break;
    if (token.startsWith("#") || token === "\\\n") continue;
    if (REDIRECTION.test(token)) {
      redirection = token;
    } else if ("\n;|&()".includes(token)) {
      if (token === "\n")
        for (const end of delimiters.splice(0)) TOKEN.lastIndex = afterLine(line, end, TOKEN.lastIndex);
      current = { words: [], outputs: [] };
      commands.push(current);
      redirection = "";
    } else {
      const word = unquote(token);
      if (/^<<-?$/.test(redirection)) delimiters.push(word);
      else if (/>\|?$/.test(redirection)) current.outputs.push(word);
      else if (!redirection && (current.words.length || !LEAD_IN.test(word))) current.words.push(word);
      redirection = "";
    }
  }
  // Inside `[[ ]]`, `>` compares.
  return commands.filter(({ words, outputs }) => (words.length || outputs.length) && words[0] !== "[[");
}

const unquote = (token: string): string =>
  /['"\\]/.test(token) ? token.replace(/'([^']*)'|"([^"]*)"|\\([ ()])/g, "$1$2$3") : token;

/** The end of a here-document's closing line. */
function afterLine(text: string, delimiter: string, from: number): number {
  const closing = new RegExp(`\\n\\t*${delimiter.slice(0, 100).replace(/\W/g, "\\$&")}(?!\\S)`, "g");
  closing.lastIndex = from - 1;
  return closing.test(text) ? closing.lastIndex : text.length;
}
