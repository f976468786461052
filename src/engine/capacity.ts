// A session's window, and the fill at which its agent compacts by itself.
import type { Limits } from "../agents/agent.ts";
import type { Opened } from "../agents/open.ts";
import { lastRecorded, type WindowSource } from "../core/session/gauge.ts";
import type { Config } from "./config.ts";
import { findCompanion } from "./connect/presence.ts";

export interface Capacity {
  window: number;
  windowSource: WindowSource;
  /** The fill at which the agent compacts by itself. */
  compactsAt: number | null;
}

const LARGE_WINDOW = 1_000_000;

/**
 * `exact` is the window that a companion or the session reports. `tokens` is a prompt size that the agent recorded.
 * Unlike an estimate, it disproves a smaller guessed window.
 */
export function resolveCapacity(limits: Limits, exact: number | undefined, tokens: number, settings: Config): Capacity {
  let { window, windowSource } = exact ? { window: exact, windowSource: "session" as const } : limits;
  if (settings.contextWindow) {
    [window, windowSource] = [settings.contextWindow, "setting"];
  } else if (tokens > window && (windowSource === "catalogue" || windowSource === "default")) {
    [window, windowSource] = [Math.ceil(tokens / LARGE_WINDOW) * LARGE_WINDOW, "default"];
  }
  return { window, windowSource, compactsAt: limits.compactsAt(window) };
}

/** For a session that was read whole, whose newest recorded prompt shows the least that its window can be. */
export async function readCapacity({ agent, session }: Opened, settings: Config): Promise<Capacity> {
  const [limits, companion] = await Promise.all([agent.limits(session), findCompanion(session.file)]);
  return resolveCapacity(limits, companion?.window ?? session.window, lastRecorded(session), settings);
}
