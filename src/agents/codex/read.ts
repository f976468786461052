import { type Json, text } from "../../core/json.ts";
import { scanRecords } from "../../files/records.ts";
import type { Session, Source } from "../agent.ts";
import { widened } from "../fragments.ts";
import { withTools } from "../tools/reader.ts";
import { replay } from "./replay.ts";
import { Rollout } from "./rollout.ts";
import { ancestryOf, metaIn, nameOf, successorOf } from "./thread.ts";
import { codexTools } from "./tools.ts";
import { foldRecords, undoRecords } from "./write.ts";

/** A fragment this long is not just what was appended, so it is also expected to name the model. */
const LONG_FRAGMENT = 128 * 2 ** 10;

export async function read(source: Source): Promise<Session> {
  const { file, head, start, stop } = source;
  const meta = metaIn(head.records);
  const rollout = new Rollout();
  const { parts, missing } = await ancestryOf(file, start ? {} : meta);
  for (const [index, part] of parts.entries()) {
    await scanRecords(part.file, (record, line) => rollout.take(record, `${index}/${line}`, line), 0, part.stop);
  }
  const { end, broken } = await scanRecords(file, (record, line) => rollout.take(record, `${line}`, line), start, stop);

  const { steps, unfinished } = rollout;
  if (start && rollout.hasRollback) return read({ ...source, start: 0 });
  // Usage is recorded some lines after its reply, and the model only once in a turn.
  const lacksReply = rollout.hasLooseUsage && steps.every((step) => "entry" in step && !step.entry.promptTokens);
  if (start && (lacksReply || (!rollout.model && end - start > LONG_FRAGMENT))) return read(widened(source, end));
  // A torn undo counts as not made, so that undoing again finishes it.
  const last = steps.at(-1);
  if (unfinished && last && "mark" in last && last.mark?.undoes) steps.pop();

  const replayed = replay(steps, start > 0 || !!missing);
  const id = text(meta.id);
  return {
    ...withTools(replayed.transcript, codexTools, text(meta.cwd)),
    file,
    id,
    cwd: text(meta.cwd) || undefined,
    title: await nameOf(file, id),
    model: rollout.model,
    provider: text(meta.model_provider) || undefined,
    window: rollout.window,
    span: { start, end },
    broken,
    readOnly: await whyReadOnly(file, meta, missing),
    torn: !!unfinished,
    fold: async (fold) => ({ append: foldRecords(replayed, rollout, fold) }),
    undo: async (...args) => ({ append: undoRecords(replayed, rollout, ...args) }),
  };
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
  const successor = mode === "paginated" && (await successorOf(file));
  return successor ? `This thread was reverted, and Codex now continues it in ${successor}.` : undefined;
}
