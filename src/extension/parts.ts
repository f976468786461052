import type { LogOutputChannel } from "vscode";
import type { Inspector } from "./inspector.ts";
import type { Server } from "./server.ts";
import type { Sessions } from "./sessions.ts";
import type { Summarizers } from "./summarizers.ts";

/** The extension's long-lived objects. */
export interface Parts {
  /** Never given session text. */
  log: LogOutputChannel;
  server: Server;
  sessions: Sessions;
  summarizers: Summarizers;
  inspector: Inspector;
}
