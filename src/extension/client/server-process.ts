// Runs the server, and starts it again if it crashes.
import { type ChildProcess, fork } from "node:child_process";
import { EventEmitter, type LogOutputChannel } from "vscode";
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-jsonrpc/node";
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

  private start() {
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
    const child = fork(this.module, { env, execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] });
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
