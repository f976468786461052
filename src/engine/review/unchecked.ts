// A companion that stood aside, or failed, leaves a notice that lasts until the person has looked at the audit.
import { findCompanion } from "../connect/presence.ts";
import { sendEvent, withState } from "../session-state.ts";

/** Call when the agent has committed a summary of its own, which a working companion never lets it do unnoticed. */
export async function noteAgentCompaction(file: string): Promise<void> {
  if (!(await findCompanion(file))) return;
  await withState(file, async ({ state, send }) => {
    if (state.outcome?.type !== "unchecked")
      await send({ type: "stand-aside", reason: "The companion did not answer." });
  });
}

export const dismissUnchecked = (file: string): Promise<boolean> =>
  sendEvent(file, { type: "dismiss", types: ["unchecked"] });
