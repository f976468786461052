// The Pi extension.

import type { Json } from "../../core/json.ts";
import { announce, logError, PI_UNDO_PLACEHOLDER, useInstalledHome, withdraw } from "../../engine/companion.ts";
import { foldIfCold, runCommand } from "../command.ts";
import type { BeforeCompact, Context, Pi } from "./api.ts";
import { PiCompactions } from "./compaction.ts";
import { takeWaiting } from "./jobs.ts";
import { readTool, recallTool } from "./recall.ts";
import { addressIn, tell } from "./session.ts";

const POLL_MS = 300;
const ROLL_CALL = "foldcheck:roll-call";

export default function foldcheck(pi: Pi): void {
  if (isLoadedAlready(pi)) return;
  const compactions = new PiCompactions();
  let file: string | undefined;
  let timer: NodeJS.Timeout | undefined;

  function on<Event>(name: string, handler: (context: Context, event: Event) => Promise<unknown>): void {
    pi.on<Event>(name, (event, context) => handler(context, event).catch((error) => logError("pi", error)));
  }

  /** Repeated, because the model may change, and a second Pi on this session withdraws it when it quits. */
  const present = async ({ model }: Context) => file && announce(file, process.pid, model?.contextWindow);

  async function poll(context: Context, polled: string): Promise<void> {
    const isIdle = () => file === polled && context.isIdle();
    const failed = await takeWaiting(polled, context, isIdle).catch((error) => logError("pi", error).then(() => true));
    if (file === polled) timer = setTimeout(poll, failed ? 100 * POLL_MS : POLL_MS, context, polled).unref();
  }

  on("session_start", async (context) => {
    // Two tools with one name would shadow each other.
    const isTaken = pi.getAllTools().some(({ name }) => name === "recall");
    if (!file)
      for (const tool of [recallTool(isTaken ? "foldcheck_recall" : "recall"), readTool]) pi.registerTool(tool);
    clearTimeout(timer);
    await useInstalledHome();
    file = await addressIn(context);
    await present(context);
    if (file) await poll(context, file);
  });
  on("model_select", present);
  on("agent_start", present);
  on<{ streamingBehavior?: string }>("input", async (context, { streamingBehavior }) => {
    if (!file || streamingBehavior) return;
    const notice = await foldIfCold(file);
    if (notice) tell(context, notice, "info");
    await takeWaiting(file, context, () => context.isIdle());
  });
  // An undo needs a summary in its record. Without it the request starts as it did before, and the cache still fits.
  on<{ messages: Json[] }>("context", async (_context, { messages }) =>
    messages[0]?.summary === PI_UNDO_PLACEHOLDER ? { messages: messages.slice(1) } : undefined,
  );
  on("turn_end", async (context) => void (file && (await takeWaiting(file, context, () => true))));
  on<BeforeCompact>("session_before_compact", (context, event) => compactions.answer(event, context));
  on("session_shutdown", async () => {
    const closed = file;
    file = undefined;
    clearTimeout(timer);
    if (closed) await withdraw(closed, process.pid);
  });
  pi.registerCommand("foldcheck", {
    description: "Show how full the context is, compact it with no model call, undo that, or pin a note",
    async handler(args, context) {
      const lines = file ? await runCommand(file, args) : ["Pi does not store this session."];
      // With no screen only a warning is printed, and an answer to a command always has to be.
      tell(context, lines.join("\n"), context.hasUI ? "info" : "warning");
      if (file) await takeWaiting(file, context, () => context.isIdle());
    },
  });
}

/** The installed copy and one named with `pi -e` would each ask the model. */
function isLoadedAlready({ events }: Pi): boolean {
  const call = { isAnswered: false };
  events.emit(ROLL_CALL, call);
  if (!call.isAnswered) events.on(ROLL_CALL, (later) => Object.assign(later, { isAnswered: true }));
  return call.isAnswered;
}
