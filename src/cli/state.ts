import { explain } from "../core/explain-error.ts";
import { readStateSummary, type StateSummary } from "../engine/status.ts";
import { describeState, isLost } from "../protocol/wording.ts";
import { warn } from "./command.ts";

/** Confirms a fold or an undo, or finds it lost only if the agent `mayHaveReplied`, since that takes the whole session. */
export async function currentState(file: string, mayHaveReplied = true): Promise<StateSummary> {
  const state = await readStateSummary(file, (error) => warn(explain(error)));
  if (!state.isBehind && !((state.isUnconfirmed || isLost(state.phase)) && mayHaveReplied)) return state;
  // Delivery brings the whole check with it, which would double the time of `status`.
  const { catchUp } = await import("../engine/deliver.ts");
  await catchUp(file).catch((error) => warn(explain(error)));
  return readStateSummary(file, () => {});
}

export async function warnIfLost(file: string): Promise<void> {
  const { phase } = await currentState(file);
  if (phase === "lost") warn(`${describeState({ phase })?.long} \`foldcheck compact --commit\` makes a new one.`);
}
