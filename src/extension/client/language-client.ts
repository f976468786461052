// Starts the language server, which the client also restarts after a crash.
import type { LogOutputChannel } from "vscode";
import { LanguageClient, RevealOutputChannelOn, TransportKind } from "vscode-languageclient/node";
import { SUMMARY_SCHEME } from "../../protocol/uris.ts";
import { agentFolders } from "../agent-folders.ts";

export function createLanguageClient(module: string, log: LogOutputChannel): LanguageClient {
  const options = {
    // The default is the workspace, which could then supply programs on Windows.
    cwd: process.cwd(),
    // Read at each start, since the settings may have moved an agent's folder.
    get env() {
      return agentFolders();
    },
  };
  return new LanguageClient(
    "foldcheck",
    "Foldcheck",
    { module, transport: TransportKind.ipc, options },
    {
      documentSelector: [{ scheme: SUMMARY_SCHEME }],
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
}
