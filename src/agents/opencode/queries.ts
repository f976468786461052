// Reads one session's rows from the database.
import type { DatabaseSync } from "node:sqlite";
import { InputError } from "../../core/errors.ts";
import { count, type Json, object, text, tryParse } from "../../core/json.ts";
import { hasTable, type SchemaGeneration, TABLES, withDatabase } from "./database.ts";
import { choose, list } from "./listing.ts";
import type { MessageRow } from "./messages.ts";
import { toRow } from "./version-2.ts";

export interface StoredSession {
  session: Json;
  rows: MessageRow[];
  generation?: SchemaGeneration;
}

const parse = (data: unknown): Json => object(tryParse(text(data)));

function partsByMessage(database: DatabaseSync, table: string, order: string, session: string): Map<unknown, Json[]> {
  const parts = new Map<unknown, Json[]>();
  const query = database.prepare(`SELECT message_id, data FROM ${table} WHERE session_id = ? ORDER BY ${order}`);
  for (const { message_id, data } of query.iterate(session)) {
    if (!parts.get(message_id)?.push(parse(data))) parts.set(message_id, [parse(data)]);
  }
  return parts;
}

const ROWS: Record<SchemaGeneration, (database: DatabaseSync, session: string) => MessageRow[]> = {
  1(database, session) {
    const parts = partsByMessage(database, "part", "id", session);
    const query = database.prepare("SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY 2, 1");
    return Array.from(query.iterate(session), ({ id, time_created, data }) => ({
      id: text(id),
      time: count(time_created),
      info: parse(data),
      parts: parts.get(id) ?? [],
    }));
  },
  2(database, session) {
    // Where a reply has rows in this table, they stand for its content.
    const parts = hasTable(database, "session_part")
      ? partsByMessage(database, "session_part", "ordinal", session)
      : undefined;
    const query = database.prepare("SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq");
    return Array.from(query.iterate(session), ({ id, type, data }) => {
      const message = parse(data);
      return toRow({ ...message, id, type, content: parts?.get(id) ?? message.content });
    });
  },
};

/** Without an id, it is the newest session. */
export const querySession = (file: string, id: string): Promise<StoredSession> =>
  withDatabase(file, (database, generations) => {
    // One transaction, so that a running OpenCode cannot write between the queries.
    database.exec("BEGIN");
    const chosen = choose(list(database, generations), id);
    if (!chosen) throw new InputError(`${file} holds no session${id && ` with the id ${id}`}.`);
    const select = `SELECT id, directory, title, revert FROM ${TABLES[chosen.generation].sessions} WHERE id = ?`;
    const session = database.prepare(select).get(chosen.id);
    return {
      session: { ...session, revert: parse(session?.revert) },
      generation: chosen.generation,
      rows: ROWS[chosen.generation](database, chosen.id),
    };
  });
