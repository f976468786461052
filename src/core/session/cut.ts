import { argumentText } from "../text/call-text.ts";
import { type Entry, isPrompt, sumTokens } from "./message.ts";

export interface Keep {
  keepTurns: number;
  keepTokens: number;
}

export const KEEP_NOTHING: Keep = { keepTurns: 0, keepTokens: 0 };

/**
 * Every index at which the tail may start, in order: those that part no call from its result.
 * The context's length, which keeps nothing, is one unless a call in the newest step is still pending.
 */
export function cutPoints(context: readonly Entry[]): number[] {
  const reach = context.map((_, index) => index);
  const calledAt = new Map<string, number>();
  context.forEach((entry, index) => {
    for (const call of entry.toolCalls ?? []) calledAt.set(call.id, index);
    const call = calledAt.get(entry.toolCallId ?? "");
    if (call !== undefined) reach[call] = index;
  });
  const last = pendingStep(context) ?? context.length;
  const points: number[] = [];
  let openUntil = -1;
  context.forEach((entry, index) => {
    const startsStep = (entry.role === "assistant" || isPrompt(entry)) && !entry.joinsPrevious;
    if (startsStep && index > openUntil && index <= last) points.push(index);
    openUntil = Math.max(openUntil, reach[index] ?? index);
  });
  return last === context.length ? [...points, last] : points;
}

/** The newest reply's index, if one of its calls still waits. A prompt after it means that the call was abandoned. */
function pendingStep(context: readonly Entry[]): number | undefined {
  const index = context.findLastIndex((entry) => entry.role === "assistant" || isPrompt(entry));
  const answered = new Set(context.slice(index + 1).map((entry) => entry.toolCallId));
  return context[index]?.toolCalls?.some((call) => !answered.has(call.id)) ? index : undefined;
}

/**
 * Where the tail starts: the last turns that fit, else the last steps that fit; later if those are mostly ballast, or
 * hold an attachment that the provider may refuse. `scale` calibrates the sizes.
 */
export function findCut(context: readonly Entry[], { keepTurns, keepTokens }: Keep, scale = 1): number {
  const points = cutPoints(context);
  const latest = points.at(-1) ?? 0;
  if (keepTurns === 0) return latest;

  let firstFitting = context.length;
  for (let size = 0; firstFitting > 0; firstFitting--) {
    size += (context[firstFitting - 1]?.tokens ?? 0) * scale;
    if (size > keepTokens) break;
  }
  // A context that starts in mid-turn has the rest of that turn as its first.
  const turns = points.filter((index, nth) => nth === 0 || context[index]?.role === "user").slice(-keepTurns);
  const startFrom = (first: number) => [...turns, ...points].find((index) => index >= first) ?? latest;
  const start = startFrom(Math.max(firstFitting, findRefused(context) + 1));
  return startFrom(start + skipBallast(context.slice(start), keepTokens / scale));
}

/** Providers take 5 MB of base 64 for an image. */
const LARGEST_IMAGE = 3_750_000;

/** The index of the newest message whose attachment would stop the next request too, or -1. */
function findRefused(context: readonly Entry[]): number {
  const answered = context.findLastIndex(({ role, kind }) => role === "assistant" && kind !== "provider-error");
  const isStuck = context.slice(answered + 1).some(({ kind }) => kind === "provider-error");
  return context.findLastIndex(({ attachments = [] }, index) =>
    attachments.some(
      ({ kind, bytes = 0 }) => (isStuck && index > answered) || (kind === "image" && bytes > LARGEST_IMAGE),
    ),
  );
}

/** How many messages at the start of a tail to give up: none, unless most of it is one dump or the same calls over and over. */
function skipBallast(tail: readonly Entry[], keepTokens: number): number {
  const lastReply = tail.findLastIndex(({ role }) => role === "assistant");
  const keys = new Map(
    tail.flatMap(({ toolCalls = [] }) => toolCalls.map((call) => [call.id, call.name + argumentText(call)])),
  );
  const newest = new Map([...keys].map(([id, key]) => [key, id]));
  const isRepeated = (id = "") => keys.has(id) && newest.get(keys.get(id) ?? "") !== id;
  // A result that the agent has not yet read is no ballast.
  const isBallast = ({ role, tokens, toolCalls, toolCallId }: Entry, index: number) =>
    role === "tool"
      ? index < lastReply && (tokens > keepTokens / 2 || isRepeated(toolCallId))
      : !!toolCalls?.length && toolCalls.every(({ id }) => isRepeated(id));
  const ballast = tail.filter(isBallast);
  const isMostly = sumTokens(ballast) > Math.max(sumTokens(tail) / 2, keepTokens / 4);
  if (!isMostly) return 0;
  let allowed = keepTokens / 20;
  const last = ballast.findLast(({ tokens }) => {
    allowed -= tokens;
    return allowed < 0;
  });
  return last ? tail.indexOf(last) + 1 : 0;
}

/** A prompt that opens no turn is one that the agent sends again beside its summary, or one that follows a reply. */
const isUnfolded = (entry: Entry): boolean =>
  entry.role === "assistant" ? !entry.isSummary : isPrompt(entry) && !entry.joinsPrevious;

/** Whether a cut here would fold any message of the conversation that is not folded already. */
export const foldsSomething = (context: readonly Entry[], cut: number): boolean =>
  context.some((entry, index) => index < cut && isUnfolded(entry));

/** The context after a fold at `cut`. */
export const foldedContext = (context: readonly Entry[], cut: number, summary: Entry): Entry[] => [
  ...context.slice(0, cut).filter((entry) => entry.isPrefix),
  summary,
  ...context.slice(cut),
];
