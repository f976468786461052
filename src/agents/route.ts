// How a fold or an undo reaches an agent while it runs. A closed session always takes the `Change` that its reader gives.
import type { Mark } from "../core/session/transcript.ts";
import type { Identity } from "./agent.ts";

/**
 * What becomes of a change that is written while the agent runs.
 * - `open`: the agent loads it before its next request.
 * - `busy`: the same, but only later. `reason` says what it waits for, as a sentence.
 * - `closed`: the agent would ignore it. It waits for the agent's companion, or for the session to close.
 */
export type Access = { type: "open" | "closed" } | { type: "busy"; reason: string };

/** Each agent that has one keeps it in `agents/<id>/route.ts`. Without one, a running agent is `closed`. */
export interface Route {
  /** Asked often, so it reads no whole session. `hasCompanion` is set if our plug-in has announced this session. */
  access?(session: Identity, hasCompanion: boolean): Promise<Access>;
  /**
   * For an `open` agent that has to let go of its file meanwhile. Calls `write` with the path that the file has during
   * that time, and hands the session back whatever happens. False, with no call, if the agent has become busy.
   */
  borrow?(session: Identity, write: (path: string) => Promise<void>): Promise<boolean>;
  /** Called once a fold or an undo, which has this mark, is in the session's file. */
  afterWrite?(session: Identity, mark: Mark): Promise<void>;
  /** What the person types to make the running agent close the session and load it again, such as `/clear`. */
  reloadCommands?(session: Identity): string[];
}
