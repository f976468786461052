// The gauge's view of a session: read from the end of the file, and after that only the new bytes.
import { statSync } from "node:fs";
import type { Agent, Identity, Session } from "../../agents/agent.ts";
import { type Recognised, readPart, recognise } from "../../agents/open.ts";
import { type CacheUse, findCacheUse } from "../../core/cost/cache.ts";
import type { PlanLimit } from "../../core/cost/usage.ts";
import { findCut, foldsSomething, KEEP_NOTHING, type Keep } from "../../core/session/cut.ts";
import { calibrate, type Fill, lastRecorded, measure } from "../../core/session/gauge.ts";
import { titleOf } from "../../core/session/transcript.ts";
import { findLastRecord } from "../../files/last-record.ts";
import { withFile } from "../../files/open-file.ts";
import { statOf, storageOf } from "../../files/paths.ts";

const FIRST_WINDOW = 256 * 2 ** 10;
const SKIM_WINDOW = 16 * 2 ** 10;
const SEAM_BYTES = 64;

/** Holds no part of the transcript, so that watching many sessions costs little memory. */
export interface Reading extends Fill {
  agent: Agent;
  identity: Identity;
  readOnly?: string;
  untested?: string;
  /** When the session's file was last written. */
  modified: number;
  torn: boolean;
  /** Lines that could not be read, if the whole file was. */
  broken: number[];
  lastRecorded: number;
  cacheUse?: CacheUse;
  planLimits?: PlanLimit[];
  /** What new messages are scaled by. */
  scale: number;
  foldable: boolean;
  /** When the person last typed. If that is further back than was read, the time of the oldest message read. */
  typedAt: number;
  /** Grows whenever a compaction or an undo may have arrived. */
  replacements: number;
  /** Where the next read starts, and the bytes just before, which show whether the file was only appended to. */
  end: number;
  seam: string;
  /** Changes whenever one of the files that were read does. */
  version?: string;
}

/** `lookBack` is how many bytes may be read just to find the person's last prompt. */
export const readFromEnd = (file: string, keep: Keep, lookBack = 0): Promise<Reading> =>
  readGrowing(file, keep, lookBack, FIRST_WINDOW);

/** For a list of many sessions: reads only as far as the fill needs, so `foldable` may be false for lack of looking. */
export const skim = (file: string, keep: Keep): Promise<Reading> => readGrowing(file, keep, 0, SKIM_WINDOW);

/** Reads far enough into a skimmed session to tell whether there is anything to fold. */
export const readFurther = ({ identity }: Reading, keep: Keep): Promise<Reading> =>
  readGrowing(identity.file, keep, 0, FIRST_WINDOW, identity.title);

async function readGrowing(
  file: string,
  keep: Keep,
  lookBack: number,
  firstWindow: number,
  knownTitle?: string,
): Promise<Reading> {
  const source = await recognise(file);
  const { size, mtimeMs: modified } = source.stats;
  const version = readVersion(source.agent, file);
  for (let window = firstWindow; ; window *= 4) {
    const { agent, session } = await readPart(source, Math.max(0, size - window));
    const isWhole = session.span.start === 0;
    const calibration = calibrate(session, agent.usualPrefix);
    const fill = measure(session, calibration);
    const { context, history } = session;
    const foldable = foldsSomething(context, findCut(context, agent.inEditor ? KEEP_NOTHING : keep, calibration.scale));
    const prompt = history.findLast((entry) => entry.typed !== undefined);
    const stretch = session.stretches.at(-1);
    const isMeasured = fill.recordedTokens !== null || !!stretch?.reported || !!stretch?.mark?.tokens;
    // A window with too little to fold settles nothing, unless it holds the start of the current context.
    const isSettled = foldable || (session.stretches.length > 1 && !stretch?.mark?.undoes);
    const isEnough =
      window < FIRST_WINDOW ? showsFill(session) : isMeasured && isSettled && (prompt || window >= lookBack);
    if (!isWhole && !isEnough) continue;
    const { id, cwd, model, provider, readOnly, untested, span } = session;
    const title = knownTitle ?? (await titleFor(source, session));
    return {
      agent,
      identity: { file, id, cwd, title, model, provider, window: session.window },
      readOnly,
      untested,
      modified,
      torn: !!session.torn,
      broken: isWhole ? session.broken : [],
      lastRecorded: lastRecorded(session),
      cacheUse: findCacheUse(session),
      planLimits: session.planLimits,
      scale: isMeasured ? 1 : calibration.scale,
      foldable,
      typedAt: (prompt ?? history[0])?.time ?? modified,
      replacements: 0,
      version,
      end: span.end,
      seam: await seamAt(file, span.end),
      ...fill,
    };
  }
}

/**
 * Whether a short fragment gives the fill and the model. It may start inside its first reply, so that one is not
 * counted on.
 */
