// Remembers, across windows and restarts, that a due fold was offered, so that it is offered once.
import * as v from "valibot";
import { withLock } from "../../files/lock.ts";
import { Store } from "../../files/store.ts";
import type { Status } from "./status.ts";

const offers = new Store(
  "offers",
  v.object({
    file: v.string(),
    tokens: v.number(),
    /** Set if `tokens` is the fill that a fold left. */
    isAfterFold: v.optional(v.boolean()),
    /** Set if the offer was for the cache that expired at this time, and not for the fill. */
    cacheExpiry: v.optional(v.number()),
  }),
);

/** After an offer, the context has to grow by this share of the window before the next. */
const QUIET_SHARE = 0.15;

export const rememberOffer = (file: string, tokens: number, isAfterFold?: boolean): Promise<void> =>
  offers.put(file, { file, tokens, isAfterFold });

/** Only a real reply proves that the context has shrunk: the figure just after an undo is an estimate. */
export async function forgetOfferIfShrunk({ file, due, dueAt, tokens, recordedTokens }: Status): Promise<void> {
  if (!due && tokens <= dueAt && recordedTokens !== null) await offers.remove(file);
}

/** True for exactly one caller each time that the session deserves an offer. */
export async function claimOffer({ file, dueReason, dueAt, tokens, window, cache }: Status): Promise<boolean> {
  const cacheExpiry = dueReason === "cold-cache" ? (cache.expiresAt ?? 0) : undefined;
  async function isQuiet(): Promise<boolean> {
    const offer = await offers.get(file);
    if (cacheExpiry !== undefined || offer?.cacheExpiry !== undefined) return offer?.cacheExpiry === cacheExpiry;
    // A fold that brought the context under the threshold ends the offer. One that did not counts as a new one.
    if (!offer || (offer.isAfterFold && offer.tokens <= dueAt)) return false;
    return tokens < offer.tokens + QUIET_SHARE * window;
  }
  if (!dueReason || (await isQuiet())) return false;
  return withLock(`offer ${file}`, async () => {
    if (await isQuiet()) return false;
    await offers.put(file, { file, tokens, cacheExpiry });
    return true;
  });
}
