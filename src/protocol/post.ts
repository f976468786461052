// The server has the extension make its HTTP requests, because VS Code applies the person's proxy and certificates
// in the extension host only.
import type { PostHead, PostRequest } from "../core/summarize/post.ts";

/** Resolves once the response has ended, to `null` or to why it broke off. Cancelling it hangs up. */
export const POST = "foldcheck/post";
export type RelayedPost = PostRequest & { id: string };

/**
 * The request that carries one response: first its head, then each piece of its body. Unlike a notification, a request
 * is passed on to the worker thread.
 */
export const responseTo = (id: string): string => `${POST}/${id}`;
export type ResponsePart = PostHead | { text: string };
