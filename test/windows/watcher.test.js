// The watcher on Windows' own change notices. Wine sends none when a watched folder is deleted.
import assert from "node:assert/strict";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { commit } from "../../src/engine/deliver.ts";
import { Watcher } from "../../src/engine/watch/watcher.ts";
import { turn, turns, writeSession } from "../support/sessions/index.js";
import { until } from "../support/until.js";
import { accepted, KEEP_ONE } from "../unit/engine/helpers.js";
import { silenceFolders, useSystem } from "../unit/system/helpers.js";
import { AGENT_FORMATS, usePlace } from "./place.js";

describe("the watcher on Windows", () => {
  let watcher;
  // It has to let go of the folders before they are removed.
  afterEach(() => watcher.close());
  const place = usePlace();
  useSystem({});
  async function watch() {
    watcher = new Watcher([place.workspace], KEEP_ONE, { onChange() {}, onError() {} });
    await watcher.rescan();
  }

  it("finds the session that OpenCode adds to its open database, of which the folder tells nothing", async () => {
    const folder = join(place.home, ".local", "share", "opencode");
    mkdirSync(folder, { recursive: true });
    const database = new DatabaseSync(join(folder, "opencode.db"));
    try {
      database.exec(`PRAGMA journal_mode = WAL;
        CREATE TABLE session (id, parent_id, directory, title, revert, time_updated, time_archived);
        CREATE TABLE message (id, session_id, time_created, time_updated, data);
        CREATE TABLE part (id, message_id, session_id, data)`);
      silenceFolders();
      await watch();
      const insert = database.prepare("INSERT INTO session (id, directory, title) VALUES ('ses_1', ?, 'Totals')");
      insert.run(place.workspace.toLowerCase().replaceAll("\\", "/"));
      const file = join(folder, "opencode.db#ses_1");
      await until("the session", () => watcher.sessions.has(file));
      assert.equal((await place.ask("status", file.toLowerCase())).title, "Totals");
    } finally {
      database.close();
    }
  });

  for (const format of AGENT_FORMATS) {
    it(`follows ${format} from before its folders exist, through a turn and a fold, until it is deleted`, async () => {
      await watch();
      const built = writeSession(format, place, turns(4));
      const tokens = () => watcher.sessions.get(built.file)?.status.tokens;
      const first = await until("the new session", tokens);
      built.append([turn(5, { resultChars: 20_000 })]).append([turn(6)]);
      await until("the turns", () => tokens() > first + 9000);
      assert.equal((await commit(await accepted(built))).outcome, "committed");
      await until("the fold", () => tokens() < first + 9000);
      rmSync(built.file);
      await until("the session to go", () => !watcher.sessions.size);
    });
  }
});
