// Finds the agent's claims of success that a later run proved wrong.
import { readActivity } from "../../core/activity/activity.ts";
import { successesIn } from "../../core/gate/checks/successes.ts";
import { sentencesIn } from "../../core/gate/prose.ts";
import type { Entry } from "../../core/session/message.ts";

/** Gives a test of whether a text, said at this line, claims that a check passes whose last run came later and failed. */
export function overturnedClaims(history: readonly Entry[]): (text: string, line: number) => boolean {
  const failed = readActivity(history)
    .lastChecks()
    .filter(({ outcome }) => outcome.likely === "failed");
  return (text, line) => {
    const later = failed.filter(({ step }) => step.line >= line);
    if (!later.length) return false;
    const claims = sentencesIn({ text, start: 0, end: text.length, isHeading: false, section: "" }).flatMap(
      successesIn,
    );
    return claims.some((claim) => later.some(({ kind }) => kind === claim.kind));
  };
}
