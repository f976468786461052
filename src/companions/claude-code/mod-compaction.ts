// What the mod answers when Claude Code compacts.
import { messageOf } from "../../core/errors.ts";
import type { CompactEvent, Compacted, Engine, Next } from "./api.ts";
import { ask, findJob, log, session } from "./mod-session.ts";
import type { Compacting, HelperAnswer, ModMessage, Pressure, Replacement } from "./requests.ts";

const REDRAW_MS = 1000;

export const screen = { isTerminal: false };

/** The terminal redraws the conversation after a compaction, which would bury a notice that is shown before it. */
function tell($: Engine, notice: string): void {
  if (screen.isTerminal) $.clock.after(REDRAW_MS, () => $.ui.log(notice));
  else $.ui.log(notice);
}

/** `isProvoked` if the mod set this compaction off itself, to take a job. No model is asked then. */
export async function compact(
  $: Engine,
  event: CompactEvent,
  next: Next<"session.compact">,
  isProvoked: boolean,
): Promise<Compacted> {
  const { messages, trigger } = event;
  const handles = listHandles(messages);
  const isAutomatic = trigger === "auto";
  const id = await findJob($).catch((error) => log($, error));
  if (id) session.checked = { id, isReady: false };
  const taken = id ? await ask($, "take", { handles }).catch((error) => log($, error)) : undefined;
  if (taken?.outcome === "fold") {
    session.isUnsettled = true;
    return replace($, messages, taken, isAutomatic);
  }
  if (isProvoked) return { skip: taken?.notice ?? "Foldcheck has nothing to apply now." };

  // Claude Code asks once before each request, and a second time only if that request was too long.
  const hasOverflowed = session.keptLength === messages.length;
  session.keptLength = isAutomatic ? messages.length : undefined;
  const pressure = isAutomatic ? await measurePressure($, hasOverflowed).catch((error) => log($, error)) : undefined;
  const compacting = {
    root: await $.session.root(),
    handles,
    pressure,
    focus: event.instructions,
    wasRefused: isAutomatic && session.isRefused,
  };
  const judge = (written?: Compacting["written"]) =>
    ask($, "judge", { ...compacting, written }).catch((error): HelperAnswer => {
      // An abort ends the helper, and Claude Code would still commit whatever this hook answers.
      if (next.signal.aborted) return { outcome: "keep", notice: "The history is kept. The compaction was cancelled." };
      const outcome = isAutomatic ? "stand-aside" : "keep";
      return { outcome, notice: `The summary could not be checked. ${messageOf(error)}` };
    });
  const early = await judge();
  if (early?.outcome === "fold") return replace($, messages, early, isAutomatic);
  if (early?.outcome === "keep") return { skip: early.notice };

  const own = await next(event);
  if (!own.messages) return own;
  const summary = own.messages.flatMap(({ handle = "", text }) => (handles.includes(handle) ? [] : text)).join("\n\n");
  const answer = await judge({ summary, kept: listHandles(own.messages) });
  if (!answer) return own;
  if (answer.outcome === "fold") return replace($, messages, answer);
  tell($, answer.notice);
  session.isRefused = answer.outcome === "keep" && !next.signal.aborted;
  // It is too late to skip, so the history is kept by handing all of it back.
  return answer.outcome === "keep" ? { messages } : own;
}

const listHandles = (rows: ModMessage[]): string[] => rows.flatMap(({ handle }) => handle ?? []);

async function measurePressure($: Engine, hasOverflowed: boolean): Promise<Pressure> {
  const { window, breakdown } = (await $.session.usage({ breakdown: "summary" })).context;
  return { window, tokens: breakdown?.totalTokens ?? 0, threshold: breakdown?.autoCompactThreshold, hasOverflowed };
}

function replace(
  $: Engine,
  messages: ModMessage[],
  { plan, tools, reminders, notice }: Replacement & { notice: string },
  needsReminders = false,
): Compacted {
  tell($, notice);
  Object.assign(session, { isRefused: false, keptLength: undefined, loadedTools: tools });
  if (tools.length) $.ui.invalidate("tool.describe");
  const byHandle = new Map(messages.map((row) => [row.handle, row]));
  const rows = plan.flatMap((item) => (typeof item === "string" ? (byHandle.get(item) ?? []) : item));
  if (needsReminders && reminders) rows.push({ role: "user", text: reminders, toolUses: [] });
  return { messages: rows };
}
