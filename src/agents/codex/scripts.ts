// In code mode Codex has one tool, which takes JavaScript that calls the others and prints what it likes of the results.
import { type Json, object, text, tryParse } from "../../core/json.ts";
import type { ScriptPlace, ToolAction, ToolResult } from "../../core/session/tool-use.ts";
import { commandAction, patchAction, taskListAction } from "../tools/actions.ts";
import { endedResult } from "../tools/reader.ts";

const LONGEST_SCRIPT = 50_000;
const STRING = String.raw`"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'|\x60(?:\\[^]|[^\x60\\])*\x60`;
/** A property whose value is a string or a number, a string by itself, or a call of a tool. */
const TOKEN = new RegExp(
  String.raw`(?<!\w)["']?(\w+)["']?\s{0,4}:\s{0,4}(${STRING}|\d+)|(${STRING})|\btools\.(\w+)\(`,
  "g",
);

const unquote = (literal: string): string =>
  /^\d/.test(literal)
    ? literal
    : literal.slice(1, -1).replace(/\\(.)/gs, (_, escaped) => (escaped === "n" ? "\n" : escaped));

/** The script is read and never run, so only what is written out in it is seen. */
export function scriptAction(script: string): ToolAction {
  const tokens = [...script.slice(0, LONGEST_SCRIPT).matchAll(TOKEN)];
  const values = (name: RegExp) => tokens.flatMap(([, key = "", value = ""]) => (name.test(key) ? unquote(value) : []));
  const tools = tokens.flatMap(([, , , , tool]) => tool ?? []);
  const uses = (name: RegExp) => tools.some((tool) => name.test(tool));
  const [folder, ...otherFolders] = new Set(values(/^workdir$/));
  const command = (line: string) => commandAction(line, otherFolders.length ? undefined : folder);

  const jobs = tokens.flatMap(([, key = "", value = ""]): (ToolAction & { kind: "command" | "poll" })[] => {
    if (key === "session_id" && uses(/^write_stdin$/)) return [{ kind: "poll", handles: [unquote(value)] }];
    return /^(?:cmd|command)$/.test(key) && uses(/exec|shell/) ? [command(unquote(value))] : [];
  });
  if (!jobs.length && uses(/^exec_command$/)) {
    // The commands are in a list that the script goes through.
    const listed = tokens.slice(
      0,
      tokens.findIndex(([, , , , tool]) => tool),
    );
    const lines = listed.flatMap(([, , , bare]) => (bare?.includes(" ") ? unquote(bare) : []));
    jobs.push(...lines.filter((line) => !line.startsWith("*** ")).map(command));
  }
  const statuses = values(/^status$/);
  const plan = values(/^step$/).map((step, index) => ({ step, status: statuses[index] }));
  const actions = [
    ...(uses(/^update_plan$/) ? [taskListAction(plan)] : []),
    ...(script.includes("*** Begin Patch") && !jobs.some((job) => "patch" in job && job.patch)
      ? [patchAction(script)]
      : []),
    ...jobs.map((job, index) => ({ ...job, place: { index, count: jobs.length } })),
  ];
  return actions.length ? { kind: "script", actions } : { kind: "other", subject: [...new Set(tools)].join(", ") };
}

const FRAME = /^Script (completed|failed|terminated|running with cell ID (\w+))\nWall time [^\n]*\nOutput:\n*/gm;

export const hasScriptFrame = (content: string): boolean => content.slice(0, 200).search(FRAME) === 0;

/** The name by which `wait` resumes a script. Processes are numbered apart from scripts. */
export const scriptHandle = (cell: string): string => `cell ${cell}`;

/** `content` has a frame for the script's call, and one for each wait. */
export function scriptResult(content: string, action: ToolAction): ToolResult {
  const [, state, cell] = [...content.matchAll(FRAME)].at(-1) ?? [];
  const output = content.replace(FRAME, "").trim();
  if (cell) return { status: "running", handle: scriptHandle(cell), output: action.kind === "poll" ? "" : output };
  const place = action.kind === "command" || action.kind === "poll" ? action.place : undefined;
  const own = place && findOwnResult(output, place);
  if (own) return own;
  if (state === "terminated") return { status: action.kind === "poll" ? "running" : "stopped", output };
  if (!place) return endedResult(output, state === "failed");
  // A script fails by an error of its own, never because a command did.
  if (state === "failed" && output.startsWith("Script error:")) return { status: "refused", output: "" };
  // Without its status, a job is known to go on only if the script printed its id again.
  const goesOn = action.kind === "poll" && action.handles.some((handle) => output.includes(handle));
  return { status: goesOn ? "running" : "succeeded", output, isShared: place.count > 1 };
}

/** A script that prints each command's whole result gives a line of JSON for each, in their order. */
function findOwnResult(output: string, { index, count }: ScriptPlace): ToolResult | undefined {
  const results = (output.match(/^[[{].*/gm) ?? [])
    .flatMap((line) => {
      const value = tryParse(line) ?? readTruncated(line);
      return "output" in object(value) ? [value] : Object.values(value ?? {});
    })
    .map(object)
    .filter((value) => "output" in value && ("exit_code" in value || "session_id" in value));
  const own = results.length === count ? results[index] : undefined;
  if (!own) return undefined;
  if (typeof own.exit_code === "number") return endedResult(text(own.output), false, own.exit_code);
  return { status: "running", handle: String(own.session_id), output: text(own.output) };
}

/** Codex cuts the middle out of a long output, which can leave JSON that does not parse. The status comes before it. */
function readTruncated(line: string): Json | undefined {
  const [, fields, output] = /^(\{"chunk_id":[^{]*?),"output":(".*)/.exec(line) ?? [];
  return output ? { ...object(tryParse(`${fields}}`)), output: unquote(output.replace(/"?\}?$/, '"')) } : undefined;
}
