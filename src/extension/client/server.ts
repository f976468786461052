// Keeps the server configured, and gives typed access to it.
import { createRequire } from "node:module";
import { Disposable, type Event, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { COMPACT_CHAT } from "../../protocol/copilot.ts";
import { ASK_MODEL, type ModelAnswer, method, type Notifications, type Requests } from "../../protocol/server.ts";
import { SUMMARY_SCHEME } from "../../protocol/uris.ts";
import { compactChat } from "../copilot/live-compact.ts";
import { askEditorModel } from "../models/editor-models.ts";
import { relayPosts } from "../models/relay-posts.ts";
import { readWindowSettings, setting } from "../settings.ts";
import { showError } from "../views/messages.ts";
import { ServerProcess } from "./server-process.ts";

export class Server {
  /** Resolves once the workspace's sessions have been found. */
  scanned: Promise<unknown>;
  readonly onRestart: Event<void>;
  readonly process: ServerProcess;
  private readonly module: string;
  private readonly log: LogOutputChannel;
  private readonly handlers = new Map<string, (params: never) => void>();
  private readonly listeners: Disposable;
  private logWatchers?: Disposable;
  private languageClient?: Promise<void>;
  private sentConfig = "";

  constructor(context: ExtensionContext, log: LogOutputChannel) {
    this.log = log;
    this.module = context.asAbsolutePath("dist/server.js");
    this.process = new ServerProcess(this.module, log);
    this.onRestart = this.process.onRestart;
    this.on("log", ({ message }) => log.info(message));
    this.scanned = this.connect();
    this.listeners = Disposable.from(
      workspace.onDidChangeConfiguration(() => this.reconfigure()),
      workspace.onDidChangeWorkspaceFolders(() => this.reconfigure()),
      workspace.onDidGrantWorkspaceTrust(() => this.reconfigure()),
      workspace.onDidOpenTextDocument(({ uri }) => uri.scheme === SUMMARY_SCHEME && this.serveEditors()),
      window.onDidChangeWindowState(({ focused }) => focused && this.rescan(false)),
      this.onRestart(() => {
        this.scanned = this.connect();
      }),
      this.process,
    );
  }

  async request<Name extends keyof Requests>(
    name: Name,
    params: Parameters<Requests[Name]>[0],
  ): Promise<ReturnType<Requests[Name]>> {
    return this.process.connection.sendRequest(method(name), params);
  }

  /** A notification has one listener. */
  on<Name extends keyof Notifications>(name: Name, listener: (params: Notifications[Name]) => void): Disposable {
    this.handlers.set(method(name), listener);
    return new Disposable(() => this.handlers.delete(method(name)));
  }

  /** Resolves once the server hears of every change to a summary's document. */
  serveEditors(): Promise<void> {
    const client: typeof import("./language-client.ts") = createRequire(this.module)("./language-client.cjs");
    this.languageClient ??= client.startLanguageClient(this.process.connection, this.log).catch(showError);
    return this.languageClient;
  }

  dispose(): void {
    this.listeners.dispose();
    this.logWatchers?.dispose();
  }

  private connect(): Promise<unknown> {
    const { connection } = this.process;
    connection.onRequest<ModelAnswer, never>(ASK_MODEL, askEditorModel);
    relayPosts(connection);
    connection.onRequest(COMPACT_CHAT, compactChat);
    connection.onNotification((name, params) => this.handlers.get(name)?.(params as never));
    const scanned = this.configure();
    this.languageClient = undefined;
    if (workspace.textDocuments.some(({ uri }) => uri.scheme === SUMMARY_SCHEME)) void this.serveEditors();
    return scanned;
  }

  private reconfigure(): void {
    if (this.process.followFolders()) return;
    if (JSON.stringify(readWindowSettings()) !== this.sentConfig) this.scanned = this.configure();
  }

  private configure(): Promise<unknown> {
    const config = readWindowSettings();
    this.sentConfig = JSON.stringify(config);
    // The server watches only folders that hold a chat log. VS Code, which watches them all anyway, reports new ones.
    const watchers = setting("chatGlobs").map((glob) => workspace.createFileSystemWatcher(glob, false, true, true));
    for (const watcher of watchers) watcher.onDidCreate(() => this.rescan(true));
    this.logWatchers?.dispose();
    this.logWatchers = Disposable.from(...watchers);
    const { connection } = this.process;
    // A process that has been replaced meanwhile gives no answer, and the new one is configured in its turn.
    return this.request("configure", config).catch(
      (error) => connection === this.process.connection && showError(error),
    );
  }

  private rescan(folders: boolean): void {
    this.request("rescan", { folders }).catch(() => {});
  }
}
