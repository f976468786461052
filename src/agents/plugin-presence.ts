// Which running processes have loaded the plug-in that rewrites their requests. One that started earlier has not.
import * as v from "valibot";
import { withLock } from "../files/lock.ts";
import { identifyProcess, isRunning } from "../files/processes.ts";
import { Store } from "../files/store.ts";

/** `place` is what a process loads the plug-in for: a folder, or one session. */
const loads = new Store(
  "plugins",
  v.object({ agent: v.string(), place: v.string(), pid: v.number(), start: v.optional(v.string()) }),
);

/** Also clears away what ended processes left behind. */
export const notePluginLoaded = (agent: string, place: string, pid: number): Promise<void> =>
  withLock("plugins", async () => {
    for (const load of await loads.all()) {
      if (!(await isRunning(load.pid, load.start))) await loads.remove(`${load.agent} ${load.pid} ${load.place}`);
    }
    await loads.put(`${agent} ${pid} ${place}`, { agent, place, ...(await identifyProcess(pid)) });
  });

export async function isPluginLoaded(agent: string, place: string): Promise<boolean> {
  for (const load of await loads.all()) {
    if (load.agent === agent && load.place === place && (await isRunning(load.pid, load.start))) return true;
  }
  return false;
}
