import { randomUUID } from "node:crypto";
import { EventEmitter, on } from "node:events";
import { CancellationTokenSource, type MessageConnection } from "vscode-jsonrpc/node";
import type { Post, PostHead } from "../core/summarize/post.ts";
import { POST, type ResponsePart, responseTo } from "../protocol/post.ts";

/** Has the extension make the request, so that VS Code's proxy and certificates apply. */
export const postThrough =
  (connection: Pick<MessageConnection, "onRequest" | "sendRequest">): Post =>
  async (request, signal) => {
    const id = randomUUID();
    const events = new EventEmitter().on("error", () => {});
    // This keeps the parts that arrive before they are read, and gives them out before any error.
    const parts = on(events, "part", { signal, close: ["end"] });
    const listener = connection.onRequest(responseTo(id), (part: ResponsePart) => void events.emit("part", part));
    const cancellation = new CancellationTokenSource();
    signal.addEventListener("abort", () => cancellation.cancel());
    connection
      .sendRequest<string | null>(POST, { id, ...request }, cancellation.token)
      .then((problem) => (problem === null ? events.emit("end") : Promise.reject(new Error(problem))))
      .catch((error: unknown) => events.emit("error", error))
      .finally(() => listener.dispose());

    const [head]: [PostHead] = (await parts.next()).value;
    async function* body() {
      for await (const [{ text }] of parts) yield text;
    }
    return { ...head, body: body() };
  };
