import { type ExtensionContext, window, workspace } from "vscode";
import { Server } from "./client/server.ts";
import { offerToConnectAll } from "./commands/doctor.ts";
import { applyQueuedOnClose } from "./commands/queued.ts";
import { registerCommands } from "./commands/register.ts";
import { Compactions } from "./compactions.ts";
import { startCopilotCompanion } from "./copilot/index.ts";
import { Summarizers } from "./models/summarizers.ts";
import { Sessions } from "./sessions.ts";
import { registerDocuments } from "./views/documents.ts";
import { watchForDueFolds } from "./views/due-notice.ts";
import { showGauge } from "./views/gauge.ts";
import { HistoryPanel } from "./views/history.ts";
import { Inspector } from "./views/inspector.ts";
import { carryOut } from "./views/inspector-buttons.ts";
import { relayNotices } from "./views/notices.ts";
import { watchPlanLimits } from "./views/plan-limit.ts";
import { SessionsTree } from "./views/sessions-tree.ts";

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Foldcheck", { log: true });
  const server = new Server(context, log);
  const sessions = new Sessions(context, server);
  const summarizers = new Summarizers(context);
  const compactions = new Compactions(server);
  const history = new HistoryPanel(context, server);
  const inspector: Inspector = new Inspector(context, server, summarizers, (view, request) =>
    carryOut(services, view, request),
  );
  const services = { log, server, sessions, summarizers, compactions, inspector, history, memory: context.globalState };
  const tree = new SessionsTree(services);
  context.subscriptions.push(
    showGauge(sessions),
    tree,
    registerDocuments(server),
    registerCommands(services, tree),
    watchForDueFolds(services),
    watchPlanLimits(services),
    relayNotices(services),
    startCopilotCompanion(context, services),
    applyQueuedOnClose(services),
    server,
    log,
  );
  const offer = () => offerToConnectAll(services).catch((error) => log.error(error));
  context.subscriptions.push(workspace.onDidGrantWorkspaceTrust(offer));
  void offer();
}
