import assert from "node:assert/strict";
import fs, { mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import promises from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { dirname, join } from "node:path";
import { mock } from "node:test";
import { agents } from "../../../src/agents/index.ts";
import { findSessions } from "../../../src/engine/watch/discovery.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { found, read, useScratch } from "./helpers.js";

const AGENTS = ["claude-code", "pi", "codex", "gemini-cli", "qwen-code"];
const SCRIPT = turns(1);

describe("finding sessions", () => {
  const place = useScratch();
  afterEach(() => {
    mock.restoreAll();
    syncBuiltinESMExports();
  });
  const writeAll = (where = place) => AGENTS.map((format) => writeSession(format, where, SCRIPT).file);

  /** Notes each file that is opened, and the bytes that are read. */
  function countReads() {
    const reads = { files: [], bytes: 0 };
    const [{ openSync, readSync }, { readFile }] = [fs, promises];
    mock.method(promises, "readFile", (file, ...rest) => {
      reads.files.push(file);
      return readFile(file, ...rest);
    });
    mock.method(fs, "openSync", (file, ...rest) => {
      reads.files.push(file);
      return openSync(file, ...rest);
    });
    mock.method(fs, "readSync", (...args) => {
      const bytes = readSync(...args);
      reads.bytes += bytes;
      return bytes;
    });
    syncBuiltinESMExports();
    return reads;
  }

  it("reads only the heads of 5,000 files, and none of them again", async () => {
    const own = writeAll();
    mkdirSync(`${place.workspace}-other`);
    for (const format of AGENTS) {
      const { file } = writeSession(format, { ...place, workspace: `${place.workspace}-other` }, SCRIPT, { number: 2 });
      const head = readFileSync(file).subarray(0, 2000);
      for (let copy = 0; copy < 1000; copy++) {
        const name = file.replace(/\.jsonl$/, `-${copy}.jsonl`);
        writeFileSync(name, head);
        // A hole of 1 MB, which takes no room on disk.
        truncateSync(name, 2 ** 20);
      }
    }
    const reads = countReads();
    assert.deepEqual(await found(place.workspace), own.sort());
    assert.ok(reads.bytes > 0 && reads.bytes < 5000 * 16 * 2 ** 10, `${reads.bytes} bytes were read`);
    reads.files.length = 0;
    assert.deepEqual(await found(place.workspace), own);
    assert.deepEqual(
      reads.files.filter((file) => file.endsWith(".jsonl")),
      [],
    );
  });

  it("lists a session that was resumed after its folder was renamed", async () => {
    const old = { ...place, workspace: `${place.workspace}-old` };
    const sessions = ["claude-code", "codex", "qwen-code"].map((format) => writeSession(format, old, SCRIPT));
    assert.deepEqual(await found(place.workspace), []);
    for (const built of sessions) {
      Object.assign(built, { workspace: place.workspace }).append(SCRIPT);
      assert.equal((await read(built)).cwd, place.workspace);
    }
    const pi = writeSession("pi", old, SCRIPT, { file: writeSession("pi", place, []).file });
    assert.deepEqual(await found(place.workspace), [...sessions, pi].map(({ file }) => file).sort());
  });

  it("is not held up by a folder that cannot be listed, or by files that are no sessions", async () => {
    const [claude, pi] = ["claude-code", "pi"].map((format) => writeSession(format, place, SCRIPT).file);
    place.scratch.write(join(place.home, ".codex/sessions"), "a file where a folder should be");
    mkdirSync(join(place.home, ".qwen"));
    symlinkSync("projects", join(place.home, ".qwen/projects"));
    place.scratch.write(join(dirname(claude), "noise.jsonl"), "\0\0\0");
    symlinkSync("nowhere", join(dirname(pi), "dangling.jsonl"));
    assert.deepEqual(await found(place.workspace), [claude, pi]);
  });

  for (const method of ["folders", "sessionsAt"]) {
    it(`reports an agent whose ${method} fails, and lists the others`, async () => {
      const files = writeAll();
      const denied = Object.assign(new Error("denied"), { code: "EACCES" });
      mock.method(
        agents.find(({ id }) => id === "codex"),
        method,
        () => Promise.reject(denied),
      );
      const errors = [];
      const sessions = await findSessions({ workspaces: [place.workspace], chatGlobs: [] }, (e) => errors.push(e));
      assert.deepEqual(
        sessions.map(({ file }) => file).sort(),
        files.filter((file) => !file.includes(".codex")).sort(),
      );
      assert.deepEqual(errors, [denied]);
    });
  }

  it("matches a workspace that the agent reached through a link, with spaces and another script", async () => {
    const [real, link] = ["мой проект 店", "short cut"].map((name) => join(place.scratch.root, name));
    mkdirSync(real);
    symlinkSync(real, link);
    const files = writeAll({ ...place, workspace: link });
    assert.deepEqual(await found(real), files.sort());
  });

  it("follows each agent's variable for its folder", async () => {
    const home = join(place.scratch.root, "other home");
    const files = writeAll({ ...place, home });
    Object.assign(process.env, {
      CLAUDE_CONFIG_DIR: join(home, ".claude"),
      PI_CODING_AGENT_DIR: join(home, ".pi/agent"),
      CODEX_HOME: join(home, ".codex"),
      GEMINI_CLI_HOME: home,
      QWEN_HOME: join(home, ".qwen"),
    });
    assert.deepEqual(await found(place.workspace), files.sort());
  });
});
