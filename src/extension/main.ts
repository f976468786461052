import { type ExtensionContext, window } from "vscode";
import { Server } from "./client/server.ts";
import { registerCommands } from "./commands/register.ts";
import { Summarizers } from "./models/summarizers.ts";
import { Sessions } from "./sessions.ts";
import { registerDocuments } from "./views/documents.ts";
import { watchForDueFolds } from "./views/due-notice.ts";
import { showGauge } from "./views/gauge.ts";
import { Inspector } from "./views/inspector.ts";
import { relayNotices } from "./views/notices.ts";
import { showSessionsView } from "./views/sessions-tree.ts";

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Foldcheck", { log: true });
  const server = new Server(context, log);
  const sessions = new Sessions(context, server);
  const summarizers = new Summarizers(context);
  const inspector = new Inspector(context, server, summarizers);
  const services = { log, server, sessions, summarizers, inspector };
  context.subscriptions.push(
    showGauge(sessions),
    showSessionsView(server, sessions),
    registerDocuments(server),
    registerCommands(services),
    watchForDueFolds(services),
    relayNotices(services),
    server,
    log,
  );
}
