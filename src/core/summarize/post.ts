// How a request reaches an endpoint. Each front end has its own way to the right proxy and certificates.

export interface PostRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
}

export interface PostHead {
  status: number;
  /** The names are in lower case. */
  headers: Record<string, string | string[] | undefined>;
}

/**
 * Waits for as long as the server takes, and hangs up when the signal aborts. It follows no redirect, which would
 * take the history to a place that the person did not choose.
 */
export type Post = (request: PostRequest, signal: AbortSignal) => Promise<PostHead & { body: AsyncIterable<string> }>;

/** Why a connection failed, with Node's code for it. A host with several addresses fails once for each. */
export function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return causeOf(error.errors.at(-1));
  const { message = String(error), code } = error as NodeJS.ErrnoException;
  return code && !message.includes(code) ? `${message}: ${code}` : message;
}
