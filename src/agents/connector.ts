// What an agent's `connect.ts` provides: how Foldcheck's companion, MCP server and hooks get into that agent.
import type { Json } from "../core/json.ts";

/** Foldcheck's installed copy for one agent, and how the agent starts it. None of this changes with an update. */
export interface Installation {
  folder: string;
  server: { command: string; args: string[] };
  /** A line for the agent's shell. */
  hookCommand: string;
}

/** One change to the agent's own folder. Both directions can be repeated. */
export interface Registration {
  /** What `add` changes, as the end of a sentence that starts with "Foldcheck". */
  change: string;
  isPresent(): Promise<boolean>;
  add(): Promise<void>;
  /** Takes back only what `add` did, even if that was under another $FOLDCHECK_HOME. */
  remove(): Promise<void>;
}

/** The hooks of an agent that cannot be gated. Each is given JSON with `transcript_path` and `hook_event_name`. */
export interface Hooks {
  /** The most text that one answer may put into the context, in UTF-8 bytes. */
  limit: number;
  /** The agent runs no hook until the person has trusted it. This sentence says how. */
  trust?: string;
  /**
   * `restore`: an answer would reach the model. `compacted`: so would this one, and the agent has just compacted,
   * though its file may not show it yet. `close`: the session ends.
   */
  meaning(input: Json): "restore" | "compacted" | "close" | "none";
  answer(text: string, input: Json): Json;
  /** Whether the hook's parent process lives only as long as the session is open, or else tells of its end. */
  tellsIfRunning: boolean;
}

export interface Connector {
  /** For an agent that can be gated: what its command line loads, within the companion's built folder. */
  companion?: string;
  hooks?: Hooks;
  /** The companion gives the agent tools of its own, so it needs no MCP server. */
  hasOwnTools?: boolean;
  /** Matches the name that the agent gives to an MCP server. */
  client?: RegExp;
  /** The id of the session that calls an MCP tool, where the call's `_meta` holds it. */
  callingSession?(meta: Json): string | undefined;
  /** Manifests to put in the installed copy, by their paths in it. */
  manifests?(installation: Installation): Record<string, Json>;
  registrations(installation: Installation): Registration[];
  /** Throws an `InputError` if the agent could not load what is installed. May give a caveat, as a sentence. */
  check?(): Promise<string | undefined>;
  /** How a session that is open takes the change, as the end of a sentence. */
  reload: string;
}
