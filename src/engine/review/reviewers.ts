// The VS Code windows in which the person has turned on reviews of an agent's own compactions.
import * as v from "valibot";
import { canonical, isWithin } from "../../files/paths.ts";
import { identifyProcess, isRunning } from "../../files/processes.ts";
import { Store } from "../../files/store.ts";
import { processFields } from "../lifecycle/state.ts";

/** Under the pid of the window's server. */
export const reviewers = new Store(
  "reviewers",
  v.object({ ...processFields, workspaces: v.array(v.string()), seconds: v.number() }),
);

/** With 0 seconds this process reviews nothing. Also clears away the entries of windows that crashed. */
export async function offerReviews(workspaces: string[], seconds: number): Promise<void> {
  const key = String(process.pid);
  if (seconds) await reviewers.put(key, { ...(await identifyProcess(process.pid)), workspaces, seconds });
  else await reviewers.remove(key);
  for (const { pid, start } of await reviewers.all()) {
    if (!(await isRunning(pid, start))) await reviewers.remove(String(pid));
  }
}

export async function findReviewer(cwd: string) {
  const place = await canonical(cwd);
  for (const reviewer of await reviewers.all()) {
    const isHere = reviewer.workspaces.some((workspace) => isWithin(workspace, place));
    if (isHere && (await isRunning(reviewer.pid, reviewer.start))) return reviewer;
  }
  return undefined;
}
