import { CancellationTokenSource } from "vscode-jsonrpc/node";
import { type Model, ModelError } from "../core/summarize/model.ts";
import { modelFor, withMasking } from "../engine/compact.ts";
import { ASK_MODEL, type ModelAnswer, type Summarizer } from "../protocol/server.ts";
import type { Host } from "./host.ts";

/** The extension does the asking, since VS Code's models, proxy and certificates are in its process only. */
export async function modelOf({ connection }: Host, summarizer: Summarizer): Promise<Model> {
  if (summarizer.kind === "claude") return modelFor(summarizer);
  const { window } = summarizer.kind === "vscode" ? summarizer : await modelFor(summarizer);
  return withMasking({
    window,
    async ask(request, signal) {
      signal.throwIfAborted();
      const cancellation = new CancellationTokenSource();
      signal.addEventListener("abort", () => cancellation.cancel());
      const answer = await connection.sendRequest<ModelAnswer>(ASK_MODEL, { summarizer, request }, cancellation.token);
      signal.throwIfAborted();
      if ("text" in answer) return answer;
      throw new ModelError(answer.kind, answer.message, answer.window, answer.retry);
    },
  });
}
