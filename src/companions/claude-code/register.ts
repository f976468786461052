// The Claude Code mod. It runs without Node, so it only carries messages between Claude Code and the helper.
// Claude Code lets `$` be passed only to functions that are declared at the top level of this file.
import { messageOf } from "../../core/errors.ts";
import type { CompactEvent, Compacted, Engine, Next, On } from "./api.ts";
import type {
  Compacting,
  HelperInput,
  HelperOutput,
  HelperRequests,
  ModMessage,
  Plan,
  Pressure,
  Ruling,
} from "./requests.ts";

const POLL_MS = 400;
const REDRAW_MS = 1000;

interface State {
  file: string;
  window: number;
  /** Absent if the session could not be announced. */
  jobPath?: string;
  /** The text of the job that was looked at last. */
  seenJob?: string;
  /** A job was handed to Claude Code, and the file has yet to show it. */
  isUnsettled?: boolean;
  /** A summary was refused, and Claude Code would ask for another at every step. */
  isRefused?: boolean;
  /** The length of the conversation when it was last kept, in this turn. */
  keptLength?: number;
}

let state: State = { file: "", window: 0 };
let isInteractive = false;
let isInTurn = false;
let isPolling = false;
/** The `/compact` that is under way is the mod's own, run to take a job. */
let isOwnCommand = false;

export function register(on: On): void {
  on("session.start", async ($, event, next) => {
    isInteractive = event.isInteractive;
    await announce($).catch((error) => $.ui.log(`This session is not protected. ${messageOf(error)}`));
    $.clock.every(POLL_MS, () => void poll($));
    return next(event);
  });
  on("session.end", async ($, event, next) => {
    // When the process ends, the announcement goes stale by itself.
    if (event.reason === "unload") await ask($, "withdraw", { pid: await pidOf($) }).catch((error) => log($, error));
    return next(event);
  });
  on("turn.start", async (_$, event, next) => {
    if (!event.agentId) isInTurn = true;
    return next(event);
  });
  on("turn.complete", async (_$, event, next) => {
    if (event.agentId) return next(event);
    isInTurn = false;
    state.seenJob = state.keptLength = undefined;
    return next(event);
  });
  on("session.compact", async ($, event, next) => {
    if (event.agentId) return next(event);
    // A summary that is computed ahead comes by again when it is used.
    if (event.trigger === "precompute") {
      const ruling = await ask($, "judge", { handles: [], isAhead: true }).catch((error) => log($, error));
      return ruling ? { skip: ruling.notice } : next(event);
    }
    await announce($).catch((error) => log($, error));
    const isInstalled = await $.fs.exists(helperOf($));
    return state.jobPath && isInstalled ? compact($, event, next) : next(event);
  });
}

function log($: Engine, error: unknown): undefined {
  $.ui.log(messageOf(error), { to: "debug" });
  return undefined;
}

/** The terminal redraws the conversation after a compaction, which would bury a notice that is shown before it. */
function tell($: Engine, notice: string): void {
  if (isInteractive) $.clock.after(REDRAW_MS, () => $.ui.log(notice));
  else $.ui.log(notice);
}

function helperOf($: Engine): string {
  return `${$.plugin.root}/helper.mjs`;
}

async function pidOf($: Engine): Promise<number | undefined> {
  return Number((await $.process.hookEnv()).CLAUDE_PID) || undefined;
}

/** An installed copy names the runtime that installed it, which an update may have removed since. */
async function runtimeOf($: Engine): Promise<{ command: string; env: Record<string, string> }> {
  const file = `${$.plugin.root}/runtime.json`;
  const recorded = (await $.fs.exists(file)) && JSON.parse(await $.fs.read(file));
  return recorded && (await $.fs.exists(recorded.command)) ? recorded : { command: "node", env: {} };
}

async function ask<Name extends keyof HelperRequests>(
  $: Engine,
  name: Name,
  input: HelperInput<Name>,
): Promise<HelperOutput<Name>> {
  const { command, env } = await runtimeOf($);
  const argv = [command, helperOf($), name, state.file];
  const printed = { stdout: "", stderr: "" };
  for await (const { stream, text } of $.process.spawn({ argv, env, input: JSON.stringify(input) })) {
    printed[stream] += text;
  }
  if (!printed.stdout) throw new Error(printed.stderr.trim() || "Foldcheck's helper was stopped.");
  return JSON.parse(printed.stdout);
}

