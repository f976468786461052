import { CancellationTokenSource } from "vscode-jsonrpc/node";
import { type Model, ModelError, overflowIn } from "../core/summarize/model.ts";
import { modelFor, withMasking } from "../engine/compact.ts";
import { ASK_MODEL, type ModelAnswer, type Summarizer } from "../protocol/server.ts";
import type { Host } from "./host.ts";
import { postThrough } from "./relayed-post.ts";

/** VS Code's own models, and its proxy and certificates, are reached through the extension. */
export async function modelOf({ connection }: Host, summarizer: Summarizer): Promise<Model> {
  if (summarizer.kind !== "vscode") return modelFor(summarizer, postThrough(connection as never));
  const { id, window } = summarizer;
  return withMasking({
    window,
    async ask(request, signal) {
      const cancellation = new CancellationTokenSource();
      signal.addEventListener("abort", () => cancellation.cancel());
      const answer = await connection.sendRequest<ModelAnswer>(ASK_MODEL, { id, ...request }, cancellation.token);
      signal.throwIfAborted();
      if ("error" in answer) throw overflowIn(answer.error) ?? new ModelError("unavailable", answer.error);
      return answer;
    },
  });
}
