// What the plug-in in OpenCode and Kilo Code asks the engine, since it cannot read the database itself.
import { readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname } from "node:path";
import { joinSources } from "../../agents/open.ts";
import { kilo, opencode } from "../../agents/opencode/index.ts";
import { sessionsIn } from "../../agents/opencode/listing.ts";
import { read } from "../../agents/opencode/read.ts";
import type { Rewrite } from "../../agents/opencode/rewrite.ts";
import { extendSideFile, parseSideFilePath } from "../../agents/opencode/side-file.ts";
import { databaseFolders, isOwnDatabase, KILO, OPENCODE } from "../../agents/opencode/variants.ts";
import { InputError } from "../../core/errors.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { writeAtomically } from "../../files/atomic.ts";
import { canonical, filesIn, isMissing, storageOf } from "../../files/paths.ts";
import { readHead } from "../../files/records.ts";
import { logError } from "../connect/companion-log.ts";
import { drain, readWaitingJob } from "../deliver/drain.ts";
import { composeRecord, planRecord } from "./restored-record.ts";

/** The plug-in has no limit of its own. This is about 11,000 tokens. */
const RECORD_BYTES = 40_000;

export interface RewriteAnswer extends Rewrite {
  /** The answer holds while this file has this size. */
  sideFile: string;
  size: number;
}

const findAgent = (id: string) =>
  id === KILO.id ? { agent: kilo, variant: KILO } : { agent: opencode, variant: OPENCODE };

export async function findSessionAddress(agent: string, sessionId: string): Promise<string> {
  const { variant } = findAgent(agent);
  const files = (await Promise.all(databaseFolders(variant).map(filesIn))).flat();
  for (const database of files.filter((file) => isOwnDatabase(variant, file))) {
    if ((await sessionsIn(database)).some(({ id }) => id === sessionId))
      return `${await canonical(database)}#${sessionId}`;
  }
  throw new InputError(`${variant.name} has no session ${sessionId}.`);
}

async function open(id: string, file: string) {
  const { agent, variant } = findAgent(id);
  return { agent, session: await read(variant, { file, head: await readHead(storageOf(file)), start: 0 }) };
}

/** Stores the record for the agent's own compaction, if that is in force and has none yet. */
async function storeRecord(opened: Awaited<ReturnType<typeof open>>): Promise<boolean> {
  const { side, compactions } = opened.session;
  const compaction = compactionInForce(opened.session);
  if (compaction?.by !== "agent" || side.records[compaction.id]) return false;
  const plan = await planRecord(await joinSources(opened));
  if (!plan) return false;
  const number = compactions.filter(({ by }) => by === "agent").indexOf(compaction) + 1;
  const record = await composeRecord(plan, number, { limit: async () => RECORD_BYTES });
  const { sideFile, text, was } = extendSideFile(side, { records: { [compaction.id]: record } });
  await writeAtomically(
    sideFile,
    text,
    () => (isMissing(sideFile) ? undefined : readFileSync(sideFile, "utf8")) === was,
  );
  return true;
}

/** A side file quotes its session, so it goes once the person has deleted that. */
async function removeOrphans(database: string): Promise<void> {
  const files = await filesIn(dirname(database));
  const ids = new Set((await sessionsIn(database)).map(({ id }) => id));
  for (const file of files) {
    const owner = parseSideFilePath(file);
    if (owner?.database === database && !ids.has(owner.session)) await rm(file, { force: true });
  }
}

export async function answerRewrite(agent: string, file: string): Promise<RewriteAnswer> {
  // It may have been queued while the agent ran without its plug-in.
  if (await readWaitingJob(file)) await drain(file).catch((error) => logError(agent, error));
  await removeOrphans(storageOf(file));
  const first = await open(agent, file);
  const hasChanged = await storeRecord(first).catch((error) => logError(agent, error));
  const { side, rewrite } = (hasChanged ? await open(agent, file) : first).session;
  return { ...rewrite(), sideFile: side.path, size: Buffer.byteLength(side.source ?? "") };
}