/** No event tells of the new session after `/clear` or `/resume`, so this runs at every poll. */
async function announce($: Engine): Promise<void> {
  const { transcriptPath: file } = await $.session.info();
  const { window } = (await $.session.usage()).context;
  if (file === state.file && window === state.window) return;
  const previous = state.file;
  state = file === previous ? { ...state, window } : { file, window };
  if (file) state.jobPath = await ask($, "announce", { pid: await pidOf($), window, previous });
}

async function jobText($: Engine): Promise<string | undefined> {
  return state.jobPath && (await $.fs.exists(state.jobPath)) ? $.fs.read(state.jobPath) : undefined;
}

async function poll($: Engine): Promise<void> {
  if (isPolling) return;
  isPolling = true;
  try {
    await announce($);
    if (state.isUnsettled) {
      state.isUnsettled = false;
      await ask($, "settle", {});
    }
    const job = isInTurn ? undefined : await jobText($);
    const isNew = job && job !== state.seenJob;
    state.seenJob = job;
    if (!isNew || !(await ask($, "check", {})) || isInTurn) return;
    isOwnCommand = true;
    await $.command.run({ command: "compact" });
  } catch (error) {
    log($, error);
  } finally {
    isPolling = isOwnCommand = false;
  }
}

async function compact(
  $: Engine,
  event: CompactEvent & { instructions?: string },
  next: Next<"session.compact">,
): Promise<Compacted> {
  const { messages, trigger } = event;
  const handles = handlesOf(messages);
  const isAutomatic = trigger === "auto";
  const take = async () => ((await jobText($)) ? ask($, "take", { handles }) : null);
  const taken = await take().catch((error) => log($, error));
  if (taken?.outcome === "fold") {
    state.isUnsettled = true;
    return replace($, messages, taken);
  }
  if (isOwnCommand && !isAutomatic) return { skip: "Foldcheck has nothing to apply any more." };

  // Claude Code asks once before each request, and a second time only if that request was too long.
  const hasOverflowed = state.keptLength === messages.length;
  state.keptLength = isAutomatic ? messages.length : undefined;
  const pressure = isAutomatic ? await pressureOf($, hasOverflowed).catch((error) => log($, error)) : undefined;
  const compacting = { handles, pressure, focus: event.instructions, wasRefused: isAutomatic && state.isRefused };
  const judge = (written?: Compacting["written"]) =>
    ask($, "judge", { ...compacting, written }).catch((error): Ruling => {
      // An abort ends the helper, and Claude Code would still commit whatever this hook answers.
      if (next.signal.aborted) return { outcome: "keep", notice: "The history is kept. The compaction was cancelled." };
      const outcome = isAutomatic ? "stand-aside" : "keep";
      return { outcome, notice: `The summary could not be checked. ${messageOf(error)}` };
    });
  const early = await judge();
  if (early?.outcome === "fold") return replace($, messages, early);
  if (early?.outcome === "keep") return { skip: early.notice };

  const own = await next(event);
  if (!own.messages) return own;
  const summary = own.messages.flatMap(({ handle = "", text }) => (handles.includes(handle) ? [] : text)).join("\n\n");
  const ruling = await judge({ summary, kept: handlesOf(own.messages) });
  if (!ruling) return own;
  if (ruling.outcome === "fold") return replace($, messages, ruling);
  tell($, ruling.notice);
  state.isRefused = ruling.outcome === "keep" && !next.signal.aborted;
  // It is too late to skip, so the history is kept by handing all of it back.
  return ruling.outcome === "keep" ? { messages } : own;
}

const handlesOf = (rows: ModMessage[]): string[] => rows.flatMap(({ handle }) => handle ?? []);

async function pressureOf($: Engine, hasOverflowed: boolean): Promise<Pressure> {
  const { window, breakdown } = (await $.session.usage({ breakdown: "summary" })).context;
  return { window, tokens: breakdown?.totalTokens ?? 0, threshold: breakdown?.autoCompactThreshold, hasOverflowed };
}

function replace($: Engine, messages: ModMessage[], { plan, notice }: { plan: Plan; notice: string }): Compacted {
  tell($, notice);
  state.isRefused = false;
  state.keptLength = undefined;
  const byHandle = new Map(messages.map((row) => [row.handle, row]));
  const rows = plan.flatMap((item) => (typeof item === "string" ? (byHandle.get(item) ?? []) : item));
  // A reply's row with nothing to show is thinking, which is signed over the history that has just changed.
  return { messages: rows.filter(({ role, text, toolUses }) => role === "user" || text || toolUses.length) };
}
