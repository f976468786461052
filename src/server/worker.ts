// The server's second thread: proposals, audits, commits and the summary's language features.
import { parentPort } from "node:worker_threads";
import { createConnection, PortMessageReader, PortMessageWriter } from "vscode-languageserver/node";
import { type Chores, choresFor } from "./chores.ts";
import { Desk } from "./desk.ts";
import { sendDiagnostics, serveEditing } from "./editing.ts";
import { asResponse, hostOn, serve } from "./host.ts";
import { CHORE } from "./relay.ts";
import { handlersFor } from "./requests.ts";

if (!parentPort) throw new Error("This file is started by the server, as a worker thread.");

const connection = createConnection(new PortMessageReader(parentPort), new PortMessageWriter(parentPort));
const host = hostOn(connection);
const desk = new Desk(host, (review) => sendDiagnostics(connection, review));
const chores: Record<keyof Chores, (...args: never[]) => unknown> = choresFor(host, desk);

connection.onRequest(CHORE, async ({ name, args }: { name: keyof Chores; args: never[] }) => {
  try {
    await chores[name](...args);
    return null;
  } catch (error) {
    return asResponse(error);
  }
});
serve(connection, handlersFor(host, desk));
serveEditing(connection, desk);
connection.listen();
