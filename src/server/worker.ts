// The server's second thread: proposals, audits, commits and the summary's language features.
import { parentPort } from "node:worker_threads";
import { createMessageConnection, PortMessageReader, PortMessageWriter } from "vscode-jsonrpc/node";
import { createConnection } from "vscode-languageserver/node";
import { tunnelThrough } from "../protocol/tunnel.ts";
import { type Chores, choresFor } from "./chores.ts";
import { Desk } from "./desk.ts";
import { sendDiagnostics, serveEditing } from "./editing.ts";
import { asResponse, hostOn, serve } from "./host.ts";
import { CHORE } from "./relay.ts";
import { handlersFor } from "./requests.ts";

if (!parentPort) throw new Error("This file is started by the server, as a worker thread.");

const connection = createMessageConnection(new PortMessageReader(parentPort), new PortMessageWriter(parentPort));
const { reader, writer } = tunnelThrough(connection);
const editor = createConnection(reader, writer);
const host = { ...hostOn(connection), editor };
const desk = new Desk(host, (review) => sendDiagnostics(editor, review));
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
serveEditing(editor, desk);
connection.listen();
