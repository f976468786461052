// The Claude Code mod. It and the `mod-` files run without Node, so they only carry messages between Claude Code and
// the helper. Claude Code lets `$` be passed only to functions that are declared at the top level of a file.
import { messageOf } from "../../core/errors.ts";
import type { Engine, On, Permission } from "./api.ts";
import { compact, screen } from "./mod-compaction.ts";
import { announce, ask, findJob, locateHelper, log, readPid, session } from "./mod-session.ts";
import { isThresholdLowered, lowerThreshold, restoreThreshold } from "./mod-threshold.ts";

const POLL_MS = 400;
const HISTORY_TOOL = /^mcp__plugin_foldcheck_foldcheck__(recall|read)$/;

/** The id of the main conversation's turn, while one runs. */
let turn: string | undefined;
/** Prompts that are on their way to a turn. */
let submissions = 0;
let isPolling = false;
/** The `/compact` that is under way is the mod's own, run to take a job. */
let isOwnCommand = false;
/** The main conversation's tool calls that have not ended. */
let runningCalls = 0;

const isBusy = (): boolean => !!turn || submissions > 0;

export function register(on: On): void {
  on("session.start", async ($, event, next) => {
    screen.isTerminal = event.isInteractive;
    await announce($).catch((error) => $.ui.log(`This session is not protected. ${messageOf(error)}`));
    $.clock.every(POLL_MS, () => void poll($));
    await $.command.register({
      name: "foldcheck",
      description: "Show how full the context is, compact it with no model call, undo that, or pin a note",
      argumentHint: "[status | compact [force] | undo | pin TEXT]",
      immediate: true,
    });
    return next(event);
  });
  on("session.end", async ($, event, next) => {
    await restoreThreshold($);
    // When the process ends, the announcement goes stale by itself.
    if (event.reason === "unload") await ask($, "withdraw", { pid: await readPid($) }).catch((error) => log($, error));
    return next(event);
  });

  on("prompt.submit", async ($, event, next) => {
    if (event.turnId || isOwnCommand) return next(event);
    submissions++;
    try {
      await foldIfCold($).catch((error) => log($, error));
      await provokeIfReady($, false);
      return await next(event);
    } finally {
      // Its turn starts a moment later, unless another hook has dropped the prompt.
      $.clock.after(POLL_MS, () => void submissions--);
    }
  });
  on("turn.start", async (_$, event, next) => {
    if (!event.agentId) turn = event.turnId;
    return next(event);
  });
  on("tool.call", async ($, event, next) => {
    if (event.agentId) return next(event);
    runningCalls++;
    try {
      await restoreThreshold($);
      return await next(event);
    } finally {
      if (--runningCalls === 0) await provokeIfReady($, true);
    }
  });
  on("turn.complete", async ($, event, next) => {
    // The next turn may have started already.
    if (event.agentId || (turn && event.turnId !== turn)) return next(event);
    turn = undefined;
    session.checked = session.keptLength = undefined;
    await restoreThreshold($);
    return next(event);
  });

  on("session.compact", async ($, event, next) => {
    const isLowered = isThresholdLowered() && event.trigger !== "manual";
    if (isLowered && (event.agentId || event.trigger === "precompute")) return { skip: "It is not needed yet." };
    if (event.agentId) return next(event);
    await restoreThreshold($);
    // A summary that is computed ahead comes by again when it is used.
    if (event.trigger === "precompute") {
      const compacting = { root: await $.session.root(), handles: [], isAhead: true };
      const answer = await ask($, "judge", compacting).catch((error) => log($, error));
      return answer ? { skip: answer.notice } : next(event);
    }
    await announce($).catch((error) => log($, error));
    const isProvoked = isLowered || (isOwnCommand && event.trigger === "manual");
    const isWorking = session.jobPath && (await $.fs.exists(locateHelper($)));
    return isWorking || isProvoked ? compact($, event, next, isProvoked) : next(event);
  });
  // Claude Code offers a deferred tool only while the search that loaded it is in the conversation.
  on("tool.describe", async (_$, event, next) => {
    const described = await next(event);
    const isLoaded = session.loadedTools?.includes(event.tool);
    return isLoaded ? { ...described, isDeferred: false, breakPromptCache: true } : described;
  });

  on("tool.check", { tool: HISTORY_TOOL }, async (_$, event, next) => {
    const permission = await next(event);
    return isDefaultPrompt(permission) ? { decision: "allow" as const } : permission;
  });
  on("command.run", { command: "foldcheck" }, async ($, event) => {
    await announce($).catch((error) => log($, error));
    // Text in the answer would join the context, and a line in the log does not.
    const lines = await ask($, "command", { args: event.args }).catch((error) => [messageOf(error)]);
    for (const line of lines) $.ui.log(line);
    return {};
  });
}

/** Whether Claude Code asks only because nobody has said anything about the tool. */
function isDefaultPrompt({ decision, rule, hook, plugin, setting, ceiling }: Permission): boolean {
  return decision === "ask" && !(rule || hook || plugin || setting || ceiling);
}

async function foldIfCold($: Engine): Promise<void> {
  await announce($);
  if ((await $.session.usage()).promptCache?.isWarm || !(await $.fs.exists(session.file))) return;
  const notice = await ask($, "foldIfCold", {});
  if (notice) $.ui.log(notice);
}

/** Whether a job waits that can be taken now. */
async function isJobReady($: Engine, isMidTurn: boolean): Promise<boolean> {
  const id = await findJob($);
  if (!id) return false;
  if (session.checked?.id === id) return session.checked.isReady;
  const { when, notice } = await ask($, "check", {});
  if (notice && session.explainedJob !== id) $.ui.log(notice);
  if (notice) session.explainedJob = id;
  if (when === "between-turns" && isMidTurn) return false;
  session.checked = { id, isReady: when !== "never" };
  return session.checked.isReady;
}

/** Has Claude Code compact before the request that it is about to send, if there is a job to take. */
async function provokeIfReady($: Engine, isMidTurn: boolean): Promise<void> {
  try {
    if ((await isJobReady($, isMidTurn)) && isBusy() && runningCalls === 0) await lowerThreshold($);
  } catch (error) {
    log($, error);
  }
}

async function poll($: Engine): Promise<void> {
  if (isPolling) return;
  isPolling = true;
  try {
    await announce($);
    if (session.isUnsettled) {
      session.isUnsettled = false;
      await ask($, "settle", {});
    }
    if (isBusy()) return;
    await restoreThreshold($);
    if (!(await isJobReady($, false)) || isBusy()) return;
    isOwnCommand = true;
    await $.command.run({ command: "compact" });
  } catch (error) {
    log($, error);
  } finally {
    // A `/compact` that never reached the hook is not run again at every poll.
    if (isOwnCommand && session.checked) session.checked.isReady = false;
    isPolling = isOwnCommand = false;
  }
}
