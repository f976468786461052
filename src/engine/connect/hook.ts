// Answers a hook of an agent that cannot be gated: notes who holds the session, and puts the record back once.
import { existsSync } from "node:fs";
import type { HookCall } from "../../agents/connector.ts";
import { agents } from "../../agents/index.ts";
import { type Opened, openSession } from "../../agents/open.ts";
import type { Json } from "../../core/json.ts";
import { calibrate, measure } from "../../core/session/gauge.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { withLock } from "../../files/lock.ts";
import { identifyProcess } from "../../files/processes.ts";
import { DEFAULT_SETTINGS } from "../preferences/settings.ts";
import { planCut, planRepair } from "../propose/cut-plan.ts";
import { readCapacity } from "../watch/status.ts";
import { futureAddress } from "./future-address.ts";
import { findHooked, type Hooked, hookedSessions, runningHolders } from "./hooked-sessions.ts";
import { readConnection } from "./installed.ts";
import { writeConnection } from "./installed-copy.ts";
import { recordLabel, restoredRecord } from "./restored-record.ts";

/** `pid` is the agent's, where it is known. Gives what the hook prints, if anything. */
export async function answerHook(id: string, input: Json, pid?: number): Promise<Json | undefined> {
  const hooks = (await agents.find((agent) => agent.id === id)?.connector?.())?.hooks;
  const call = await hooks?.read(input);
  if (!hooks || !call) return undefined;
  const connection = await readConnection(id);
  if (connection.tools && !connection.restores) await writeConnection(id, { ...connection, restores: true });

  const file = await futureAddress(call.file);
  // The hooks of parallel tool calls run at the same time.
  return withLock(`hook ${file}`, async () => {
    const known = await findHooked(file);
    if (!known) await forgetDeleted();
    const isClosing = call.moment === "close";
    const holders = hooks.tellsIfRunning && pid ? await holdersAfter(known, pid, isClosing) : undefined;
    const hooked: Hooked = { ...known, file, agent: id, holders, closed: isClosing ? Date.now() : undefined };
    try {
      if (isClosing || call.moment === "open" || !existsSync(file)) return undefined;
      const record = await recordDue(await openSession(file), call, hooked, hooks.limit);
      return record ? hooks.answer(record, input) : undefined;
    } finally {
      if (JSON.stringify(hooked) !== JSON.stringify(known)) await hookedSessions.put(file, hooked);
    }
  });
}

async function holdersAfter(known: Hooked | undefined, pid: number, isClosing: boolean) {
  const others = (await runningHolders(known)).filter((holder) => holder.pid !== pid);
  return isClosing ? others : [...others, await identifyProcess(pid)];
}

async function forgetDeleted(): Promise<void> {
  for (const hooked of await hookedSessions.all()) {
    if (!existsSync(hooked.file) && !(await runningHolders(hooked)).length) await hookedSessions.remove(hooked.file);
  }
}

/** Notes in `hooked` which compaction has been answered. */
async function recordDue(opened: Opened, { moment }: HookCall, hooked: Hooked, limit: number) {
  const { session } = opened;
  const compactions = session.compactions.filter(({ by }) => by === "agent").length;
  // The agent's next compaction has to count as a new one, even if it overwrites the last.
  if (compactions !== (hooked.restored ?? 0)) await session.rememberCompactions?.();
  // The record goes with the message that is about to be sent, or the request after the compaction would lack it.
  if (moment === "request" && hooked.expected !== compactions + 1 && (await isAboutToCompact(opened))) {
    const record = restoredRecord(await planCut(opened, session.context.length), compactions + 1, limit);
    hooked.expected = compactions + 1;
    return record;
  }
  if (compactionInForce(session)?.by !== "agent" || hooked.restored === compactions) return undefined;
  const isThere = session.context.some((entry) => !entry.isSummary && entry.content.includes(recordLabel(compactions)));
  const plan = isThere ? undefined : await planRepair(opened);
  const record = plan && restoredRecord(plan, compactions, limit);
  hooked.restored = compactions;
  return record;
}

async function isAboutToCompact(opened: Opened): Promise<boolean> {
  const { agent, session } = opened;
  const { compactsAt } = await readCapacity(opened, DEFAULT_SETTINGS);
  return compactsAt !== null && measure(session, calibrate(session, agent.usualPrefix)).tokens >= compactsAt;
}
