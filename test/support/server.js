import { fileURLToPath } from "node:url";
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-jsonrpc/node";
import { method } from "../../src/protocol/server.ts";

const SERVER = fileURLToPath(new URL("../../dist/server.js", import.meta.url));

/** The built server on the scratch's workspace, driven as the extension drives it. `listeners` is by notification. */
export async function startServer(scratch, { reviewSeconds = 0, listeners = {} } = {}) {
  const child = scratch.spawn(process.execPath, [SERVER], { stdio: ["ignore", "ignore", "inherit", "ipc"] });
  const connection = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
  for (const [name, listener] of Object.entries(listeners)) connection.onNotification(method(name), listener);
  connection.listen();
  const request = (name, params) => connection.sendRequest(method(name), params);
  const configure = (seconds) =>
    request("configure", {
      workspaces: [scratch.workspace],
      user: {},
      workspace: seconds ? { "review.enabled": true, "review.seconds": seconds } : {},
    });
  await configure(reviewSeconds);
  return { child, request, configure, act: (file, action) => request("act", { target: { file }, action }) };
}
