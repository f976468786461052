import { join } from "node:path";
import { type Json, text } from "../../core/json.ts";
import { type Scan, scanRecords } from "../../files/records.ts";
import type { Session, Source } from "../agent.ts";
import { replay } from "./replay.ts";
import { Rollout } from "./rollout.ts";
import { ancestryOf, homeOf, metaIn, revertsAmong, rolloutsIn, successorOf } from "./thread.ts";
import { foldRecords, undoRecords } from "./write.ts";

const LOOK_BACK = 64 * 2 ** 10;

function scanInto(rollout: Rollout, file: string, idPrefix: string, start: number, stop?: number): Promise<Scan> {
  let offset = start;
  const take = (record: Json, line: number, end: number) => {
    rollout.take(record, `${idPrefix}${line}`, line, { file, offset, end });
    offset = end;
  };
  return scanRecords(file, take, start, stop);
}

export async function read({ file, head, start }: Source): Promise<Session> {
  const meta = metaIn(head.records);
  const rollout = new Rollout();
  const { parts, missing } = await ancestryOf(file, start ? {} : meta);
  for (const [index, part] of parts.entries()) await scanInto(rollout, part.file, `${index}/`, 0, part.stop);
  const { end, broken } = await scanInto(rollout, file, "", start);

  const { steps, unfinished } = rollout;
  if (start && rollout.hasRollback) return read({ file, head, start: 0 });
  // Usage is recorded some lines after its reply, so a fragment can hold it without that reply.
  if (start && rollout.hasLooseUsage && steps.every((step) => "entry" in step && !step.entry.promptTokens)) {
    return read({ file, head, start: Math.max(0, start - Math.max(LOOK_BACK, 3 * (end - start))) });
  }
  // A torn undo counts as not made, so that undoing again finishes it.
  const last = steps.at(-1);
  if (unfinished && last && "mark" in last && last.mark?.undoes) steps.pop();

  const replayed = replay(steps, start > 0 || !!missing);
  const id = text(meta.id);
  return {
    ...replayed.transcript,
    file,
    id,
    cwd: text(meta.cwd) || undefined,
    title: await titleOf(file, id),
    model: rollout.model,
    provider: text(meta.model_provider) || undefined,
    window: rollout.window,
    span: { start, end },
    broken,
    readOnly: start ? undefined : await whyReadOnly(file, meta, missing),
    torn: !!unfinished,
    fold: async (fold) => ({ append: await foldRecords(replayed, rollout, fold) }),
    undo: async (compaction, mark) => ({ append: await undoRecords(replayed, rollout, compaction, mark) }),
  };
}

async function titleOf(file: string, id: string): Promise<string | undefined> {
  let title: string | undefined;
  await scanRecords(join(homeOf(file), "session_index.jsonl"), (record) => {
    if (record.id === id) title = text(record.thread_name);
  }).catch(() => {});
  return title;
}

async function whyReadOnly(file: string, meta: Json, missing: string | undefined): Promise<string | undefined> {
  const { history_mode: mode = "legacy", cli_version: version } = meta;
  if (mode !== "legacy" && mode !== "paginated") {
    return `This session has Codex's history mode ${JSON.stringify(mode)}, and Foldcheck knows only legacy and paginated.`;
  }
  if (/^[1-9]/.test(text(version))) {
    return `Codex ${version} wrote this session, and Foldcheck knows only the formats of versions before 1.0.`;
  }
  if (missing) return `This thread starts in the rollout ${missing}, which is missing or compressed.`;
  const successor = mode === "paginated" && successorOf(file, revertsAmong(await rolloutsIn(homeOf(file))));
  return successor ? `This thread was reverted, and Codex now continues it in ${successor}.` : undefined;
}
