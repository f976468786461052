import { stat } from "node:fs/promises";
import type { DatabaseSync } from "node:sqlite";
import { InputError } from "../../core/errors.ts";
import { count, type Json, object, objects, text, tryParse } from "../../core/json.ts";
import { readText, storageOf } from "../../files/paths.ts";
import type { Session, Source } from "../agent.ts";
import { withTools } from "../tools/reader.ts";
import { withDatabase } from "./database.ts";
import { isExport } from "./recognise.ts";
import { type MessageRow, replay } from "./replay.ts";
import { opencodeTools } from "./tools.ts";

const READ_ONLY = "OpenCode sessions can't be committed to yet: Foldcheck only reads them.";

const parse = (data: unknown): Json => object(tryParse(text(data)));

function query(database: DatabaseSync, storage: string, id: string): { session: Json; rows: MessageRow[] } {
  // One transaction, so that a running OpenCode cannot write between the queries.
  database.exec("BEGIN");
  const select = "SELECT id, directory, title, revert FROM session";
  const session = id
    ? database.prepare(`${select} WHERE id = ?`).get(id)
    : database.prepare(`${select} WHERE parent_id IS NULL ORDER BY time_updated DESC`).get();
  if (!session) throw new InputError(`${storage} holds no session${id && ` with the id ${id}`}.`);

  const rows = new Map<unknown, MessageRow>();
  const messages = database.prepare("SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY 2, 1");
  for (const { id, time_created, data } of messages.iterate(text(session.id))) {
    // Messages that the person has undone stay until the next prompt.
    if (id === parse(session.revert).messageID) break;
    rows.set(id, { id: text(id), time: count(time_created), info: parse(data), parts: [] });
  }
  const parts = database.prepare("SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id");
  for (const { message_id, data } of parts.iterate(text(session.id))) rows.get(message_id)?.parts.push(parse(data));
  return { session, rows: [...rows.values()] };
}

async function readExport(file: string): Promise<{ session: Json; rows: MessageRow[] }> {
  const document = parse(await readText(file));
  if (!document.info) throw new InputError(`${file} starts like an OpenCode export, but is not valid JSON.`);
  const session = object(document.info);
  const rows = objects(document.messages).map((message) => {
    const info = object(message.info);
    return { id: text(info.id), time: count(object(info.time).created), info, parts: objects(message.parts) };
  });
  const undoneAt = rows.findIndex(({ id }) => id === object(session.revert).messageID);
  return { session, rows: undoneAt < 0 ? rows : rows.slice(0, undoneAt) };
}

export async function read({ file, head }: Source): Promise<Session> {
  const storage = storageOf(file);
  const { session, rows } = isExport(head.text)
    ? await readExport(storage)
    : await withDatabase(storage, (database) => query(database, storage, file.slice(storage.length + 1)));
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
