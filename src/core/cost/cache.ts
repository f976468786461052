// Whether the provider still has a session's prompt in its cache.
import type { Entry } from "../session/message.ts";
import type { Transcript } from "../session/transcript.ts";

/** The newest request that used the cache. Small enough to keep while watching. */
export interface CacheUse {
  time: number;
  model?: string;
  /** The life that the records name. */
  minutes?: number;
}

export interface Cache {
  state: "warm" | "cold" | "unknown";
  /** When it goes, or went, cold: in milliseconds since 1970. */
  expiresAt: number | null;
  /** The provider promises no life, so the state is only likely. */
  isEstimate: boolean;
}

const UNKNOWN: Cache = { state: "unknown", expiresAt: null, isEstimate: false };
const MINUTE = 60_000;

/** The usual life of a cache, by provider. `longest` is set where an option, which no record shows, can extend it. */
const LIVES = [
  { models: /claude/, minutes: 5, isEstimate: false },
  { models: /gpt-(5\.[6-9]|[6-9])/, minutes: 30, isEstimate: true },
  { models: /gpt-|codex|^o\d/, minutes: 5, longest: 24 * 60, isEstimate: true },
];

const usesCache = ({ usage }: Entry): boolean => !!(usage?.cacheRead || usage?.cacheWrite);

/** There is none after a compaction or an undo, until the next reply. */
export function findCacheUse({ history, stretches, cacheWarmedAt = 0 }: Transcript): CacheUse | undefined {
  const newest = stretches.at(-1)?.samples.at(-1);
  const reply = newest && history.findLast(({ id }) => id === newest.entryId);
  if (!reply?.time || !usesCache(reply)) return undefined;
  // A request that only reads the cache names no life.
  const minutes = history.findLast(({ usage }) => usage?.cacheMinutes)?.usage?.cacheMinutes;
  return { time: Math.max(reply.time, cacheWarmedAt), model: reply.usage?.model, minutes };
}

/** `model` is the one that the next prompt goes to. Each model has a cache of its own. */
export function describeCache(use: CacheUse | undefined, model: string | undefined, now: number): Cache {
  const life = use?.minutes
    ? { minutes: use.minutes, isEstimate: false }
    : LIVES.find(({ models }) => models.test(use?.model ?? model ?? ""));
  if (!use || !life) return UNKNOWN;
  if (use.model && model && !model.includes(use.model) && !use.model.includes(model)) return UNKNOWN;
  const { minutes, isEstimate } = life;
  const expiresAt = use.time + minutes * MINUTE;
  if (now < expiresAt) return { state: "warm", expiresAt, isEstimate };
  const longest = ("longest" in life && life.longest) || minutes;
  return now < use.time + longest * MINUTE ? UNKNOWN : { state: "cold", expiresAt, isEstimate };
}

/** Whether a reply's request found most of the one before it gone from the cache. */
export const wasCold = (reply: Entry, previous: Entry): boolean =>
  !!reply.usage && reply.usage.cacheRead < Math.min(previous.promptTokens ?? 0, reply.promptTokens ?? 0) / 2;

/** Each reply with the one before it, unless a compaction or an undo came between them. */
export function pairReplies({ history, stretches }: Transcript): [reply: Entry, previous: Entry][] {
  const byId = new Map(history.map((entry) => [entry.id, entry]));
  return stretches.flatMap(({ samples }) =>
    samples.flatMap(({ entryId }, index): [Entry, Entry][] => {
      const [reply, previous] = [byId.get(entryId), byId.get(samples[index - 1]?.entryId ?? "")];
      return reply && previous && usesCache(previous) ? [[reply, previous]] : [];
    }),
  );
}

/** The replies whose requests had to write the context to the cache again. */
export const findColdRestarts = (transcript: Transcript): Entry[] =>
  pairReplies(transcript).flatMap(([reply, previous]) => (wasCold(reply, previous) ? reply : []));
