// Entry point: follows a workspace's sessions and what is stored about them. It never reads a whole session.

export { offerReviews } from "./review/reviewers.ts";
export { claimOffer, forgetOfferIfShrunk } from "./watch/due-offers.ts";
export { storeKey, watchStores } from "./watch/store-watch.ts";
export { type Watched, Watcher } from "./watch/watcher.ts";
