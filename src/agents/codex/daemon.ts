// A client of the daemon that Codex's terminal UI runs on. It speaks JSON-RPC over WebSocket, on a Unix socket.
import { once } from "node:events";
import { realpath } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { type Json, object, text, tryParse } from "../../core/json.ts";

/** Rejects with the daemon's own message if that answers with an error. */
export type Call = (method: string, params: Json) => Promise<Json>;

const TIME_LIMIT_MS = 15_000;

/** Rejects if no daemon runs for this Codex home. */
export async function withDaemon<Result>(home: string, use: (call: Call) => Promise<Result>): Promise<Result> {
  // The link's own path can be too long for a socket.
  const path = await realpath(join(home, "app-server-control", "app-server-control.sock"));
  const options = { createConnection: () => connect(path), perMessageDeflate: false, handshakeTimeout: TIME_LIMIT_MS };
  const { default: WebSocket } = await import("ws");
  const socket = new WebSocket("ws://localhost/", options);
  const answers = new EventTarget();
  const closed = new AbortController();
  socket.on("error", (error) => closed.abort(error)).on("close", () => closed.abort());
  socket.on("message", (data) => {
    const detail = object(tryParse(String(data)));
    if (!detail.method) answers.dispatchEvent(new CustomEvent(String(detail.id), { detail }));
  });

  let calls = 0;
  const call: Call = async (method, params) => {
    const id = ++calls;
    socket.send(JSON.stringify({ id, method, params }));
    const signal = AbortSignal.any([closed.signal, AbortSignal.timeout(TIME_LIMIT_MS)]);
    const [{ detail }] = await once(answers, String(id), { signal });
    if (detail.error) throw new Error(text(object(detail.error).message));
    return object(detail.result);
  };
  try {
    await once(socket, "open");
    await call("initialize", {
      clientInfo: { name: "foldcheck", version: "1" },
      capabilities: { experimentalApi: true },
    });
    socket.send(JSON.stringify({ method: "initialized" }));
    return await use(call);
  } finally {
    socket.terminate();
  }
}
