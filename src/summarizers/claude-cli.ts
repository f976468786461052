import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { oneLine } from "../core/format.ts";
import { isObject, list, object, text, tryParse } from "../core/json.ts";
import { type Answer, type Model, ModelError, overflowIn } from "../core/summarize/model.ts";
import { findClaude } from "../files/system/programs.ts";

const WINDOW = 200_000;

/** No tools, hooks, project instructions or MCP servers, and no session left behind. */
const FLAGS = [
  "--print",
  "--safe-mode",
  "--tools=",
  "--no-session-persistence",
  "--strict-mcp-config",
  "--disable-slash-commands",
  "--output-format=json",
];

const SETTINGS = {
  // Otherwise an @path in the transcript is read from disk and sent, even with no tools.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_MAX_OUTPUT_TOKENS: "16000",
  // VS Code sets this to run Foldcheck's server. It would turn any Electron program started from here into Node.
  ELECTRON_RUN_AS_NODE: undefined,
};

/** The person's own `claude`, with whatever login it has. */
export function claudeCliModel({ command, model }: { command?: string; model?: string } = {}): Model {
  return {
    window: WINDOW,
    async ask({ system, user }, signal) {
      const program = findClaude(command);
      if (!program) throw cannotRun(command || "claude", "it was not found");
      const args = [...FLAGS, `--system-prompt=${system}`, ...(model ? [`--model=${model}`] : [])];
      const { stdout, stderr } = await run(program, args, user, signal);
      return answerIn(stdout, stderr);
    },
  };
}

const cannotRun = (program: string, cause: string): ModelError =>
  new ModelError(
    "unavailable",
    `"${program}" could not be run (${cause}). Install Claude Code, or choose another summariser.`,
  );

function run(program: string, args: string[], input: string, signal: AbortSignal) {
  // Not the workspace, whose settings could point it at another endpoint.
  const options = { cwd: homedir(), env: { ...process.env, ...SETTINGS }, signal, maxBuffer: 2 ** 24 };
  return new Promise<{ stdout: string; stderr: string }>((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (signal.aborted) return reject(signal.reason);
      // A number is an exit status, which the output explains.
      if (typeof error?.code !== "string") return resolve({ stdout, stderr });
      reject(cannotRun(program, error.code));
    });
    // The program may exit before it has read its input, and its output then says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

function answerIn(stdout: string, stderr: string): Answer {
  const output = tryParse(stdout);
  // With the person's `verbose` setting on, every event is printed and the result is the last.
  const result = isObject(output) ? output : object(list(output).at(-1));
  if (result.type === "result" && !result.is_error) {
    // After a stop for length or an empty reply it asks again by itself, and reports only the last piece.
    return { text: text(result.result), cutOff: result.num_turns !== 1 };
  }
  const said = oneLine(text(result.result) || stderr || stdout, 300) || "no output";
  if (/output token maximum/i.test(said)) return { text: "", cutOff: true };
  const advice = "Check that `claude` works in a terminal, is logged in and is up to date.";
  throw overflowIn(said) ?? new ModelError("unavailable", `Claude Code gave no summary (${said}). ${advice}`);
}
