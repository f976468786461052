// The server's second thread: proposals, audits, commits and the summary's language features.
import { parentPort } from "node:worker_threads";
import { createConnection, PortMessageReader, PortMessageWriter } from "vscode-languageserver/node";
import { asResponse, createHost, serve } from "./host.ts";
import { OpenHistory } from "./open-history.ts";
import { OpenReviews } from "./open-reviews.ts";
import { createHandlers } from "./requests.ts";
import { serveEditing } from "./summary-editor.ts";
import { TASK } from "./worker-proxy.ts";
import { createWorkerTasks, type WorkerTasks } from "./worker-tasks.ts";

if (!parentPort) throw new Error("This file is started by the server, as a worker thread.");

const connection = createConnection(new PortMessageReader(parentPort), new PortMessageWriter(parentPort));
const host = createHost(connection);
const reviews = new OpenReviews(host);
const history = new OpenHistory(host);
const tasks: Record<keyof WorkerTasks, (...args: never[]) => unknown> = createWorkerTasks(host, reviews, history);

connection.onRequest(TASK, async ({ name, args }: { name: keyof WorkerTasks; args: never[] }) => {
  try {
    await tasks[name](...args);
    return null;
  } catch (error) {
    return asResponse(error);
  }
});
serve(connection, createHandlers(host, reviews, history));
serveEditing(connection, reviews);
