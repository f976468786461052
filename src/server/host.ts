// What both of the server's threads need of their surroundings.

import { dirname } from "node:path";
import { type CancellationToken, ErrorCodes, ResponseError } from "vscode-jsonrpc/node";
import { explain } from "../core/explain-error.ts";
import { type Config, DEFAULT_CONFIG } from "../engine/config.ts";
import { resolveAddress } from "../engine/status.ts";
import { method, type Notifications, type Requests } from "../protocol/server.ts";
import type { Target } from "../protocol/view.ts";

/** The folder of the built extension, in which each thread's entry file lies. */
export const DIST = dirname(process.argv[1] ?? "");

/** A busy agent appends many times a second, and each refresh of a view reads the whole session. */
export const REFRESH_DELAY_MS = 1000;

/** The way to the extension, from either thread. */
export interface Connection {
  sendRequest<Result>(method: string, params: unknown, token?: CancellationToken): Promise<Result>;
  sendNotification(method: string, params: unknown): Promise<void>;
  onRequest<Params>(method: string, handler: (params: Params, token: CancellationToken) => unknown): unknown;
}

export interface Host {
  config: { workspaces: string[]; settings: Config };
  connection: Connection;
  notify<Name extends keyof Notifications>(name: Name, params: Notifications[Name]): void;
  /** Never given session text. */
  log(message: string): void;
}

export function createHost(connection: Connection): Host {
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
export type WatchRequest = "configure" | "rescan" | "placesSearched" | "claimOffer" | "holdChats" | "diagnose";

export type Handlers<Names extends keyof Requests> = {
  [Name in Names]: (
    params: Parameters<Requests[Name]>[0],
    token: CancellationToken,
  ) => Promise<ReturnType<Requests[Name]> extends null ? unknown : ReturnType<Requests[Name]>>;
};

export const asResponse = (error: unknown) => new ResponseError(ErrorCodes.UnknownErrorCode, explain(error));

export function serve<Names extends keyof Requests>(connection: Connection, handlers: Handlers<Names>): void {
  for (const name of Object.keys(handlers) as Names[]) {
    connection.onRequest(method(name), (params: never, token) =>
      withAddresses(params)
        .then((resolved) => handlers[name](resolved, token))
        .catch(asResponse),
    );
  }
}

/** A command may name a session by any path to it, such as a link. Handlers see only its one address. */
async function withAddresses<Params extends { file?: string; target?: Target }>(params: Params): Promise<Params> {
  const { file, target } = params;
  if (target) return { ...params, target: await withAddresses(target) };
  return file ? { ...params, file: await resolveAddress(file) } : params;
}
