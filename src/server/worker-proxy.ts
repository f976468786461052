// Starts the worker when it is first needed, and passes messages between it and the extension.
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import {
  createMessageConnection,
  type MessageConnection,
  PortMessageReader,
  PortMessageWriter,
} from "vscode-jsonrpc/node";
import { DIST, type Host } from "./host.ts";
import type { WorkerTasks } from "./worker-tasks.ts";

export const TASK = "foldcheck/chore";

export class WorkerProxy {
  private started?: MessageConnection;
  private readonly host: Host;

  /** Takes every request that has no handler on `connection`. */
  constructor(host: Host, connection: MessageConnection) {
    this.host = host;
    connection.onRequest((method, params, token) => this.worker.sendRequest(method, params, token));
    connection.onNotification((method, params) => {
      if (method.startsWith("textDocument/")) void this.worker.sendNotification(method, params);
    });
  }

  run<Name extends keyof WorkerTasks>(name: Name, ...args: Parameters<WorkerTasks[Name]>): Promise<unknown> {
    return this.worker.sendRequest(TASK, { name, args });
  }

  /** For what concerns only open reviews, of which a worker that has not started has none. */
  tell<Name extends keyof WorkerTasks>(name: Name, ...args: Parameters<WorkerTasks[Name]>): void {
    if (this.started) void this.run(name, ...args);
  }

  /** An error that ends the worker ends the process too, which the extension then restarts. */
  private get worker(): MessageConnection {
    if (this.started) return this.started;
    const { connection, config } = this.host;
    const thread = new Worker(join(DIST, "worker.js"));
    this.started = createMessageConnection(new PortMessageReader(thread), new PortMessageWriter(thread));
    this.started.onRequest((method, params, token) => connection.sendRequest(method, params, token));
    this.started.onNotification((method, params) => connection.sendNotification(method, params));
    this.started.listen();
    this.tell("configure", config);
    return this.started;
  }
}
