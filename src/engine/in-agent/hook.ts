// Answers a hook of an agent that cannot be gated: notes who holds the session, and puts the record back once.
import { existsSync } from "node:fs";
import type { Hooks } from "../../agents/connector.ts";
import type { HookCall } from "../../agents/hook-protocol.ts";
import { hookProtocols } from "../../agents/hook-protocols.ts";
import { agents } from "../../agents/index.ts";
import { type Opened, openSession } from "../../agents/open.ts";
import type { Json } from "../../core/json.ts";
import { recordLabel } from "../../core/record/hook-label.ts";
import { calibrate, measure } from "../../core/session/gauge.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { withLock } from "../../files/lock.ts";
import { storageOf } from "../../files/paths.ts";
import { identifyProcess } from "../../files/processes.ts";
import { readCapacity } from "../capacity.ts";
import { futureAddress } from "../connect/future-address.ts";
import { readPosition, removeBookmark, saveBookmark } from "../connect/hook-bookmark.ts";
import { findHooked, type Hooked, hookedSessions, runningHolders } from "../connect/hooked-sessions.ts";
import { readConnection } from "../connect/installed.ts";
import { writeConnection } from "../connect/installed-copy.ts";
import { drain, readWaitingJob } from "../deliver/drain.ts";
import { planCut } from "../propose/cut-plan.ts";
import { readConfig } from "../stored-config.ts";
import { composeRecord, planRecord } from "./restored-record.ts";

/** `pid` is the agent's, where it is known. Gives what the hook prints, if anything. */
export async function answerHook(id: string, input: Json, pid?: number): Promise<Json | undefined> {
  const hooks = (await agents.find((agent) => agent.id === id)?.connector?.())?.hooks;
  const protocol = hookProtocols[id];
  const call = protocol?.read(input);
  if (!hooks || !protocol || !call) return undefined;
  const connection = await readConnection(id);
  if (connection.tools && !connection.restores) await writeConnection(id, { ...connection, restores: true });

  const file = await futureAddress(call.file);
  // The hooks of parallel tool calls run at the same time.
  const answer = await withLock(`hook ${file}`, async () => {
    const known = await findHooked(file);
    if (!known) await forgetDeleted();
    const isClosing = call.moment === "close";
    const holders = hooks.tellsIfRunning && pid ? await holdersAfter(known, pid, isClosing) : undefined;
    const hooked: Hooked = { ...known, file, agent: id, holders, closed: isClosing ? Date.now() : undefined };
    try {
      if (isClosing || call.moment === "open" || !existsSync(file)) return undefined;
      const position = readPosition(protocol, call.file);
      const opened = await openSession(file);
      const { record, ...fill } = await findRecordDue(opened, call, hooked, hooks);
      // A last line that was only half written has to be looked at again.
      const size = Math.min(position.size, opened.session.span.end || position.size);
      saveBookmark(id, { ...position, size, ...fill, pid: holders && pid });
      return record ? protocol.answer(record, input) : undefined;
    } finally {
      if (JSON.stringify(hooked) !== JSON.stringify(known)) await hookedSessions.put(file, hooked);
    }
  });
  if (call.moment === "close") await applyQueued(file, hooks);
  return answer;
}

/** After `/clear` the process goes on, and may load the session again at any moment. */
async function applyQueued(file: string, hooks: Hooks): Promise<void> {
  if (!(await readWaitingJob(file)) || (await runningHolders(await findHooked(file))).length) return;
  await hooks.waitUntilSaved?.(file);
  await drain(file, { isClosed: hooks.tellsIfRunning });
}

async function holdersAfter(known: Hooked | undefined, pid: number, isClosing: boolean) {
  const others = (await runningHolders(known)).filter((holder) => holder.pid !== pid);
  return isClosing ? others : [...others, await identifyProcess(pid)];
}

async function forgetDeleted(): Promise<void> {
  for (const hooked of await hookedSessions.all()) {
    if (existsSync(storageOf(hooked.file)) || (await runningHolders(hooked)).length) continue;
    removeBookmark(hooked.agent, hooked.file);
    await hookedSessions.remove(hooked.file);
  }
}

/** Notes in `hooked` which compaction has been answered. Also gives what a bookmark has to know of the fill. */
async function findRecordDue(opened: Opened, { moment }: HookCall, hooked: Hooked, hooks: Hooks) {
  const { agent, session } = opened;
  const config = await readConfig(session.cwd);
  const compactions = session.compactions.filter(({ by }) => by === "agent").length;
  // The agent's next compaction has to count as a new one, even if it overwrites the last.
  if (compactions !== (hooked.restored ?? 0)) await session.rememberCompactions?.();
  const { tokens } = measure(session, calibrate(session, agent.usualPrefix));
  const isWatching = moment === "request" && hooked.expected !== compactions + 1;
  const actsAt = isWatching ? (await readCapacity(opened, config)).compactsAt : null;
  // The record goes with the message that is about to be sent, or the request after the compaction would lack it.
  if (actsAt !== null && tokens >= actsAt) {
    const record = await composeRecord(await planCut(opened, session.context.length), compactions + 1, hooks);
    hooked.expected = compactions + 1;
    return { record, tokens, actsAt: null };
  }
  if (compactionInForce(session)?.by !== "agent" || hooked.restored === compactions) return { tokens, actsAt };
  const isThere = session.context.some((entry) => !entry.isSummary && entry.content.includes(recordLabel(compactions)));
  const plan = isThere ? undefined : await planRecord(opened);
  const record = plan && (await composeRecord(plan, compactions, hooks));
  hooked.restored = compactions;
  return { record, tokens, actsAt };
}
