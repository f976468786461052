// The server's first thread, which only watches. Whatever reads a whole session goes to the worker, so the gauge never waits for it.

import pLimit from "p-limit";
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-jsonrpc/node";
import type { InitializeResult } from "vscode-languageserver";
import { explain } from "../core/explain-error.ts";
import { resolveConfig } from "../engine/config.ts";
import { diagnose, refreshConnected } from "../engine/connect.ts";
import { holdChats } from "../engine/editor-chat.ts";
import { canonical, placesSearched } from "../engine/status.ts";
import { saveUserSettings, saveWorkspaceSettings } from "../engine/stored-config.ts";
import { claimOffer, offerReviews } from "../engine/watch.ts";
import type { WindowSettings } from "../protocol/config.ts";
import { createHost, DIST, serve, type WatchRequest } from "./host.ts";
import { SessionMonitor } from "./session-monitor.ts";
import { WorkerProxy } from "./worker-proxy.ts";

/** What the worker offers in a summary's editor. Changes are sent incrementally, which is kind 2. */
const INITIALIZED: InitializeResult = {
  capabilities: {
    textDocumentSync: 2,
    codeActionProvider: { codeActionKinds: ["quickfix"] },
  },
};

export function serveWindow(): void {
  const connection = createMessageConnection(new IPCMessageReader(process), new IPCMessageWriter(process));
  const host = createHost(connection);
  const worker = new WorkerProxy(host, connection);
  const monitor = new SessionMonitor(host, worker);
  const logError = (error: unknown) => host.log(explain(error));
  const scope = () => ({ workspaces: host.config.workspaces, chatGlobs: host.config.settings.chatGlobs });
  // One change waits for another, or the older could be stored last.
  const inTurn = pLimit(1);
  let savedForUser: WindowSettings["user"] = {};

  async function applySettings({ user, workspace, ...window }: WindowSettings): Promise<void> {
    const workspaces = await Promise.all(window.workspaces.map(canonical));
    const settings = resolveConfig(user, workspace);
    host.config = { workspaces, settings };
    worker.tell("configure", host.config);
    await offerReviews(workspaces, settings["review.enabled"] ? settings["review.seconds"] : 0).catch(logError);
    // Only what the person has set or has just changed, so that defaults never undo a choice made in a terminal.
    await saveUserSettings(user, savedForUser);
    savedForUser = user;
    for (const folder of workspaces) await saveWorkspaceSettings(folder, workspace);
  }

  serve<WatchRequest>(connection, {
    async configure(settings) {
      await inTurn(applySettings, settings).catch(logError);
      await monitor.start();
      host.log(`Watching ${monitor.sessions.size} sessions.`);
      refreshConnected(DIST).catch(logError);
    },
    holdChats: ({ folder }) => holdChats(folder),
    rescan: ({ folders }) => monitor.rescan(folders),
    placesSearched: () => placesSearched(scope()),
    diagnose: () => diagnose(scope()),
    async claimOffer({ file }) {
      const watched = monitor.sessions.get(file);
      return !!watched && claimOffer(watched.status);
    },
  });
  const exit = () => void offerReviews([], 0).finally(() => process.exit());
  connection.onRequest("initialize", () => INITIALIZED);
  connection.onRequest("shutdown", () => null);
  connection.onNotification("exit", exit);
  process.once("disconnect", exit).once("SIGTERM", exit);
  connection.listen();
}
