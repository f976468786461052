// The status of a session in a list of thousands, from as little of its file as will do.
import { setImmediate } from "node:timers/promises";
import pLimit from "p-limit";
import type { Config } from "../config.ts";
import { findEarliestDue, readStatus, type Status } from "./status.ts";
import { type Reading, readFurther, skim } from "./tail-reader.ts";

/** Sessions that are listed together share one look at the agent's settings and processes. */
export const LISTED_TOGETHER = 512;

const oneAtATime = pLimit(1);

/** Their files are still read one by one, so that only one transcript is in memory at a time. */
const inTurn = (read: () => Promise<Reading>): Promise<Reading> =>
  // Once this one is read, it waits for those that have joined the queue meanwhile.
  oneAtATime(() => setImmediate().then(read)).finally(() => oneAtATime(() => {}));

export async function readListed(file: string, settings: Config): Promise<{ reading: Reading; status: Status }> {
  const skimmed = await inTurn(() => skim(file, settings));
  const status = await readStatus(skimmed, settings);
  // Whether there is anything to fold matters only once a fold could be due.
  if (skimmed.foldable || status.tokens <= findEarliestDue(status, skimmed)) return { reading: skimmed, status };
  const reading = await inTurn(() => readFurther(skimmed, settings));
  return { reading, status: await readStatus(reading, settings) };
}
