import { basename, dirname } from "node:path";
import { InputError } from "../../core/errors.ts";
import { count, isObject, type Json, object, objects, text, tryParse } from "../../core/json.ts";
import type { Compaction, Mark } from "../../core/session/transcript.ts";
import { readDocument } from "../../files/documents.ts";
import { type Scan, scanRecords } from "../../files/records.ts";
import type { Session, Source } from "../agent.ts";
import { withTools } from "../tools/reader.ts";
import { ChatLog, isNews } from "./log.ts";
import { isCompactCommand, metadataOf, roundsOf } from "./messages.ts";
import { localPath, workspaceOf } from "./places.ts";
import { ChatReplay } from "./replay.ts";
import { copilotTools } from "./tools.ts";
import { foldRecords, labelRecords, undoRecords } from "./write.ts";

const FORMAT_VERSION = 3;
const RELOAD = "Copilot Chat sees this once its VS Code window is reloaded. Do that before you type in the chat again.";

export interface CopilotChat extends Session {
  requestIds: string[];
  /** The person's model, as VS Code describes it. Empty if the chat names none. */
  selectedModel: Json;
  /** Whether a `/compact` would now give a summary that covers everything and outlasts a reload. */
  takesCompact: boolean;
  label(compaction: Compaction, mark: Mark): Json[];
}

async function readWhole(file: string, log: ChatLog): Promise<Scan> {
  const bytes = await readDocument(file);
  const document = tryParse(bytes.toString().trim());
  if (!isObject(document)) throw new InputError(`${file} starts like a chat of VS Code, but is not valid JSON.`);
  log.take({ kind: 0, v: document });
  return { end: bytes.length, broken: [] };
}

/** A record can change any earlier request, so a part of a log is enough only if it changes none. */
async function readLog({ file, start }: Source, log: ChatLog): Promise<Scan & { start: number }> {
  let hasNews = !start;
  const part = start ? await scanRecords(file, (record) => (hasNews ||= isNews(record)), start) : undefined;
  if (part && !hasNews) return { ...part, start };
  return { ...(await scanRecords(file, (record) => log.take(record))), start: 0 };
}

export async function read(source: Source): Promise<CopilotChat> {
  const { file, head } = source;
  const isLog = head.records.some(({ kind }) => kind === 0);
  const log = new ChatLog();
  const { start, end, broken } = isLog ? await readLog(source, log) : { start: 0, ...(await readWhole(file, log)) };
  const { chat, requests, model } = log;
  const replay = new ChatReplay(requests);
  const last = object(requests.at(-1));
  const cwd = start ? undefined : folderOf(file, log);
  return {
    ...withTools(replay.timeline.finish(false), copilotTools, cwd),
    file,
    id: text(chat.sessionId) || basename(file).replace(/\.jsonl?$/, ""),
    cwd,
    title: text(chat.customTitle) || undefined,
    model: text(model.id ?? requests.findLast((each) => !isCompactCommand(each))?.modelId) || undefined,
    window: count(model.maxInputTokens) || undefined,
    span: { start, end },
    broken,
    readOnly: whyReadOnly(log, isLog),
    ...noveltiesOf(log),
    warnings: warningsOf(replay, broken),
    advice: replay.appended.at(-1)?.request === requests.length - 1 ? RELOAD : undefined,
    requestIds: requests.map(({ requestId }) => text(requestId)),
    selectedModel: model,
    takesCompact:
      roundsOf(last).some(({ foldcheck }) => !foldcheck) &&
      objects(object(last.agent).slashCommands).some(({ name }) => name === "compact"),
    fold: async (fold) => ({ append: foldRecords(replay, fold) }),
    undo: async (compaction, mark) => ({ append: undoRecords(replay, compaction, mark) }),
    label: (compaction, mark) => labelRecords(replay, compaction, mark),
  };
}

/** Outside the desktop's own folders, the only sign of the workspace is the key of Copilot's cache. */
function folderOf(file: string, { chat, requests }: ChatLog): string | undefined {
  const [cached] = text(requests.map((request) => metadataOf(request).cacheKey).findLast(Boolean)).split(",");
  return localPath(chat.workingDirectory) ?? workspaceOf(dirname(dirname(file))) ?? localPath(cached);
}

function whyReadOnly({ chat, requests }: ChatLog, isLog: boolean): string | undefined {
  if (!isLog && !chat.sessionId) return "This is an exported chat, which VS Code does not go on with.";
  if (!isLog) return "This chat is stored as one JSON document, to which nothing can be appended.";
  const isDamaged = Array.isArray(chat.requests) && chat.requests.length !== requests.length;
  return isDamaged ? "This chat's list of requests is damaged." : undefined;
}

function noveltiesOf({ chat, unknownKind }: ChatLog): Pick<Session, "untested" | "unknownShape"> {
  const version = count(chat.version);
  return {
    untested:
      version > FORMAT_VERSION
        ? `This chat is from an untested version of VS Code: its format is ${version}.`
        : undefined,
    unknownShape: unknownKind && `This chat has a record of the kind ${unknownKind}, which Foldcheck does not know.`,
  };
}

function warningsOf({ requests, timeline }: ChatReplay, broken: number[]): string[] {
  const last = requests.at(-1);
  const isUnmeasured = requests.some(({ result }) => result) && !timeline.history.some((entry) => entry.promptTokens);
  return [
    "VS Code saves a chat about once a minute, and a turn's steps and usage only when it ends, so these figures can lag.",
    ...(last && !last.result ? ["The newest turn has not ended in the file, so its steps are not counted."] : []),
    ...(isUnmeasured ? ["This chat records no usage, so its size is an estimate."] : []),
    ...(broken.length ? ["VS Code cannot load a chat that has a damaged line."] : []),
  ];
}
