import type { Cache } from "../../core/cost/cache.ts";
import type { PlanLimit } from "../../core/cost/usage.ts";
import { duePoint } from "../../core/session/gauge.ts";
import { system } from "../../files/system/index.ts";
import { type Capacity, resolveCapacity } from "../capacity.ts";
import type { Config } from "../config.ts";
import { findCompanion, isLive } from "../connect/presence.ts";
import { type Protection, readProtection } from "../connect/protection.ts";
import { findPricing, isWorthFoldingCold, LARGE_CONTEXT, type NextPrompt, predictNextPrompt } from "./pricing.ts";
import type { Reading } from "./tail-reader.ts";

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
  const { window, windowSource, compactsAt } = resolveCapacity(limits, exact, reading.lastRecorded, settings);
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
