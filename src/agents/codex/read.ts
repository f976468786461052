import { type Json, object, text } from "../../core/json.ts";
import { tokensIn } from "../../core/session/message.ts";
import { scanRecords } from "../../files/records.ts";
import type { Session, Source } from "../agent.ts";
import { currentFolder } from "../discovery.ts";
import { widened } from "../fragments.ts";
import { withTools } from "../tools/reader.ts";
import { describeUnknownShape, describeUntested } from "../versions.ts";
import { GOAL } from "./notices.ts";
import { replay } from "./replay.ts";
import { Rollout } from "./rollout.ts";
import { ancestryOf, metaIn, nameOf, successorOf } from "./thread.ts";
import { codexTools } from "./tools.ts";
import { foldRecords, undoRecords } from "./write.ts";

const TESTED_VERSION = "0.177.4";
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
  const { history } = replayed.transcript;
  const { goal } = rollout;
  // Codex tells its model of a goal only when it next starts a turn by itself.
  if (goal && history.findLast(({ name }) => name === GOAL)?.body !== goal.content) {
    history.splice(history.findLastIndex(({ line }) => line < goal.line) + 1, 0, goal);
  }
  const instructions = tokensIn(text(object(meta.base_instructions).text ?? meta.instructions));
  return {
    ...withTools(replayed.transcript, codexTools, text(meta.cwd)),
    file,
    id,
    cwd: await currentFolder(text(meta.cwd), text(rollout.turnContext?.cwd)),
    title: await nameOf(file, id),
    model: rollout.model,
    provider: text(meta.model_provider) || undefined,
    window: rollout.window,
    planLimits: rollout.planLimits,
    prefixParts: instructions ? [{ name: "System prompt", tokens: instructions, line: 1 }] : [],
    inPanel: meta.originator === "codex_vscode",
    span: { start, end },
    broken,
    readOnly: await whyReadOnly(file, meta, missing),
    untested: describeUntested("Codex", text(meta.cli_version), TESTED_VERSION),
    unknownShape: describeUnknownShape("Codex", rollout.strange),
    ...unknownMode(meta),
    torn: !!unfinished,
    fold: async (fold) => ({ append: foldRecords(replayed, rollout, fold) }),
    undo: async (...args) => ({ append: undoRecords(replayed, rollout, ...args) }),
  };
}

function unknownMode({ history_mode: mode = "legacy" }: Json): Pick<Session, "unknownShape"> {
  if (mode === "legacy" || mode === "paginated") return {};
  return {
    unknownShape: `This session has Codex's history mode ${JSON.stringify(mode)}, and Foldcheck knows only legacy and paginated.`,
  };
}

async function whyReadOnly(file: string, meta: Json, missing: string | undefined): Promise<string | undefined> {
  if (missing) return `This thread starts in the rollout ${missing}, which is missing or compressed.`;
  const successor = meta.history_mode === "paginated" && (await successorOf(file));
  return successor ? `This thread was reverted, and Codex now continues it in ${successor}.` : undefined;
}
