// Asks a model on the server's behalf. The server has masked the request.
import type { CancellationToken } from "vscode";
import { messageOf } from "../../core/errors.ts";
import { ModelError, overflowIn } from "../../core/summarize/model.ts";
import type { ModelAnswer, ModelQuestion } from "../../protocol/server.ts";
import { openAiModel } from "../../summarizers/openai.ts";
import { fetchThroughEditor } from "./editor-fetch.ts";
import { askEditorModel } from "./editor-models.ts";

export async function askModel({ summarizer, request }: ModelQuestion, token: CancellationToken): Promise<ModelAnswer> {
  const stop = new AbortController();
  token.onCancellationRequested(() => stop.abort());
  try {
    return await (summarizer.kind === "vscode"
      ? askEditorModel(summarizer.id, request, token)
      : openAiModel(summarizer, fetchThroughEditor).ask(request, stop.signal));
  } catch (error) {
    const said = messageOf(error);
    const { kind, message, window, retry } =
      error instanceof ModelError ? error : (overflowIn(said) ?? new ModelError("unavailable", said));
    return { kind, message, window, retry };
  }
}
