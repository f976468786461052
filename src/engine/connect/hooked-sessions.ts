// What an agent's hooks have told of each session.
import * as v from "valibot";
import { isRunning, type ProcessId } from "../../files/processes.ts";
import { Store } from "../../files/store.ts";

const HookedSchema = v.object({
  file: v.string(),
  agent: v.string(),
  /** The processes that hold it open. Absent where the hooks cannot tell. */
  holders: v.optional(v.array(v.object({ pid: v.number(), start: v.optional(v.string()) }))),
  /** When the agent said that it had closed. */
  closed: v.optional(v.number()),
  /** The number, among the agent's own compactions, of the last that has been answered. */
  restored: v.optional(v.number()),
  /** The same for one that was answered just before it began. */
  expected: v.optional(v.number()),
});
export type Hooked = v.InferOutput<typeof HookedSchema>;

export const hookedSessions = new Store("hooks", HookedSchema);

export const findHooked = (file: string): Promise<Hooked | undefined> =>
  hookedSessions.get(file).catch(() => undefined);

export async function runningHolders({ holders = [] }: Partial<Hooked> = {}): Promise<ProcessId[]> {
  const answers = await Promise.all(holders.map(({ pid, start }) => isRunning(pid, start)));
  return holders.filter((_, at) => answers[at]);
}
