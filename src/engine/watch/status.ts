import type { Agent, Identity } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { duePoint, type WindowSource } from "../../core/session/gauge.ts";
import { findCompanion } from "../connect/presence.ts";
import type { Settings } from "../preferences/settings.ts";
import type { Reading } from "./tail-reader.ts";

export interface Capacity {
  window: number;
  windowSource: WindowSource;
  /** The fill at which the agent compacts by itself. */
  compactsAt: number | null;
}

export interface Status extends Capacity {
  file: string;
  agent: string;
  title: string;
  model: string | null;
  tokens: number;
  recordedTokens: number | null;
  dueAt: number;
  due: boolean;
  live: boolean | null;
  /** A companion checks the agent's own compactions. Without one they are only audited afterwards. */
  protected: boolean;
  readOnly: string | null;
}

const LARGE_WINDOW = 1_000_000;

/** `tokens` is the session's fill, which disproves a guessed window that is smaller. */
async function capacityOf(agent: Agent, session: Identity, tokens: number, settings: Settings): Promise<Capacity> {
  const limits = await agent.limits(session);
  const exact = (await findCompanion(session.file))?.window ?? session.window;
  let { window, windowSource } = exact ? { window: exact, windowSource: "session" as const } : limits;
  if (settings.contextWindow) {
    [window, windowSource] = [settings.contextWindow, "setting"];
  } else if (tokens > window && (windowSource === "catalogue" || windowSource === "default")) {
    [window, windowSource] = [Math.ceil(tokens / LARGE_WINDOW) * LARGE_WINDOW, "default"];
  }
  return { window, windowSource, compactsAt: limits.compactsAt(window) };
}

/** For a session that was read whole, whose newest recorded prompt shows the least that its window can be. */
export function readCapacity({ agent, session }: Opened, settings: Settings): Promise<Capacity> {
  const recorded = session.stretches.findLast(({ samples }) => samples.length)?.samples.at(-1)?.recorded ?? 0;
  return capacityOf(agent, session, recorded, settings);
}

export async function readStatus(reading: Reading, settings: Settings): Promise<Status> {
  const { agent, identity, tokens, recordedTokens } = reading;
  const [capacity, companion, live] = await Promise.all([
    capacityOf(agent, identity, tokens, settings),
    findCompanion(identity.file),
    agent.live(identity),
  ]);
  const dueAt = Math.round(duePoint(capacity.window, settings.threshold, capacity.compactsAt));
  return {
    file: identity.file,
    agent: agent.id,
    title: identity.title ?? "Untitled session",
    model: identity.model ?? null,
    tokens,
    recordedTokens,
    ...capacity,
    dueAt,
    due: tokens > dueAt && reading.foldable,
    live: companion ? true : live,
    protected: !!companion,
    readOnly: reading.readOnly ?? null,
  };
}
