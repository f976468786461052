import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../core/errors.ts";
import { count, isObject, type Json, object, objects, text, tryParse } from "../../core/json.ts";
import { readSettings, readText } from "../../files/documents.ts";
import type { Session, Source } from "../agent.ts";
import { withTools } from "../tools/reader.ts";
import { describeUnknownShape, describeUntested } from "../versions.ts";
import { manifestOf, sideFileOf } from "./files.ts";
import { strangeShape } from "./messages.ts";
import { Replay } from "./replay.ts";
import { rememberStates, SIDE_VERSION, statesUpTo } from "./side-file.ts";
import { clineTools } from "./tools.ts";
import { foldChange, undoChange } from "./write.ts";

const TESTED_VERSION = "3.0.76";
const FORMAT_VERSION = 1;
const RETRY_MS = 30;

interface Document {
  source?: string;
  value?: Json;
}

/** Cline rewrites its files in place, so one that does not parse gets a second chance. */
async function readJson(file: string, mayRetry = true): Promise<Document> {
  const source = await readText(file);
  const value = tryParse(source);
  if (isObject(value)) return { source, value };
  return mayRetry ? sleep(RETRY_MS).then(() => readJson(file, false)) : { source };
}

export async function read({ file }: Source): Promise<Session> {
  const side = await readJson(sideFileOf(file)).catch((error: NodeJS.ErrnoException): Document => {
    if (error.code !== "ENOENT") throw error;
    return {};
  });
  const { value: document } = await readJson(file);
  if (!document || !Array.isArray(document.messages)) {
    throw new InputError(`${file} is not a whole Cline transcript: it is damaged, or Cline is still writing it.`);
  }
  const manifest = await readSettings(manifestOf(file));
  const messages = objects(document.messages).filter(({ metadata }) => object(metadata).displayOnly !== true);
  const replay = new Replay(messages, await statesUpTo(side.value, file));
  const id = text(document.sessionId);
  const cwd = text(manifest.cwd) || undefined;
  const modelInfo = object(messages.findLast((message) => message.modelInfo)?.modelInfo);
  const target = { file, id, replay, was: side.source };
  const strange = messages.map(strangeShape).find(Boolean);
  return {
    ...withTools(replay.timeline.finish(false), clineTools, cwd),
    file,
    id,
    cwd,
    title: text(object(manifest.metadata).title) || undefined,
    model: text(modelInfo.id ?? manifest.model) || undefined,
    provider: text(modelInfo.provider ?? manifest.provider) || undefined,
    // Nothing is ever appended, so every read is of the whole session.
    span: { start: 0, end: 0 },
    broken: [],
    readOnly: whyReadOnly(file, document, manifest, side),
    untested: describeUntested("Cline", text(object(document.origin).version), TESTED_VERSION),
    unknownShape: describeUnknownShape("Cline", strange),
    rememberCompactions: () => rememberStates(file, replay.states),
    fold: async (fold) => foldChange(target, fold),
    undo: async (compaction, mark) => undoChange(target, compaction, mark),
  };
}

function whyReadOnly(file: string, { agent, version }: Json, manifest: Json, side: Document): string | undefined {
  const sideFile = sideFileOf(file);
  const named = text(manifest.compaction_path);
  if (agent !== "lead") return "This is the transcript of one of Cline's subagents, which is never resumed.";
  if (count(version) > FORMAT_VERSION || count(side.value?.version) > SIDE_VERSION) {
    return "This session is in a newer version of Cline's format, which needs a newer Foldcheck.";
  }
  if (side.source && !side.value) return `${sideFile} is damaged. Move it away to carry on without it.`;
  if (named && !named.endsWith(basename(sideFile))) return `Cline keeps this session's compaction in ${named}.`;
  return undefined;
}
