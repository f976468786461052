// The status of a session in a list of thousands, from as little of its file as will do.
import type { Settings } from "../preferences/settings.ts";
import { readStatus, type Status } from "./status.ts";
import { type Reading, readFromEnd, skim } from "./tail-reader.ts";

/** Sessions that are read together share one look at the agent's settings and processes. */
export const LISTED_TOGETHER = 64;

export async function readListed(file: string, settings: Settings): Promise<{ reading: Reading; status: Status }> {
  const skimmed = await skim(file, settings);
  const status = await readStatus(skimmed, settings);
  // Whether there is anything to fold matters only once a fold could be due.
  if (skimmed.foldable || status.tokens <= status.dueAt) return { reading: skimmed, status };
  const reading = await readFromEnd(file, settings);
  return { reading, status: await readStatus(reading, settings) };
}
