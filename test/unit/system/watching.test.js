// The watcher under what macOS and Windows are documented to do.
import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import fs, { appendFileSync, mkdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import path, { join } from "node:path";
import { mock } from "node:test";
import { opencode } from "../../../src/agents/opencode/index.ts";
import { findCurrentSession } from "../../../src/engine/watch/locate.ts";
import { Watcher } from "../../../src/engine/watch/watcher.ts";
import { AppendWatch } from "../../../src/files/append-watch.ts";
import { FolderWatch } from "../../../src/files/folder-watch.ts";
import { system } from "../../../src/files/system/index.ts";
import { macos } from "../../../src/files/system/macos.ts";
import { windows } from "../../../src/files/system/windows.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { until } from "../../support/until.js";
import { useScratch } from "../agents/helpers.js";
import { KEEP_ONE, SCRIPT } from "../engine/helpers.js";
import { silenceFolders, standIn, useSystem } from "./helpers.js";

/** The files of these tests are real, so their paths stay this system's. */
const SYSTEMS = { macOS: { ...macos, paths: path }, Windows: { ...windows, paths: path } };

for (const [name, other] of Object.entries(SYSTEMS)) {
  describe(`a file that is kept open on ${name}`, () => {
    let watcher;
    afterEach(() => watcher.close());
    const place = useScratch();
    useSystem(other);
    async function watch() {
      silenceFolders();
      watcher = new Watcher([place.workspace], KEEP_ONE, { onChange() {}, onError() {} });
      await watcher.rescan();
    }
    const caughtUp = ({ file }) =>
      until("the gauge", () => watcher.sessions.get(file)?.reading.end === readFileSync(file).length, 20_000);

    it("is followed, also after another file has taken its name", async () => {
      const built = writeSession("codex", place, SCRIPT);
      await watch();
      await caughtUp(built.append([turn(5)]));
      renameSync(writeSession("codex", place, turns(1), { file: join(place.home, "new") }).file, built.file);
      await caughtUp(built);
      await caughtUp(built.append([turn(6)]));
    });

    it("is followed once Codex resumes it, however many sessions are newer", async () => {
      system.openFileWatch = { ...system.openFileWatch, limit: 1 };
      const [old] = [1, 2].map((number) => writeSession("codex", place, SCRIPT, { number }));
      utimesSync(old.file, 1, 1);
      const locks = join(place.home, ".codex", "thread-writer-locks");
      mkdirSync(locks);
      await watch();
      const started = mock.method(system.openFileWatch, "start");
      writeFileSync(join(locks, `${old.sessionId}.lock`), "");
      await until("the file's own watch", () => started.mock.calls.at(-1)?.arguments[0] === old.file, 20_000);
      await watcher.rescan();
      await caughtUp(old.append([turn(5)]));
    });

    it("is found if it was still empty when it appeared", async () => {
      const built = writeSession("codex", place, SCRIPT);
      const records = readFileSync(built.file);
      fs.rmSync(built.file);
      await watch();
      const started = mock.method(system.openFileWatch, "start");
      writeFileSync(built.file, "");
      await until("the file's own watch", () => started.mock.callCount(), 20_000);
      appendFileSync(built.file, records);
      await caughtUp(built);
    });

    it("is looked into if it is the log of OpenCode's database, which has no session of ours yet", async () => {
      const log = place.scratch.write(join(place.home, ".local/share/opencode/opencode.db-wal"), "");
      await watch();
      const asked = mock.method(opencode, "sessionsAt");
      appendFileSync(log, "a page");
      await until("a look", () => asked.mock.calls.some((call) => call.arguments[0] === log), 20_000);
    });
  });
}

describe("the files that are watched by themselves", () => {
  const place = useScratch();
  const watched = new Set();
  const start = (file) => watched.add(path.basename(file)) && (() => watched.delete(path.basename(file)));
  useSystem({ openFileWatch: { limit: 2, start } });

  it("are the few that changed last, and none after the end", async () => {
    const [a, b, c, other] = ["a.jsonl", "b.jsonl", "c.jsonl", "d.js"].map((name) => place.scratch.write(name, ""));
    const appends = new AppendWatch(() => {}, assert.ifError);
    await appends.cover([a, b, c], []);
    assert.deepEqual([...watched].sort(), ["a.jsonl", "b.jsonl"]);
    for (const file of [b, c, other]) appends.add(file);
    assert.deepEqual([...watched].sort(), ["b.jsonl", "c.jsonl"]);
    appends.close();
    appends.add(a);
    assert.equal(watched.size, 0);
  });
});

describe("a rollout whose time of change stands still, on Windows", () => {
  const place = useScratch();
  useSystem(SYSTEMS.Windows);

  it("is still the session that was typed in last", async () => {
    const shorter = writeSession("pi", place, turns(2));
    const rollout = writeSession("codex", place, turns(9));
    const [start, now] = [new Date(rollout.records()[0].timestamp), new Date(shorter.now())];
    utimesSync(rollout.file, start, start);
    utimesSync(shorter.file, now, now);
    assert.equal(await findCurrentSession(place.workspace), rollout.file);
  });
});

describe("a folder's watch on Windows", () => {
  const place = useScratch();
  useSystem(windows);

  /** Watches the folder with a stand-in for the system, whose `report` passes on an event while the watcher is open. */
  async function watch(folder) {
    const seen = { watchers: [], files: [], shapes: 0 };
    standIn(fs, "watch", (_path, listener) => {
      const watcher = Object.assign(new EventEmitter(), { isOpen: true });
      watcher.close = () => Object.assign(watcher, { isOpen: false });
      watcher.report = (...event) => watcher.isOpen && listener(...event);
      seen.watchers.push(watcher);
      return watcher;
    });
    seen.watch = new FolderWatch({ onFile: (file) => seen.files.push(file), onShape: () => seen.shapes++ });
    await seen.watch.set([folder]);
    return seen;
  }

  it("is closed at the first of the endless events of a deleted folder, and a new folder gets a new one", async () => {
    const seen = await watch(place.workspace);
    for (let event = 0; event < 1000; event++) seen.watchers[0].report("rename", "\\\\?\\C:\\Users\\me\\workspace");
    assert.deepEqual([seen.watchers[0].isOpen, seen.shapes], [false, 1]);
    assert.equal(await seen.watch.set([place.workspace]), true);
    assert.deepEqual([seen.watchers[1].isOpen, seen.files], [true, []]);
  });

  it("sees the folder that it waits for, in whatever case that is made", async () => {
    const seen = await watch(join(place.home, ".Codex", "sessions"));
    mkdirSync(join(place.home, ".codex"));
    seen.watchers[0].report("rename", ".codex");
    assert.equal(seen.shapes, 1);
  });
});
