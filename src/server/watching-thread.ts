// The server's first thread, which only watches. Whatever reads a whole session goes to the worker, so the gauge never waits for it.

import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-jsonrpc/node";
import { explain } from "../core/explain-error.ts";
import { refreshConnected } from "../engine/connect.ts";
import { holdChats } from "../engine/editor-chat.ts";
import { canonical, placesSearched } from "../engine/status.ts";
import { claimOffer, offerReviews, saveCompanionPreferences } from "../engine/watch.ts";
import type { Config } from "../protocol/server.ts";
import { DIST, hostOn, serve, type WatchRequest } from "./host.ts";
import { SessionMonitor } from "./session-monitor.ts";
import { WorkerProxy } from "./worker-proxy.ts";

export function serveWindow(): void {
  const connection = createMessageConnection(new IPCMessageReader(process), new IPCMessageWriter(process));
  const host = hostOn(connection);
  const worker = new WorkerProxy(host);
  const monitor = new SessionMonitor(host, worker);
  const logError = (error: unknown) => host.log(explain(error));
  let lastChange = Promise.resolve();

  async function takeConfig(config: Config): Promise<void> {
    host.config = { ...config, workspaces: await Promise.all(config.workspaces.map(canonical)) };
    worker.tell("configure", host.config);
    await offerReviews(host.config.workspaces, config.reviewSeconds).catch(logError);
    await saveCompanionPreferences(config.companionPreferences ?? {}).catch(logError);
  }

  serve<WatchRequest>(connection, {
    async configure(config) {
      // One change waits for another, or the older could be stored last.
      lastChange = lastChange.then(() => takeConfig(config)).catch(logError);
      await lastChange;
      await monitor.start();
      host.log(`Watching ${monitor.sessions.size} sessions.`);
      refreshConnected(DIST).catch(logError);
    },
    holdChats: ({ folder }) => holdChats(folder),
    rescan: ({ folders }) => monitor.rescan(folders),
    placesSearched: () =>
      placesSearched({ workspaces: host.config.workspaces, chatGlobs: host.config.settings.chatGlobs }),
    async claimOffer({ file }) {
      const watched = monitor.sessions.get(file);
      return !!watched && claimOffer(watched.status);
    },
  });
  connection.listen();
  for (const end of ["disconnect", "SIGTERM"])
    process.once(end, () => offerReviews([], 0).finally(() => process.exit()));
}
