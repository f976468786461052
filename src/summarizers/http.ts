// Requests from a terminal, through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY name.
import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import { ModelError } from "../core/summarize/model.ts";
import type { Post } from "../core/summarize/post.ts";

/** A proxy would take these names for its own machine, and the history would leave this one. */
const THIS_MACHINE = ["localhost", "127.0.0.1", "[::1]"];

export const post: Post = async ({ url, headers, body }, signal) => {
  const dispatcher = THIS_MACHINE.includes(new URL(url).hostname) ? new Agent() : proxyAgent();
  signal.addEventListener("abort", () => void dispatcher.destroy());
  // A local model can be silent for longer than the usual five minutes. The summary's time limit ends the wait.
  const patience = { headersTimeout: 0, bodyTimeout: 0 };
  const response = await request(url, { method: "POST", headers, body, signal, dispatcher, ...patience });
  return { status: response.statusCode, headers: response.headers, body: decoded(response.body) };
};

/** The body's own `setEncoding` breaks a character that arrives in two pieces. */
async function* decoded(body: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  const decoder = new TextDecoder();
  for await (const bytes of body) yield decoder.decode(bytes, { stream: true });
}

function proxyAgent(): Dispatcher {
  try {
    // Many proxies allow a tunnel to port 443 only, so a plain request is forwarded instead.
    return new EnvHttpProxyAgent({ proxyTunnel: false });
  } catch {
    // The value is not repeated, because it may hold a password.
    throw new ModelError("unavailable", "HTTPS_PROXY and HTTP_PROXY must be addresses such as http://proxy:8080.");
  }
}
