// Keeps the server configured, and gives typed access to it.
import { isDeepStrictEqual } from "node:util";
import { Disposable, EventEmitter, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { CancellationToken, type LanguageClient, State } from "vscode-languageclient/node";
import type { WindowSettings } from "../../protocol/config.ts";
import { COMPACT_CHAT } from "../../protocol/copilot.ts";
import { ASK_MODEL, type ModelAnswer, method, type Notifications, type Requests } from "../../protocol/server.ts";
import { agentFolders } from "../agent-folders.ts";
import { compactChat } from "../copilot/live-compact.ts";
import { askModel } from "../models/answer-request.ts";
import { readWindowSettings, setting } from "../settings.ts";
import { showError } from "../views/messages.ts";
import { createLanguageClient } from "./language-client.ts";

export class Server {
  /** Resolves once the workspace's sessions have been found. */
  scanned: Promise<unknown>;
  private readonly restarted = new EventEmitter<void>();
  /** The new process knows nothing of what was open. */
  readonly onRestart = this.restarted.event;
  readonly module: string;
  private readonly client: LanguageClient;
  private readonly listeners: Disposable;
  private logWatchers?: Disposable;
  private sentSettings?: WindowSettings;
  private folders = agentFolders();
  private restarts = 0;

  constructor(context: ExtensionContext, log: LogOutputChannel) {
    this.module = context.asAbsolutePath("dist/server.js");
    this.client = createLanguageClient(this.module, log);
    this.client.onRequest<ModelAnswer, never>(ASK_MODEL, askModel);
    this.client.onRequest(COMPACT_CHAT, compactChat);
    this.on("log", ({ message }) => log.info(message));
    // The client itself tells the person of a start that fails.
    this.client.start().catch(() => {});
    this.scanned = this.configure();
    this.listeners = Disposable.from(
      workspace.onDidChangeConfiguration(() => this.reconfigure()),
      workspace.onDidChangeWorkspaceFolders(() => this.reconfigure()),
      workspace.onDidGrantWorkspaceTrust(() => this.reconfigure()),
      window.onDidChangeWindowState(({ focused }) => focused && this.rescan(false)),
      this.client.onDidChangeState(({ newState }) => {
        if (newState !== State.Starting) return;
        this.restarts++;
        this.scanned = this.configure();
        this.restarted.fire();
      }),
    );
  }

  /** Waits for a server that is starting. */
  request<Name extends keyof Requests>(
    name: Name,
    params: Parameters<Requests[Name]>[0],
    token = CancellationToken.None,
  ): Promise<ReturnType<Requests[Name]>> {
    return this.client.sendRequest(method(name), params, token);
  }

  /** A notification has one listener. */
  on<Name extends keyof Notifications>(name: Name, listener: (params: Notifications[Name]) => void): Disposable {
    return this.client.onNotification(method(name), listener);
  }

  restart(): Promise<void> {
    return this.client.restart();
  }

  dispose(): void {
    this.listeners.dispose();
    this.logWatchers?.dispose();
    this.client.dispose().catch(() => {});
  }

  private reconfigure(): void {
    const folders = agentFolders();
    if (!isDeepStrictEqual(folders, this.folders)) {
      // They are in the process's environment, so others need a new process.
      this.folders = folders;
      this.client
        .start()
        .then(() => this.restart())
        .catch(showError);
    } else if (!isDeepStrictEqual(readWindowSettings(), this.sentSettings)) this.scanned = this.configure();
  }

  private configure(): Promise<unknown> {
    this.sentSettings = readWindowSettings();
    // The server watches only folders that hold a chat log. VS Code, which watches them all anyway, reports new ones.
    const watchers = setting("chatGlobs").map((glob) => workspace.createFileSystemWatcher(glob, false, true, true));
    for (const watcher of watchers) watcher.onDidCreate(() => this.rescan(true));
    this.logWatchers?.dispose();
    this.logWatchers = Disposable.from(...watchers);
    const { restarts } = this;
    // A process that has ended meanwhile gives no answer, and the new one is configured in its turn.
    return this.request("configure", this.sentSettings).catch(
      (error) => restarts === this.restarts && this.client.isRunning() && showError(error),
    );
  }

  private rescan(folders: boolean): void {
    this.request("rescan", { folders }).catch(() => {});
  }
}
