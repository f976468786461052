import { type ExtensionContext, window } from "vscode";
import { registerCommands } from "./commands.ts";
import { registerDocuments } from "./documents.ts";
import { watchForDueFolds } from "./due.ts";
import { showGauge } from "./gauge.ts";
import { Inspector } from "./inspector.ts";
import { relayNotices } from "./notices.ts";
import { Server } from "./server.ts";
import { Sessions } from "./sessions.ts";
import { Summarizers } from "./summarizers.ts";
import { showSessionsView } from "./tree.ts";

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Foldcheck", { log: true });
  const server = new Server(context, log);
  const sessions = new Sessions(context, server);
  const summarizers = new Summarizers(context);
  const inspector = new Inspector(context, server, summarizers);
  const parts = { log, server, sessions, summarizers, inspector };
  context.subscriptions.push(
    showGauge(sessions),
    showSessionsView(server, sessions),
    registerDocuments(server),
    registerCommands(parts),
    watchForDueFolds(parts),
    relayNotices(parts),
    server,
    log,
  );
}
