import type { LogOutputChannel, Memento } from "vscode";
import type { Server } from "./client/server.ts";
import type { Compactions } from "./compactions.ts";
import type { Summarizers } from "./models/summarizers.ts";
import type { Sessions } from "./sessions.ts";
import type { HistoryPanel } from "./views/history.ts";
import type { Inspector } from "./views/inspector.ts";

/** The extension's long-lived objects. */
export interface Services {
  /** Never given session text. */
  log: LogOutputChannel;
  server: Server;
  sessions: Sessions;
  summarizers: Summarizers;
  compactions: Compactions;
  inspector: Inspector;
  history: HistoryPanel;
  /** What is remembered across windows and restarts. */
  memory: Memento;
}
