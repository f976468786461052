// Whether a search for a probe's key words finds the message that the probe came from.
import { recall } from "../../src/core/session/recall.ts";
import { openStart, retentionPoints, share } from "./shared.js";

/** A reply can span several lines of a file, and has the number of its first. */
const entryAt = (history, line) =>
  history.reduce((best, entry) => (entry.line <= line && entry.line > (best?.line ?? 0) ? entry : best), undefined);

export default async function recallTopFive(_shared, scratch) {
  const found = [];
  for (const { session, lines, probes } of await retentionPoints()) {
    const { history } = (await openStart(session, lines, scratch)).session;
    for (const { any, line } of probes) {
      const source = entryAt(history, line);
      found.push(recall(history, any[0].join(" "), 5).some(({ entry }) => entry === source));
    }
  }
  const score = share(found.filter(Boolean).length, found.length);
  console.log(`Recall has the probe's source in its top five: ${score}; target 95%`);
  console.log("  the query is the probe's first list of key words");
}
