// Every command with its operands and options. Each loads its code only when it runs, which keeps `status` fast.
import { Command, type Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { printable, type RunCommand } from "./command.ts";
import { type Flags, flag, lines, MODEL, number, parseNumber, SESSION, STRIKE, text, WINDOW } from "./options.ts";

const CONVENTIONS = `
FILE is a session's file, its id or the start of that, or a folder, which stands for its current session.
Left out, it is the current folder.
Exit status: 0 done; 1 the verdict is fail, a claim is in doubt, or a commit was refused; 2 bad usage or input.`;

export const program = new Command("foldcheck")
  .version(manifest.version)
  .option("--json", "print one JSON value")
  .addHelpText("afterAll", CONVENTIONS)
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ writeErr: () => {} })
  .exitOverride();

function command(usage: string, about: string, load: () => Promise<RunCommand>, options: Option[] = []): void {
  const added = program.command(usage).description(about);
  for (const option of options) added.addOption(option);
  added.action(async () => {
    const flags: Flags = added.optsWithGlobals();
    const { json, lines, failed } = await (await load())(added.args, flags);
    console.log(flags.json ? JSON.stringify(json) : printable(lines.filter((line) => line !== undefined).join("\n")));
    process.exitCode = failed ? 1 : 0;
  });
}

command(
  "sessions [DIR]",
  "List the sessions of a folder and its subfolders, newest first.",
  async () => (await import("./sessions.ts")).sessions,
  [WINDOW, text("--glob <GLOB>", "where plain chat logs are (default **/*.session.{json,jsonl})")],
);
command("status [FILE]", "Show how full a session's context is.", async () => (await import("./status.ts")).status, [
  WINDOW,
  flag("--line", "one short line, for a prompt or Claude Code's status line, whose JSON it reads from standard input"),
]);
command(
  "context [FILE]",
  "Show what fills a session's context, largest first.",
  async () => (await import("./context.ts")).context,
);
command(
  "compact [FILE]",
  "Propose a summary of the older history, check it, and optionally commit it.",
  async () => (await import("./compact.ts")).compact,
  [
    flag("--commit", "commit if the verdict is pass"),
    flag("--force", "with --commit: approve a lossy or failing summary"),
    number("--keep-turns <N>", 0, "turns to keep word for word (default 8; 0 folds everything)"),
    number("--keep-tokens <N>", 0, "the most that those turns may take (default 20000)"),
    number("--max-summary-tokens <N>", 1, "the summary's budget (default a tenth of the window, 4000 to 40000)"),
    WINDOW,
    lines("--keep <LINE>", "quote what is stored at this line whole, in later compactions too"),
    lines("--drop <LINE>", "only point at what is stored at this line"),
    STRIKE,
    text("--focus <TEXT>", "what the summary should dwell on"),
    text("--brief <NAME|FILE>", "a model's instructions: coding (default), conversation, or a file"),
    text("--summary-file <F>", "use F as the prose, or as it is if it is a whole summary that you edited"),
    flag("--drop-doubts", "leave out the sentences that the history does not support, and check the rest"),
    ...MODEL,
  ],
);
command(
  "check [FILE]",
  "Judge a text as a replacement for a session's whole context.",
  async () => (await import("./check.ts")).check,
  [text("--summary-file <F>", "the text to judge (required)"), ...MODEL],
);
command(
  "continue [FILE]",
  "Start a new session that holds this one's conversation, in any agent. The source is not touched.",
  async () => (await import("./continue.ts")).continueIn,
  [
    text("--in <AGENT>", "the agent to continue in, such as claude-code or codex (required)"),
    text("--dir <DIR>", "the new session's folder (default: the source's)"),
    flag("--force", "approve a lossy or failing summary"),
    number(
      "--max-summary-tokens <N>",
      1,
      "the summary's budget (default a quarter of the agent's window, at most 60000)",
    ),
    text("--focus <TEXT>", "what should stay when room is short"),
    STRIKE,
  ],
);
command(
  "undo [FILE]",
  "Reverse the newest compaction in force, Foldcheck's or the agent's. Later turns are kept.",
  async () => (await import("./queue.ts")).undo,
);
command(
  "apply",
  "Commit the queued compactions whose sessions have closed.",
  async () => (await import("./queue.ts")).apply,
  [text("--closed <FILE>", "only this session, which you know to be closed though it seems to run")],
);
command("audit [FILE]", "Grade each past compaction, oldest first.", async () => (await import("./audit.ts")).audit);
command(
  "recall [FILE] [QUERY...]",
  "Search all of a session's history, folded or not.",
  async () => (await import("./history.ts")).recall,
  [
    number("--limit <N>", 1, "the most hits to give (default 10)"),
    flag("--all", "search every session of the folder, of every agent"),
    SESSION,
  ],
);
command(
  "show [FILE] [LINE]",
  "Print a session's whole history, or what is stored at a line, unclipped.",
  async () => (await import("./history.ts")).show,
  [number("--around <N>", 0, "add N messages on each side of the line"), SESSION],
);
command(
  "pin [FILE] [TEXT]",
  "Pin a fact, so that every summary quotes it. TEXT alone is for this folder's session. Without TEXT, list the session's pins.",
  async () => (await import("./pin.ts")).pin,
  [flag("--workspace", "for every session of this one's folder"), flag("--remove", "unpin it")],
);
command(
  "originals [FILE]",
  "List the stored originals of a plain chat log, or of all, and write one out.",
  async () => (await import("./originals.ts")).originals,
  [text("--save <ID>", "the original to write out"), text("--to <NEWFILE>", "where to write it; nothing is replaced")],
);
command(
  "clean [LOG]",
  "List what is stored about sessions that are gone, or a plain chat log's originals, and remove it.",
  async () => (await import("./originals.ts")).clean,
  [flag("--delete", "remove what is listed")],
);
command(
  "mcp [FILE]",
  "Serve a session's history to an agent: an MCP server with the tools recall and read.",
  async () => (await import("./mcp.ts")).mcp,
  [flag("--reach <REACH>", "workspace: the folder's other sessions too, masked").choices(["session", "workspace"])],
);
command(
  "preferences",
  "Show or change how a connected agent's own compactions are made.",
  async () => (await import("./preferences.ts")).preferences,
  [
    flag("--summary <KIND>", "record: the computed summary alone, with no model call and no wait").choices([
      "model",
      "record",
    ]),
    flag("--untested <POLICY>", "allow: a passing summary needs no approval in a newer version of the agent").choices([
      "ask",
      "allow",
    ]),
    flag("--max-summary-tokens <N|default>", "the summary's budget").argParser((value) =>
      value === "default" ? 0 : parseNumber(value, 1),
    ),
  ],
);
command(
  "doctor [DIR]",
  "Say for each installed agent whether Foldcheck works with it, and what to do next.",
  async () => (await import("./doctor.ts")).doctor,
);
command(
  "companion <path|install|uninstall> <AGENT>",
  "Connect an agent: its companion or hooks, and the MCP server. AGENT is a name such as claude-code or codex.",
  async () => (await import("./companion.ts")).companion,
);
