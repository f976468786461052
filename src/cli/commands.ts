// Each command loads its code only when it runs, which keeps `status` fast.
import type { RunCommand } from "./command.ts";

export interface Command {
  /** Those in brackets are optional. One that ends in "..." takes the rest. */
  operands: string[];
  about: string;
  /** Each option's value ("" for a switch) and meaning. */
  options?: Record<string, [value: string, about: string]>;
  load(): Promise<RunCommand>;
}

const WINDOW: Command["options"] = { window: ["N", "the model's context window, if Foldcheck has it wrong"] };

const MODEL: Command["options"] = {
  summarizer: ["NAME", "who writes the prose: offline (default; sends nothing), openai or claude"],
  "base-url": ["URL", "an OpenAI-compatible endpoint; the key comes from OPENAI_API_KEY"],
  model: ["ID", "the summariser's model"],
  "model-window": ["N", "that model's context window (default 128000)"],
  timeout: ["SECONDS", "the summariser's time limit (default 600)"],
  judge: ["", "ask that model which sentences the history contradicts"],
};

export const COMMANDS: Record<string, Command> = {
  sessions: {
    operands: ["[DIR]"],
    about: "List the sessions of a folder and its subfolders, newest first.",
    options: { ...WINDOW, glob: ["GLOB", "where plain chat logs are (default **/*.session.{json,jsonl})"] },
    load: async () => (await import("./sessions.ts")).sessions,
  },
  status: {
    operands: ["[FILE]"],
    about: "Show how full a session's context is.",
    options: {
      ...WINDOW,
      line: ["", "one short line, for a prompt or Claude Code's status line, whose JSON it reads from standard input"],
    },
    load: async () => (await import("./status.ts")).status,
  },
  compact: {
    operands: ["[FILE]"],
    about: "Propose a summary of the older history, check it, and optionally commit it.",
    options: {
      commit: ["", "commit if the verdict is pass"],
      force: ["", "with --commit: approve a lossy or failing summary"],
      "keep-turns": ["N", "turns to keep word for word (default 8; 0 folds everything)"],
      "keep-tokens": ["N", "the most that those turns may take (default 20000)"],
      "max-summary-tokens": ["N", "the summary's budget (default a tenth of the window, 4000 to 40000)"],
      focus: ["TEXT", "what the summary should dwell on"],
      brief: ["NAME|FILE", "a model's instructions: coding (default), conversation, or a file"],
      "summary-file": ["F", "use F as the prose, or as it is if it is a whole summary that you edited"],
      "drop-doubts": ["", "leave out the sentences that the history does not support, and check the rest"],
      ...MODEL,
    },
    load: async () => (await import("./compact.ts")).compact,
  },
  check: {
    operands: ["[FILE]"],
    about: "Judge a text as a replacement for a session's whole context.",
    options: { "summary-file": ["F", "the text to judge (required)"], ...MODEL },
    load: async () => (await import("./judge.ts")).check,
  },
  continue: {
    operands: ["[FILE]"],
    about: "Start a new session that holds this one's conversation, in any agent. The source is not touched.",
    options: {
      in: ["AGENT", "the agent to continue in, such as claude-code or codex (required)"],
      dir: ["DIR", "the new session's folder (default: the source's)"],
      force: ["", "approve a lossy or failing summary"],
      "max-summary-tokens": ["N", "the summary's budget (default a quarter of the agent's window, at most 60000)"],
      focus: ["TEXT", "what should stay when room is short"],
    },
    load: async () => (await import("./continue.ts")).continueIn,
  },
  undo: {
    operands: ["[FILE]"],
    about: "Reverse the newest compaction in force, Foldcheck's or the agent's. Later turns are kept.",
    load: async () => (await import("./queue.ts")).undo,
  },
  apply: {
    operands: [],
    about: "Commit the queued compactions whose sessions have closed.",
    options: { closed: ["FILE", "only this session, which you know to be closed though it seems to run"] },
    load: async () => (await import("./queue.ts")).apply,
  },
  audit: {
    operands: ["[FILE]"],
    about: "Grade each past compaction, oldest first.",
    load: async () => (await import("./judge.ts")).audit,
  },
  recall: {
    operands: ["FILE", "QUERY..."],
    about: "Search all of a session's history, folded or not.",
    options: { limit: ["N", "the most hits to give (default 10)"] },
    load: async () => (await import("./history.ts")).recall,
  },
  show: {
    operands: ["[FILE]", "[LINE]"],
    about: "Print a session's whole history, or what is stored at a line, unclipped.",
    options: { around: ["N", "add N messages on each side of the line"] },
    load: async () => (await import("./history.ts")).show,
  },
  pin: {
    operands: ["[FILE]", "[TEXT]"],
    about: "Pin a fact, so that every summary quotes it. Without TEXT, list the session's pins.",
    options: { workspace: ["", "for every session of this one's folder"], remove: ["", "unpin it"] },
    load: async () => (await import("./pin.ts")).pin,
  },
  originals: {
    operands: ["[FILE]"],
    about: "List the stored originals of a plain chat log, or of all, and write one out.",
    options: { save: ["ID", "the original to write out"], to: ["NEWFILE", "where to write it; nothing is replaced"] },
    load: async () => (await import("./originals.ts")).originals,
  },
  mcp: {
    operands: ["[FILE]"],
    about: "Serve the history of this folder's sessions to an agent: an MCP server with the tools recall and read.",
    load: async () => (await import("./mcp.ts")).mcp,
  },
  preferences: {
    operands: [],
    about: "Show or change how a connected agent's own compactions are made.",
    options: {
      summary: ["model|record", "record: the computed summary alone, with no model call and no wait"],
      untested: ["ask|allow", "allow: a passing summary needs no approval in an untested version of the agent"],
      "max-summary-tokens": ["N|default", "the summary's budget"],
    },
    load: async () => (await import("./preferences.ts")).preferences,
  },
  companion: {
    operands: ["path|install|uninstall", "AGENT"],
    about:
      "Connect an agent: its companion or hooks, and the MCP server. AGENT is a name such as claude-code or codex.",
    load: async () => (await import("./companion.ts")).companion,
  },
};
