// Runs the server, and starts it again if it crashes.
import { type ChildProcess, fork, spawn } from "node:child_process";
import { isDeepStrictEqual } from "node:util";
import { EventEmitter, type LogOutputChannel } from "vscode";
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-jsonrpc/node";
import { APPLY_ON_CLOSE } from "../../protocol/server.ts";
import { agentFolders } from "../agent-folders.ts";
import { notify } from "../views/messages.ts";

const MOST_CRASHES = 5;
const CRASH_WINDOW_MS = 180_000;

export class ServerProcess {
  private readonly restarted = new EventEmitter<void>();
  /** The new process has a new `connection`, and knows nothing of what was open. */
  readonly onRestart = this.restarted.event;
  private readonly module: string;
  private readonly log: LogOutputChannel;
  private child?: ChildProcess;
  private crashes: number[] = [];
  private folders = agentFolders();
  connection;

  constructor(module: string, log: LogOutputChannel) {
    this.module = module;
    this.log = log;
    this.connection = this.start();
  }

  dispose(): void {
    this.child?.removeAllListeners("exit").kill();
    this.connection.dispose();
  }

  /** The agents' folders are in the process's environment, so others need a new process. True if one was started. */
  followFolders(): boolean {
    const folders = agentFolders();
    if (isDeepStrictEqual(folders, this.folders)) return false;
    this.folders = folders;
    this.dispose();
    this.restart();
    return true;
  }

  /**
   * An agent's panel lets go of a session only as its window closes or reloads, and the next window reopens it at
   * once. So the sessions' queued jobs are left to a process that outlives this window.
   */
  applyOnClose(files: string[]): void {
    const options = { env: this.env, detached: true, stdio: "ignore", windowsHide: true } as const;
    spawn(process.execPath, [this.module, APPLY_ON_CLOSE, ...files], options).unref();
  }

  private get env(): NodeJS.ProcessEnv {
    return { ...process.env, ...this.folders, ELECTRON_RUN_AS_NODE: "1" };
  }

  private start() {
    const child = fork(this.module, { env: this.env, execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] });
    child.stderr?.on("data", (text) => this.log.error(String(text)));
    child.on("error", (error) => this.log.error(error));
    child.once("exit", (code, signal) => this.recover(signal ?? code));
    this.child = child;
    const connection = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
    connection.listen();
    return connection;
  }

  private recover(cause: string | number | null): void {
    this.log.error(`The server ended (${cause}).`);
    this.connection.dispose();
    this.crashes = [...this.crashes.filter((time) => time > Date.now() - CRASH_WINDOW_MS), Date.now()];
    if (this.crashes.length < MOST_CRASHES) this.restart();
    else {
      notify("warning", "Foldcheck keeps crashing, and has stopped watching your sessions.", {
        Restart: () => this.restart(),
        "Show log": () => this.log.show(),
      });
    }
  }

  private restart(): void {
    this.connection = this.start();
    this.restarted.fire();
  }
}
