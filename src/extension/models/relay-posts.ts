// Makes the server's HTTP requests. VS Code adds its proxy and certificates to Node's `http`, `https` and `fetch`.
// Its `fetch` always gives up after five minutes of silence, which is too soon for a slow local model.
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { finished } from "node:stream/promises";
import type { MessageConnection } from "vscode-jsonrpc/node";
import { causeOf } from "../../core/summarize/post.ts";
import { POST, type RelayedPost, type ResponsePart, responseTo } from "../../protocol/post.ts";

export function relayPosts(connection: Pick<MessageConnection, "onRequest" | "sendRequest">): void {
  connection.onRequest<string | null, never>(POST, async ({ id, url, headers, body }: RelayedPost, token) => {
    const hangUp = new AbortController();
    let sent: Promise<unknown> = Promise.resolve();
    const send = (part: ResponsePart) => {
      sent = connection.sendRequest(responseTo(id), part).catch(() => hangUp.abort());
    };
    token.onCancellationRequested(() => hangUp.abort());
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        const { request } = url.startsWith("https:") ? https : http;
        request(url, { method: "POST", headers, signal: hangUp.signal }, resolve).on("error", reject).end(body);
      });
      send({ status: response.statusCode ?? 0, headers: response.headers });
      // Each piece is taken as it comes, because a broken connection discards whatever has not been read.
      await finished(response.setEncoding("utf8").on("data", (text: string) => send({ text })));
      return null;
    } catch (error) {
      hangUp.abort();
      return causeOf(error);
    } finally {
      await sent;
    }
  });
}
