// Writes a command so that the person's shell passes each word on unchanged.

export type Shell = "posix" | "fish" | "powershell" | "cmd";

const SHELLS_BY_PROGRAM: Record<string, Shell> = {
  fish: "fish",
  pwsh: "powershell",
  "pwsh-preview": "powershell",
  powershell: "powershell",
  cmd: "cmd",
};

/** The kind of a shell that is given by its name or path, as in `vscode.env.shell`. With none, the system's usual one. */
export function shellNamed(program?: string): Shell {
  if (!program) return process.platform === "win32" ? "powershell" : "posix";
  return SHELLS_BY_PROGRAM[program.toLowerCase().replace(/^.*[\\/]|\.exe$/g, "")] ?? "posix";
}

/** A Windows program reads backslashes before a quotation mark as escapes, so those are doubled. */
const doubleQuoted = (text: string): string => `"${text.replace(/(\\*)("|$)/g, "$1$1$2$2")}"`;

const QUOTED: Record<Shell, (word: string) => string> = {
  posix: (word) => `'${word.replaceAll("'", "'\\''")}'`,
  fish: (word) => `'${word.replace(/['\\]/g, "\\$&")}'`,
  powershell: (word) => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`,
  // It expands variables inside quotation marks too, so each percent sign is escaped outside them.
  cmd: (word) => word.split("%").map(doubleQuoted).join("^%"),
};

/** Control characters would act on the terminal, so each becomes a question mark. */
export const shellWord = (word: string, shell = shellNamed()): string =>
  /^[\w./-][\w./:=@+-]*$/.test(word) ? word : QUOTED[shell](word.replace(/\p{Cc}/gu, "?"));

/** The line that runs a program, which is the first word, with the others as its arguments. */
export function commandLine(words: string[], shell = shellNamed()): string {
  const line = words.map((word) => shellWord(word, shell)).join(" ");
  // PowerShell takes a quoted first word for a string, unless the call operator comes before it.
  return shell === "powershell" && line.startsWith("'") ? `& ${line}` : line;
}
