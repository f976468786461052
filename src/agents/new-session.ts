// What an agent's `create` is given, and what it gives: a new session that opens with one message from the user's side.
import type { Json } from "../core/json.ts";

export interface SessionStart {
  id: string;
  /** Absolute, with links resolved. */
  cwd: string;
  title: string;
  text: string;
  /** In ISO format. */
  timestamp: string;
}

/** It names no model, so the agent goes on with the person's usual one. */
export interface NewSession {
  file: string;
  records: Json[];
  /** Other files that the agent needs in order to list it, by path. One that exists is left as it is. */
  beside?: Record<string, string>;
}
