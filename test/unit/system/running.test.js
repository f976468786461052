// Whether a session is running, where there is no /proc to ask.
import assert from "node:assert/strict";
import childProcess from "node:child_process";
import { once } from "node:events";
import fs, { readFileSync } from "node:fs";
import path, { join } from "node:path";
import { which } from "../../../scripts/tools/install.js";
import { commit, drain } from "../../../src/engine/deliver.ts";
import { macos } from "../../../src/files/system/macos.ts";
import { windows } from "../../../src/files/system/windows.ts";
import { writeSession } from "../../support/sessions/index.js";
import { liveOf, useScratch } from "../agents/helpers.js";
import { accepted, assertOutcome, SCRIPT } from "../engine/helpers.js";
import { standIn, useSystem } from "./helpers.js";

const failure = (fields) => Object.assign(new Error("It failed."), fields);

function withLockFile(place, options) {
  const built = writeSession("codex", place, SCRIPT, options);
  const lock = place.scratch.write(join(place.home, ".codex/thread-writer-locks", `${built.sessionId}.lock`), "");
  return Object.assign(built, { lock });
}

for (const [name, other] of Object.entries({ macOS: macos, Windows: windows })) {
  describe(`agents that leave no sign, on ${name}`, () => {
    const place = useScratch();
    useSystem({ ...other, paths: path });

    for (const format of ["pi", "gemini-cli", "qwen-code"]) {
      it(`cannot tell whether ${format} runs`, async () => {
        // Qwen Code announces itself here, but not when it runs headless.
        fs.mkdirSync(join(place.home, ".qwen/sessions"), { recursive: true });
        assert.equal(await liveOf(writeSession(format, place, SCRIPT)), null);
      });
    }

    it("sees a Qwen Code that serves an editor, by its note for the session", async () => {
      const built = writeSession("qwen-code", place, SCRIPT);
      const { pid } = process;
      place.scratch.write(join(place.home, `.qwen/sessions/${pid}-0a1b2c3d.json`), { pid, sessionId: built.sessionId });
      assert.equal(await liveOf(built), true);
    });
  });
}

describe("who holds a file on macOS", () => {
  const place = useScratch();
  useSystem(macos);
  const lsofGives = (error, output = "", complaint = "") =>
    standIn(childProcess, "execFile", (_program, _args, _options, done) =>
      setTimeout(done, 20, error, output, complaint),
    );

  it("queues a fold while Codex has its lock open, and applies it though the file stays", async () => {
    const built = withLockFile(place);
    lsofGives(failure({ code: 1 }), `p412\nf9\nn/private${built.lock}\n`);
    assertOutcome(await commit(await accepted(built)), "queued");
    lsofGives(failure({ code: null, killed: true }));
    assertOutcome(await drain(built.file), "queued");
    lsofGives(failure({ code: 1 }), "p412\nf9\nn/Users/me/.codex/thread-writer-locks/another.lock\n");
    assert.equal(await liveOf(built), false);
    assertOutcome(await drain(built.file), "committed");
  });

  it("cannot tell if lsof is missing or fails", async () => {
    const built = withLockFile(place);
    lsofGives(failure({ code: "ENOENT" }));
    assert.equal(await liveOf(built), null);
    lsofGives(failure({ code: 1 }), "", "lsof: can't get PID byte count");
    assert.equal(await liveOf(built), null);
  });

  it("asks lsof once for many lock files", async () => {
    const locks = [1, 2, 3].map((number) => withLockFile(place, { number }).lock);
    const lsof = lsofGives(failure({ code: 1 }), `p412\nf9\nn${locks[1]}\n`);
    assert.deepEqual(await Promise.all(locks.map(macos.isLocked)), [false, true, false]);
    assert.equal(lsof.mock.callCount(), 1);
  });

  it("replaces a plain log that is open for reading, but not one that is open for writing", async () => {
    const built = writeSession("chat", place, SCRIPT);
    const bytes = readFileSync(built.file);
    lsofGives(null, "p412\nf3\nar\np413\nf3\naw\n");
    await assert.rejects(commit(await accepted(built)), /Another program is writing/);
    for (const error of [{ code: "ENOENT" }, { code: null, killed: true }]) {
      lsofGives(failure(error));
      await assert.rejects(commit(await accepted(built)), /Another program is writing/);
    }
    assert.deepEqual(readFileSync(built.file), bytes);
    lsofGives(null, "p412\nf3\nar\n");
    assertOutcome(await commit(await accepted(built)), "committed");
  });

  // Linux's lsof is the same program, with the same options and output.
  if (which("lsof")) {
    it("understands the real lsof, which is to leave out our own descriptors", async () => {
      const { lock } = withLockFile(place);
      const ours = fs.openSync(lock, "a");
      const holder = place.scratch.spawn("sh", ["-c", 'exec 3>>"$0"; echo; exec sleep 600', lock]);
      const ask = () => Promise.all([macos.isLocked(lock), macos.isOpenForWriting(lock)]);
      await once(holder.stdout, "data");
      assert.deepEqual(await ask(), [true, true]);
      await new Promise((resolve) => holder.once("close", resolve).kill());
      assert.deepEqual(await ask(), [false, false]);
      fs.closeSync(ours);
    });
  }
});

describe("who holds a file on Windows", () => {
  const place = useScratch();
  useSystem({ ...windows, paths: path });

  for (const [code, expected] of Object.entries({ EBUSY: true, ENOENT: false, EPERM: null })) {
    it(`takes ${code}, on opening Codex's lock unshared, for ${expected}`, async () => {
      const built = withLockFile(place);
      const { openSync } = fs;
      standIn(fs, "openSync", (file, ...rest) => {
        if (file === built.lock) throw failure({ code });
        return openSync(file, ...rest);
      });
      assert.equal(await liveOf(built), expected);
    });
  }
});
