import { readWaitingJob } from "../engine/companion.ts";
import { takeJob } from "../engine/deliver.ts";
import { type Opened, readStateSummary } from "../engine/status.ts";
import { describeOutcome } from "../protocol/wording.ts";

/** As `takeJob`. If the job no longer fitted, `refusal` says why, for a person who may have only the agent's screen. */
export async function takeJobOrExplain<Source extends Opened, Sent>(
  ...[file, open, send]: Parameters<typeof takeJob<Source, Sent>>
): Promise<{ sent?: Sent; refusal?: string }> {
  if (!(await readWaitingJob(file))) return {};
  const sent = await takeJob(file, open, send);
  if (await readWaitingJob(file)) return { sent };
  const { outcome } = await readStateSummary(file, () => {});
  const isRefused = outcome?.type === "stale" || outcome?.type === "undo-refused";
  return { sent, refusal: isRefused ? describeOutcome(outcome, "The agent") : undefined };
}
