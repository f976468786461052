// VS Code adds its proxy and certificates to Node's `http`, `https` and `fetch`, in the extension host only.
// Its `fetch` gives up after five minutes of silence, which is too soon for a slow local model.
import http, { type IncomingMessage } from "node:http";
import https from "node:https";

/** Follows no redirect, which would take the history to a place that the person did not choose. */
export const fetchThroughEditor: typeof fetch = async (input, init = {}) => {
  const url = new URL(input instanceof Request ? input.url : input);
  const headers = Object.fromEntries(new Headers(init.headers));
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const { request } = url.protocol === "https:" ? https : http;
    request(url, { method: init.method, headers, signal: init.signal ?? undefined }, resolve)
      .on("error", reject)
      .end(init.body);
  });
  let isCancelled = false;
  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      // A broken connection ends the body, since an error would discard the pieces that have not been read.
      response.on("data", (bytes) => isCancelled || stream.enqueue(bytes));
      response.on("close", () => isCancelled || stream.close());
    },
    cancel() {
      isCancelled = true;
      response.destroy();
    },
  });
  const received = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(body, { status: response.statusCode, headers: received });
};
