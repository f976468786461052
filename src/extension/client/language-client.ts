// A bundle of its own, since loading the language client costs more than all the rest of activation.
import type { LogOutputChannel } from "vscode";
import type { MessageConnection } from "vscode-jsonrpc/node";
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import { tunnelThrough } from "../../protocol/tunnel.ts";
import { SUMMARY_SCHEME } from "../../protocol/uris.ts";

/** The client stops when the connection is disposed of. */
export function startLanguageClient(connection: MessageConnection, log: LogOutputChannel): Promise<void> {
  const client = new LanguageClient("foldcheck", "Foldcheck", async () => tunnelThrough(connection), {
    documentSelector: [{ scheme: SUMMARY_SCHEME }],
    outputChannel: log,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    errorHandler: {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
    },
  });
  return client.start();
}
