// Remembers, across windows and restarts, that a due fold was offered, so that it is offered once.

import * as v from "valibot";
import { withLock } from "../../files/lock.ts";
import { Store } from "../../files/store.ts";
import type { Status } from "./status.ts";

const offers = new Store<{ file: string; tokens: number }>("offers", v.any());

/** After an offer, the context has to grow by this share of the window before the next. */
const QUIET_SHARE = 0.15;

export const rememberOffer = (file: string, tokens: number): Promise<void> => offers.put(file, { file, tokens });

/** True for exactly one caller each time that the session deserves an offer. */
export async function claimOffer({ file, due, dueAt, tokens, recordedTokens, window }: Status): Promise<boolean> {
  const isQuiet = async () => tokens < ((await offers.get(file))?.tokens ?? -window) + QUIET_SHARE * window;
  // Only a real reply proves that the context has shrunk: the figure just after an undo is an estimate.
  if (tokens <= dueAt && recordedTokens !== null) await offers.remove(file);
  if (!due || (await isQuiet())) return false;
  return withLock(`offer ${file}`, async () => {
    if (await isQuiet()) return false;
    await rememberOffer(file, tokens);
    return true;
  });
}
