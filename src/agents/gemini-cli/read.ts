import { InputError } from "../../core/errors.ts";
import { isObject, type Json, objects, text, tryParse } from "../../core/json.ts";
import { readDocument } from "../../files/documents.ts";
import { type Scan, scanRecords } from "../../files/records.ts";
import type { Session, Source } from "../agent.ts";
import { widened } from "../fragments.ts";
import { withTools } from "../tools/reader.ts";
import { describeUnknownShape } from "../versions.ts";
import { Log } from "./log.ts";
import { cwdOf, projectOf } from "./projects.ts";
import { isHeader } from "./recognise.ts";
import { geminiTools } from "./tools.ts";
import { foldRecord, undoRecord } from "./write.ts";

const HEADER_FIELD =
  /^(sessionId|projectHash|startTime|lastUpdated|kind|directories|summary|memoryScratchpad|messages)$/;

/** The older format: the header's fields and every message in one JSON document. */
async function readWhole(file: string, log: Log): Promise<Scan & { header: Json }> {
  const bytes = await readDocument(file);
  const source = bytes.toString();
  const document = tryParse(source.trim());
  if (!isObject(document)) throw new InputError(`${file} starts like a Gemini CLI session, but is not valid JSON.`);
  const { messages, ...header } = document;
  log.take(header, 1);
  let [offset, line] = [0, 1];
  for (const message of objects(messages)) {
    const found = Math.max(offset, source.indexOf(JSON.stringify(text(message.id)), offset));
    line += source.slice(offset, found).split("\n").length - 1;
    offset = found;
    log.take(message, line);
  }
  return { header, end: bytes.length, broken: [] };
}

export async function read(source: Source): Promise<Session> {
  const { file, head, stop } = source;
  const first = head.records.find(isHeader);
  const isDocument = !first || (Array.isArray(first.messages) && !file.endsWith(".jsonl"));
  const start = isDocument ? 0 : source.start;
  const log = new Log();
  const { header, end, broken } = isDocument
    ? await readWhole(file, log)
    : { header: first, ...(await scanRecords(file, (record, line) => log.take(record, line), start, stop)) };
  const transcript = log.finish();

  if (start && log.hasRemoval) return read({ ...source, start: 0 });
  // A result is stored in its reply and again after it. Without the reply, the gauge would count it twice.
  if (start && transcript.context[0]?.role === "tool" && !transcript.history.some((entry) => entry.promptTokens)) {
    return read(widened(source, end));
  }
  const cwd = await cwdOf(projectOf(file));
  return {
    ...withTools(transcript, geminiTools, cwd),
    file,
    id: text(header.sessionId),
    cwd,
    title: log.title,
    model: log.model,
    span: { start, end },
    broken,
    readOnly: whyReadOnly(header, isDocument),
    ...describeNovelties(header, log),
    fold: async (fold) => ({ append: [foldRecord(log, transcript.context[fold.cut], fold)] }),
    undo: async (compaction, mark) => ({ append: [undoRecord(log, compaction, mark)] }),
  };
}

function whyReadOnly(header: Json, isDocument: boolean): string | undefined {
  if (header.kind === "subagent") return "This is a subagent's transcript, which Gemini CLI cannot resume.";
  if (isDocument) return "This session has Gemini CLI's older format. Resume it once, and Gemini CLI converts it.";
  return undefined;
}

/** Gemini CLI records no version, so a newer one shows only by what it adds. */
function describeNovelties(header: Json, { unknownEdit }: Log): Pick<Session, "untested" | "unknownShape"> {
  const field = Object.keys(header).find((name) => !HEADER_FIELD.test(name));
  return {
    untested:
      field && `This session is from an untested version of Gemini CLI: its header has the new field "${field}".`,
    unknownShape: describeUnknownShape("Gemini CLI", unknownEdit && `an edit, ${unknownEdit}`),
  };
}
