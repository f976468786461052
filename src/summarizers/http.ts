// Requests from a terminal, through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY name.
import { Agent, type Dispatcher, EnvHttpProxyAgent, type RequestInit, fetch as undiciFetch } from "undici";
import { ModelError } from "../core/summarize/model.ts";

/** A proxy would take these names for its own machine, and the history would leave this one. */
const THIS_MACHINE = ["localhost", "127.0.0.1", "[::1]"];
/** A local model can be silent for longer than the usual five minutes. The summary's time limit ends the wait. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

/** Follows no redirect, which would take the history to a place that the person did not choose. */
export const fetchFromTerminal: typeof fetch = async (input, init) => {
  const url = new URL(String(input));
  const dispatcher = THIS_MACHINE.includes(url.hostname) ? new Agent(NO_TIMEOUTS) : makeProxyAgent();
  return (await undiciFetch(url, { ...(init as RequestInit), dispatcher, redirect: "manual" })) as unknown as Response;
};

function makeProxyAgent(): Dispatcher {
  try {
    // Many proxies allow a tunnel to port 443 only, so a plain request is forwarded instead.
    return new EnvHttpProxyAgent({ proxyTunnel: false, ...NO_TIMEOUTS });
  } catch {
    // The value is not repeated, because it may hold a password.
    throw new ModelError("unavailable", "HTTPS_PROXY and HTTP_PROXY must be addresses such as http://proxy:8080.");
  }
}
