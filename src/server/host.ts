// What both of the server's threads need of their surroundings.

import { dirname } from "node:path";
import { ErrorCodes, type MessageConnection, ResponseError } from "vscode-jsonrpc/node";
import { explain } from "../core/explain-error.ts";
import { type Config, DEFAULT_CONFIG } from "../engine/config.ts";
import { resolveAddress } from "../engine/status.ts";
import { method, type Notifications, type Requests } from "../protocol/server.ts";
import type { Target } from "../protocol/view.ts";

/** The folder of the built extension, in which each thread's entry file lies. */
export const DIST = dirname(process.argv[1] ?? "");

/** A busy agent appends many times a second, and each refresh of a view reads the whole session. */
export const REFRESH_DELAY_MS = 1000;

export interface Host {
  config: { workspaces: string[]; settings: Config };
  connection: MessageConnection;
  notify<Name extends keyof Notifications>(name: Name, params: Notifications[Name]): void;
  /** Never given session text. */
  log(message: string): void;
}

export function hostOn(connection: MessageConnection): Host {
  const log = (message: string) => void connection.sendNotification(method("log"), { message });
  process.on("unhandledRejection", (error) => log(explain(error)));
  return {
    config: { workspaces: [], settings: DEFAULT_CONFIG },
    connection,
    notify: (name, params) => void connection.sendNotification(method(name), params),
    log,
  };
}

/** The requests that the watching thread answers. The worker answers the rest. */
export type WatchRequest = "configure" | "rescan" | "placesSearched" | "claimOffer" | "holdChats";

export type Handlers<Names extends keyof Requests> = {
  [Name in Names]: (
    params: Parameters<Requests[Name]>[0],
  ) => Promise<ReturnType<Requests[Name]> extends null ? unknown : ReturnType<Requests[Name]>>;
};

export const asResponse = (error: unknown) => new ResponseError(ErrorCodes.UnknownErrorCode, explain(error));

export function serve<Names extends keyof Requests>(connection: MessageConnection, handlers: Handlers<Names>): void {
  for (const name of Object.keys(handlers) as Names[]) {
    connection.onRequest(method(name), (params) => withAddresses(params).then(handlers[name]).catch(asResponse));
  }
}

/** A command may name a session by any path to it, such as a link. Handlers see only its one address. */
async function withAddresses<Params extends { file?: string; target?: Target }>(params: Params): Promise<Params> {
  const { file, target } = params;
  if (target) return { ...params, target: await withAddresses(target) };
  return file ? { ...params, file: await resolveAddress(file) } : params;
}
