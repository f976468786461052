// The language server. It hosts the engine, so that no session is ever read on the extension host.
import {
  CancellationTokenSource,
  createConnection,
  ErrorCodes,
  ResponseError,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { type Model, ModelError, overflowIn } from "../core/ladder/model.ts";
import { explain } from "../engine/failure.ts";
import { DEFAULT_SETTINGS } from "../engine/settings.ts";
import { ASK_MODEL, type ModelAnswer, method, type Requests } from "../protocol/server.ts";
import { modelFor } from "../summarizers/index.ts";
import { Desk } from "./desk.ts";
import { sendDiagnostics, serveEditing, showText } from "./editing.ts";
import type { Host } from "./host.ts";
import { Overview } from "./overview.ts";
import { handlersFor } from "./requests.ts";

const connection = createConnection();

/** One of VS Code's own models, reached through the extension. */
function editorModel(id: string, window: number): Model {
  return {
    window,
    async ask(request, signal) {
      const cancellation = new CancellationTokenSource();
      signal.addEventListener("abort", () => cancellation.cancel());
      const answer = await connection.sendRequest<ModelAnswer>(ASK_MODEL, { id, ...request }, cancellation.token);
      if ("error" in answer) throw overflowIn(answer.error) ?? new ModelError("unavailable", answer.error);
      return answer;
    },
  };
}

const host: Host = {
  config: { workspaces: [], settings: DEFAULT_SETTINGS, reviewSeconds: 0 },
  notify: (name, params) => void connection.sendNotification(method(name), params),
  log: (message) => connection.console.info(message),
  async modelFor(summarizer) {
    if (summarizer.kind !== "vscode") return modelFor(summarizer);
    return (await import("../summarizers/masking.ts")).masked(editorModel(summarizer.id, summarizer.window));
  },
  showText: (file, text) => showText(connection, file, text),
};
const desk = new Desk(host, (review) => sendDiagnostics(connection, review));

for (const [name, handle] of Object.entries(handlersFor(host, desk, new Overview(host, desk)))) {
  connection.onRequest(method(name as keyof Requests), (params) =>
    handle(params as never).catch((error) => new ResponseError(ErrorCodes.UnknownErrorCode, explain(error))),
  );
}
serveEditing(connection, desk);
connection.onInitialize(() => ({
  capabilities: {
    textDocumentSync: TextDocumentSyncKind.Incremental,
    codeActionProvider: { codeActionKinds: ["quickfix"] },
    hoverProvider: true,
    definitionProvider: true,
  },
}));
process.on("unhandledRejection", (error) => host.log(explain(error)));
connection.listen();
