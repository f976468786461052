// Entry point: when history may be replaced with nobody there to approve it. The gate judges the summary, and this
// judges the session.
import type { Config } from "./config.ts";

/** A `Session` or a `Status` fits. A companion is inside its agent, so it leaves out `live` and `rewrites`. */
export interface Circumstances {
  readOnly?: string | null;
  untested?: string | null;
  /** A fold replaces the file, as it does a plain chat log. */
  rewrites?: boolean;
  /** `null` if it is unknown whether the agent has the session open. */
  live?: boolean | null;
}

/** Why even a passing summary is not written unasked, or `undefined` if it may be. */
export function findUnattendedObstacle(session: Circumstances, config: Config): string | undefined {
  if (session.readOnly) return session.readOnly;
  if (session.rewrites) return "A plain chat log is rewritten only on your own command.";
  if (session.live === null) return "Foldcheck cannot tell whether the agent has this session open.";
  if (session.untested && config.untested === "ask")
    return `${session.untested} Your settings say to ask in that case.`;
  return undefined;
}

/** `reason` says why a fold is only suggested although the person chose `commit`. */
export type DueAction = { type: "nothing" | "commit" } | { type: "suggest"; reason?: string };

/** What to do about a fold that is due. `obstacle` is one that only the front end knows of, such as an open draft. */
export function decideWhenDue(session: Circumstances, config: Config, obstacle?: string): DueAction {
  if (config.whenDue !== "commit") return { type: config.whenDue };
  const reason = findUnattendedObstacle(session, config) ?? obstacle;
  return reason ? { type: "suggest", reason } : { type: "commit" };
}