const showsFill = ({ stretches, model }: Session): boolean => !!model && (stretches.at(-1)?.samples.length ?? 0) > 1;

/** The name that the session was given, else the agent's own title for it, else its first prompt. */
async function titleFor(source: Recognised, session: Session): Promise<string | undefined> {
  if (!session.span.start) return session.title || titleOf(session.history);
  const { naming } = source.agent;
  const name = (naming && (await findLastRecord(session.file, naming))) || session.title;
  if (name) return name;
  for (let window = SKIM_WINDOW; ; window *= 4) {
    const { title, history } = (await readPart(source, 0, window)).session;
    if (title || window >= FIRST_WINDOW) return title || (titleOf(history) ?? titleOf(session.history));
    // A prompt that has no reply yet may have been taken back and typed anew.
    const answered = titleOf(history.slice(0, history.findLastIndex((entry) => entry.role === "assistant") + 1));
    if (answered) return answered;
  }
}

/** A session in a database has none, since that changes without a trace in its own file. */
function readVersion(agent: Agent, file: string): string | undefined {
  if (storageOf(file) !== file) return undefined;
  const stats = [file, ...(agent.sideFiles?.(file) ?? [])].map(statOf);
  return stats.map((each) => each && [each.ino, each.size, each.ctimeMs]).join();
}

function seamAt(file: string, end: number): Promise<string> {
  const length = Math.min(end, SEAM_BYTES);
  return withFile(storageOf(file), ({ read }) => read(end - length, length).toString("base64"));
}

/** Brings a reading up to date, in time proportional to what was appended. `dueAt` is the fill that makes a fold due. */
export async function advance(reading: Reading, keep: Keep, dueAt: number): Promise<Reading> {
  const { file } = reading.identity;
  const version = readVersion(reading.agent, file);
  if (version && version === reading.version) return reading;
  const afresh = async () => ({ ...(await readFromEnd(file, keep)), replacements: reading.replacements + 1 });
  if (!reading.end || reading.agent.rewrites || (await seamAt(file, reading.end)) !== reading.seam) {
    return afresh();
  }
  const source = await recognise(file);
  const { session } = await readPart(source, reading.end);
  if (session.span.start === 0 || session.stretches.length > 1) return afresh();

  const { scale, identity } = reading;
  const { context, history, span } = session;
  const fill = measure(session, { scale, prefix: reading.tokens });
  const prompt = history.findLast((entry) => entry.typed !== undefined);
  const typedAt = prompt ? (prompt.time ?? Date.now()) : reading.typedAt;
  const isFirstPrompt = prompt && !identity.title;
  // A reply or a compaction can be stored in several records, and the new ones alone would leave out its start.
  const continuesRecord = fill.recordedTokens
    ? fill.recordedTokens === reading.recordedTokens
    : context.some((entry) => entry.isSummary);
  // An agent's estimate counts only where there is no recorded size.
  const isOverruled = session.stretches[0]?.reported && reading.recordedTokens !== null;
  // Whether there is anything to fold matters only once a fold could be due, and then stays true.
  if (isFirstPrompt || continuesRecord || isOverruled || (context.length && !reading.foldable && fill.tokens > dueAt)) {
    const fresh = await readFromEnd(file, keep);
    // What arrived between the two reads may hold a compaction.
    return { ...fresh, typedAt, replacements: reading.replacements + Number(fresh.end !== span.end) };
  }
  return {
    ...reading,
    readOnly: reading.readOnly ?? session.readOnly,
    untested: session.untested ?? reading.untested,
    modified: statSync(storageOf(file)).mtimeMs,
    tokens: fill.tokens,
    scale: fill.recordedTokens ? 1 : scale,
    recordedTokens: fill.recordedTokens ?? reading.recordedTokens,
    lastRecorded: fill.recordedTokens ?? reading.lastRecorded,
    cacheUse: advanceCacheUse(reading.cacheUse, session),
    planLimits: session.planLimits ?? reading.planLimits,
    identity: {
      ...identity,
      title: session.title && session.title !== identity.title ? await titleFor(source, session) : identity.title,
      window: session.window ?? identity.window,
      ...modelOf(session, identity),
    },
    typedAt,
    version,
    end: span.end,
    seam: await seamAt(file, span.end),
  };
}

function advanceCacheUse(known: CacheUse | undefined, added: Session): CacheUse | undefined {
  if (!lastRecorded(added)) return known && { ...known, time: Math.max(known.time, added.cacheWarmedAt ?? 0) };
  const use = findCacheUse(added);
  return use && { ...use, minutes: use.minutes ?? known?.minutes };
}

/** A reply may name its model without a suffix, such as a window size, that was announced earlier. */
function modelOf({ model, provider }: Identity, known: Identity): Pick<Identity, "model" | "provider"> {
  return !model || known.model?.startsWith(`${model}[`) ? {} : { model, provider };
}
