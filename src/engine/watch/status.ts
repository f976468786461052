import type { Limits } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import type { Cache } from "../../core/cost/cache.ts";
import type { PlanLimit } from "../../core/cost/usage.ts";
import { duePoint, lastRecorded, type WindowSource } from "../../core/session/gauge.ts";
import { system } from "../../files/system/index.ts";
import type { Config } from "../config.ts";
import { findCompanion, isLive } from "../connect/presence.ts";
import { type Protection, readProtection } from "../connect/protection.ts";
import { findPricing, isWorthFoldingCold, LARGE_CONTEXT, type NextPrompt, predictNextPrompt } from "./pricing.ts";
import type { Reading } from "./tail-reader.ts";

export interface Capacity {
  window: number;
  windowSource: WindowSource;
  /** The fill at which the agent compacts by itself. */
  compactsAt: number | null;
}

export interface Status extends Capacity {
  file: string;
  /** The agent's own id of the session. */
  id: string;
  /** When its file was last written, in milliseconds since 1970. */
  modified: number;
  agent: string;
  title: string;
  model: string | null;
  tokens: number;
  recordedTokens: number | null;
  /** The fill above which a fold is due, whatever the cache's state. */
  dueAt: number;
  due: boolean;
  dueReason: "fill" | "cold-cache" | null;
  cache: Cache;
  nextPrompt: NextPrompt;
  /** The subscription's, as last recorded. */
  limits: PlanLimit[];
  live: boolean | null;
  /** A companion checks the agent's own compactions. Without one they are only audited afterwards. */
  protected: boolean;
  /** What happens when the agent compacts by itself. */
  protection: Protection;
  readOnly: string | null;
  /** Says so if a newer agent than we have tested wrote the session. */
  untested: string | null;
}

const LARGE_WINDOW = 1_000_000;

/**
 * `exact` is the window that a companion or the session reports. `tokens` is a prompt size that the agent recorded.
 * Unlike an estimate, it disproves a smaller guessed window.
 */
function capacityOf(limits: Limits, exact: number | undefined, tokens: number, settings: Config): Capacity {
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
  return capacityOf(limits, companion?.window ?? session.window, lastRecorded(session), settings);
}

/** The least fill at which a fold could be due, now or once the cache is cold. */
export const findEarliestDue = ({ dueAt }: Status, { cacheUse }: Reading): number =>
  cacheUse ? Math.min(dueAt, LARGE_CONTEXT) : dueAt;

export async function readStatus(reading: Reading, settings: Config): Promise<Status> {
  const { agent, identity, tokens, recordedTokens } = reading;
  const [limits, companion, live, protection] = await Promise.all([
    agent.limits(identity),
    findCompanion(identity.file),
    isLive(agent, identity),
    readProtection(agent, identity),
  ]);
  const exact = companion?.window ?? identity.window;
  const { window, windowSource, compactsAt } = capacityOf(limits, exact, reading.lastRecorded, settings);
  const dueAt = Math.round(duePoint(window, settings.threshold, compactsAt));
  const pricing = findPricing(reading.cacheUse, identity.model);
  const nextPrompt = predictNextPrompt(pricing, tokens, agent.usualPrefix + settings.keepTokens, window);
  const isWasteful = pricing.cache.state === "cold" && isWorthFoldingCold(nextPrompt);
  const dueReason = !reading.foldable ? null : tokens > dueAt ? "fill" : isWasteful ? "cold-cache" : null;
  return {
    file: identity.file,
    id: identity.id,
    modified: system.datesOpenFiles ? reading.modified : Math.max(reading.modified, reading.typedAt),
    agent: agent.id,
    title: identity.title ?? "Untitled session",
    model: identity.model ?? null,
    tokens,
    recordedTokens,
    window,
    windowSource,
    compactsAt,
    dueAt,
    due: !!dueReason,
    dueReason,
    cache: pricing.cache,
    nextPrompt,
    limits: reading.planLimits ?? [],
    live,
    protection,
    protected: !!companion,
    readOnly: reading.readOnly ?? null,
    untested: reading.untested ?? null,
  };
}
