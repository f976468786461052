// The language server, so that no session is ever read on the extension host.
// This thread only watches. Whatever reads a whole session goes to the worker, so the gauge never waits for it.
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-jsonrpc/node";
import { claimOffer } from "../engine/attention.ts";
import { refreshConnected } from "../engine/connecting.ts";
import { explain } from "../engine/failure.ts";
import { placesSearched } from "../engine/finding.ts";
import { canonical } from "../files/paths.ts";
import { DIST, hostOn, serve, type WatchRequest } from "./host.ts";
import { Overview } from "./overview.ts";
import { Relay } from "./relay.ts";

const connection = createMessageConnection(new IPCMessageReader(process), new IPCMessageWriter(process));
const host = hostOn(connection);
const relay = new Relay(host);
const overview = new Overview(host, relay);

serve<WatchRequest>(connection, {
  async configure(config) {
    host.config = { ...config, workspaces: await Promise.all(config.workspaces.map(canonical)) };
    relay.tell("configure", host.config);
    await overview.start();
    host.log(`Watching ${overview.sessions.size} sessions.`);
    refreshConnected(DIST).catch((error) => host.log(explain(error)));
  },
  rescan: ({ folders }) => overview.rescan(folders),
  placesSearched: () =>
    placesSearched({ workspaces: host.config.workspaces, chatGlobs: host.config.settings.chatGlobs }),
  async claimOffer({ file }) {
    const watched = overview.sessions.get(file);
    return !!watched && claimOffer(watched.status);
  },
});
connection.listen();
process.once("disconnect", () => process.exit());
