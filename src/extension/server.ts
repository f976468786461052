// Starts the language server, keeps it configured, and gives typed access to it.
import { Disposable, EventEmitter, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { LanguageClient, RevealOutputChannelOn, State, TransportKind } from "vscode-languageclient/node";
import { ASK_MODEL, type ModelAnswer, method, type Notifications, type Requests } from "../protocol/server.ts";
import { SUMMARY_SCHEME } from "../protocol/uris.ts";
import { serverConfig } from "./config.ts";
import { askEditorModel } from "./editor-models.ts";
import { showError } from "./text.ts";

export class Server {
  /** Resolves once the workspace's sessions have been found. */
  scanned: Promise<unknown>;
  private readonly restarted = new EventEmitter<void>();
  /** After a crash. The new process knows nothing of what was open. */
  readonly onRestart = this.restarted.event;
  private readonly client: LanguageClient;
  private readonly listeners: Disposable;
  private logWatchers?: Disposable;
  private sentConfig = "";

  constructor(context: ExtensionContext, log: LogOutputChannel) {
    this.client = new LanguageClient(
      "foldcheck",
      "Foldcheck",
      { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.ipc },
      {
        documentSelector: [{ scheme: SUMMARY_SCHEME }],
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    this.client.onRequest<ModelAnswer, never>(ASK_MODEL, askEditorModel);
    this.scanned = this.configure();
    let starts = 0;
    this.listeners = Disposable.from(
      workspace.onDidChangeConfiguration(() => this.reconfigure()),
      workspace.onDidChangeWorkspaceFolders(() => this.reconfigure()),
      window.onDidChangeWindowState(({ focused }) => focused && this.rescan(false)),
      this.client.onDidChangeState(({ newState }) => {
        if (newState !== State.Running || starts++ === 0) return;
        this.scanned = this.configure();
        this.restarted.fire();
      }),
    );
  }

  request<Name extends keyof Requests>(
    name: Name,
    params: Parameters<Requests[Name]>[0],
  ): Promise<ReturnType<Requests[Name]>> {
    return this.client.sendRequest(method(name), params);
  }

  /** A notification has one listener. */
  on<Name extends keyof Notifications>(name: Name, listener: (params: Notifications[Name]) => void): Disposable {
    return this.client.onNotification(method(name), listener);
  }

  dispose(): void {
    this.listeners.dispose();
    this.logWatchers?.dispose();
    this.client.dispose().catch(() => {});
  }

  private reconfigure(): void {
    if (JSON.stringify(serverConfig()) !== this.sentConfig) this.scanned = this.configure();
  }

  private configure(): Promise<unknown> {
    const config = serverConfig();
    this.sentConfig = JSON.stringify(config);
    // The server watches only folders that hold a chat log. VS Code, which watches them all anyway, reports new ones.
    const watchers = config.settings.chatGlobs.map((glob) =>
      workspace.createFileSystemWatcher(glob, false, true, true),
    );
    for (const watcher of watchers) watcher.onDidCreate(() => this.rescan(true));
    this.logWatchers?.dispose();
    this.logWatchers = Disposable.from(...watchers);
    return this.request("configure", config).catch(showError);
  }

  private rescan(folders: boolean): void {
    this.request("rescan", { folders }).catch(() => {});
  }
}
