import { stat } from "node:fs/promises";
import { InputError } from "../../core/errors.ts";
import { count, object, objects, text, tryParse } from "../../core/json.ts";
import { readText } from "../../files/documents.ts";
import { storageOf } from "../../files/paths.ts";
import type { Session, Source } from "../agent.ts";
import { withTools } from "../tools/reader.ts";
import { querySession, type StoredSession } from "./queries.ts";
import { isExport } from "./recognise.ts";
import { replay } from "./replay.ts";
import { opencodeTools } from "./tools.ts";
import { toRow } from "./version-2.ts";

const READ_ONLY = "OpenCode sessions can't be committed to yet: Foldcheck only reads them.";

async function readExport(file: string): Promise<StoredSession> {
  const document = object(tryParse(await readText(file)));
  if (!document.info) throw new InputError(`${file} starts like an OpenCode export, but is not valid JSON.`);
  const session = object(document.info);
  const rows = objects(document.messages).map((message) => {
    if (message.type) return toRow(message);
    const info = object(message.info);
    return { id: text(info.id), time: count(object(info.time).created), info, parts: objects(message.parts) };
  });
  return { session: { ...session, ...object(session.location) }, rows };
}

export async function read({ file, head }: Source): Promise<Session> {
  const storage = storageOf(file);
  const { session, rows: stored } = isExport(head.text)
    ? await readExport(storage)
    : await querySession(storage, file.slice(storage.length + 1));
  // Messages that the person has undone stay until the next prompt.
  const undoneAt = stored.findIndex(({ id }) => id === object(session.revert).messageID);
  const rows = undoneAt < 0 ? stored : stored.slice(0, undoneAt);
  const newest = rows.findLast(({ info }) => info.modelID && info.summary !== true)?.info;
  const refuse = () => Promise.reject(new InputError(READ_ONLY));
  return {
    ...withTools(replay(rows), opencodeTools, text(session.directory)),
    file,
    id: text(session.id),
    cwd: text(session.directory) || undefined,
    title: text(session.title) || undefined,
    model: text(newest?.modelID) || undefined,
    provider: text(newest?.providerID) || undefined,
    span: { start: 0, end: (await stat(storage)).size },
    broken: rows.flatMap(({ info }, index) => (info.role ? [] : index + 1)),
    readOnly: READ_ONLY,
    fold: refuse,
    undo: refuse,
  };
}
