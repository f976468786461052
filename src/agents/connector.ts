// What an agent's `connect.ts` provides: how Foldcheck's companion, MCP server and hooks get into that agent.
import type { Json } from "../core/json.ts";
import type { Identity } from "./agent.ts";

/** Foldcheck's installed copy for one agent, and how the agent starts it. None of this changes with an update. */
export interface Installation {
  folder: string;
  server: { command: string; args: string[] };
  /** Starts the process that works for a plug-in. */
  helper: { command: string; args: string[] };
  /** A line for the agent's shell. */
  hookCommand: string;
}

/** One change to the agent's own folder. Both directions can be repeated. */
export interface Registration {
  /** What `add` changes, as the end of a sentence that starts with "Foldcheck". */
  change: string;
  isPresent(): Promise<boolean>;
  add(): Promise<void>;
  /** Takes back only what `add` did, even under another $FOLDCHECK_HOME. False if there was nothing. */
  remove(): Promise<boolean>;
  /** The file, if an entry of the person's in it still calls Foldcheck after `remove`. */
  findLeftover?(): Promise<string | undefined>;
}

/** The hooks of an agent that cannot be gated. What they are given and answer is its `HookProtocol`. */
export interface Hooks {
  /** The most text that one answer may put into the context, in UTF-8 bytes. */
  limit(): Promise<number>;
  /** The agent turns each `<` and `>` of an answer into `&lt;` and `&gt;`. */
  escapesBrackets?: boolean;
  /** The agent runs no hook until the person has trusted it. This sentence says how. */
  trust?: string;
  /** Names the setting that turns the agent's hooks off, if it is set. */
  blocker(): Promise<string | undefined>;
  /** Whether the process that runs a hook holds the session until it ends, or until a hook says `close`. */
  tellsIfRunning: boolean;
  /** For an agent that still writes to a session after it has said `close`. Throws if that does not end. */
  waitUntilSaved?(file: string): Promise<void>;
}

export interface Connector {
  /** The agent's own folder, which shows that it is installed. */
  home?(): string;
  /** For an agent that can be gated: what its command line loads, within the companion's built folder. */
  companion?: string;
  hooks?: Hooks;
  /** For an agent whose requests a plug-in of ours rewrites. `folder` is the plug-in's built folder. */
  plugin?: { folder: string; isLoaded(session: Identity): Promise<boolean> };
  /** The companion gives the agent tools of its own, so it needs no MCP server. */
  hasOwnTools?: boolean;
  /** Matches the name that the agent gives to an MCP server. */
  client?: RegExp;
  /** The id of the session that calls an MCP tool, from the call's `_meta` or the server's environment. */
  callingSession?(meta: Json): string | undefined;
  /** Manifests to put in the installed copy, by their paths in it. */
  manifests?(installation: Installation): Record<string, Json>;
  registrations(installation: Installation): Registration[];
  /** Throws an `InputError` if the agent could not load what is installed. May give a caveat, as a sentence. */
  check?(): Promise<string | undefined>;
  /** How a session that is open takes the change, as the end of a sentence. */
  reload: string;
}
