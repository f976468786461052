// The built CLI, killed, raced and starved of disk for real.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { commit, drainAll, undo } from "../../src/engine/deliver.ts";
import { CLI, foldcheck } from "../support/cli.js";
import { writeSession } from "../support/sessions/index.js";
import { read, useScratch } from "../unit/agents/helpers.js";
import { accepted, assertOutcome, holdOpen, SCRIPT, said, summariesIn } from "../unit/engine/helpers.js";

const KILLER = fileURLToPath(new URL("../support/killer.cjs", import.meta.url));
const FULL_DISK = fileURLToPath(new URL("../support/full-disk.cjs", import.meta.url));
const COMMIT = ["--commit", "--keep-turns", "1", "--json"];
const commitApproved = (stored) => commit(stored, { by: "person", verdict: stored.verdict });

describe("a process that is killed at each step", () => {
  const place = useScratch();

  /** Runs the command from the same start, dying one step later each time, and the next start's recovery after it. */
  async function eachKill(built, args, prepare, check) {
    const bytes = readFileSync(built.file);
    const store = join(place.home, ".foldcheck");
    for (let step = 1; ; step++) {
      rmSync(store, { recursive: true, force: true });
      writeFileSync(built.file, bytes);
      await prepare();
      const env = { KILL_AT: String(step) };
      const { status, stderr } = await place.scratch.run(process.execPath, ["-r", KILLER, CLI, ...args], { env });
      if (status !== null) return assert.ok(status === 0 && step > 4, `it ended before step ${step}: ${stderr}`);
      // Ages the dead process's lock, which would otherwise take some seconds to expire.
      for (const lock of readdirSync(join(store, "locks"))) utimesSync(join(store, "locks", lock), 0, 0);
      await drainAll(assert.ifError);
      assert.deepEqual((await read(built)).broken, [], `step ${step}`);
      await check(`step ${step}`);
    }
  }

  for (const format of ["claude-code", "codex", "chat"]) {
    it(`leaves ${format} with the old context, or a whole fold that can be undone`, async () => {
      const built = writeSession(format, place, SCRIPT);
      const before = await said(built);
      const { summary, cut } = await accepted(built);
      const tail = (await read(built)).context.slice(cut).map(({ content }) => content);
      const states = new Set();
      await eachKill(
        built,
        ["compact", built.file, ...COMMIT],
        () => {},
        async (step) => {
          const summaries = await summariesIn(built);
          states.add(summaries.length);
          if (summaries.length) {
            assert.deepEqual([summaries, await said(built)], [[summary], tail], step);
            assertOutcome(await undo(built.file), "undone");
          }
          assert.deepEqual(await said(built), before, step);
        },
      );
      assert.equal(states.size, 2);
      assert.deepEqual(readdirSync(dirname(built.file)), [basename(built.file)]);
    });
  }

  it("leaves an undo made or not made", async () => {
    const built = writeSession("pi", place, SCRIPT);
    const before = await said(built);
    const ticket = await accepted(built);
    await eachKill(
      built,
      ["undo", built.file],
      () => commitApproved(ticket),
      async (step) => {
        if ((await summariesIn(built)).length) assertOutcome(await undo(built.file), "undone");
        assert.deepEqual([await said(built), await summariesIn(built)], [before, []], step);
      },
    );
  });

  it("applies a queued fold exactly once", async () => {
    const built = writeSession("claude-code", place, SCRIPT);
    const ticket = await accepted(built);
    async function queue() {
      const close = holdOpen(place, built);
      assertOutcome(await commitApproved(ticket), "queued");
      await close();
    }
    await eachKill(built, ["apply"], queue, async (step) => {
      assert.deepEqual(
        (await read(built)).compactions.map(({ summary }) => summary),
        [ticket.summary],
        step,
      );
    });
  });

  it("holds up the next process only until its lock has expired", async () => {
    const { file } = writeSession("pi", place, SCRIPT);
    await place.scratch.run(process.execPath, ["-r", KILLER, CLI, "compact", file, ...COMMIT], {
      env: { KILL_AT: "1" },
    });
    assert.equal(readdirSync(join(place.home, ".foldcheck/locks")).length, 1);
    assertOutcome((await foldcheck(place.scratch, "compact", file, ...COMMIT)).json, "committed");
  });
});

describe("commits that race", () => {
  const place = useScratch();

  for (const format of ["claude-code", "pi", "codex", "chat"]) {
    it(`give ${format} one fold, from two windows and two CLIs of which one has another store`, async () => {
      const built = writeSession(format, place, SCRIPT);
      const before = await said(built);
      const tickets = [await accepted(built), await accepted(built)];
      const cli = async (env) => {
        const { stdout } = await place.scratch.run(process.execPath, [CLI, "compact", built.file, ...COMMIT], { env });
        return JSON.parse(stdout);
      };
      // A plain log's original is in the store of whoever folded it.
      const other = format === "chat" ? {} : { FOLDCHECK_HOME: join(place.home, "other") };
      const results = await Promise.all([
        cli(),
        cli(other),
        ...tickets.map((ticket) => sleep(250).then(() => commitApproved(ticket))),
      ]);
      assert.equal(results.filter(({ outcome }) => outcome === "committed").length, 1, JSON.stringify(results));
      assert.equal((await read(built)).compactions.length, 1);
      assertOutcome(await undo(built.file), "undone");
      assert.deepEqual(await said(built), before);
    });

    it(`lose no turn that ${format} appends all the while`, async () => {
      const built = writeSession(format, place, SCRIPT);
      const notes = [];
      // A fold may give way to a busy writer, and Pi's writer branches past one that it has not read. So until a fold
      // is in force, the race is run again with a writer that pauses for longer and reads the file before each turn.
      for (let pause = 60; (await read(built)).compactions.length === 0; pause *= 2) {
        assert.ok(pause < 20_000, "no fold was made");
        const child = place.scratch.spawn(process.execPath, [CLI, "compact", built.file, ...COMMIT], {
          stdio: "ignore",
        });
        const closed = once(child, "close");
        while (child.exitCode === null) {
          notes.push(`Note ${notes.length}.`);
          if (pause === 60) built.store(built.prompt(notes.at(-1)));
          else built.append([{ prompt: notes.at(-1) }]);
          await sleep(notes.length % 3 ? 5 : pause);
        }
        assert.ok([0, 1].includes((await closed)[0]));
      }
      assert.equal((await read(built)).compactions.length, 1);
      assertOutcome(await undo(built.file), "undone");
      assert.deepEqual((await said(built)).filter((text) => text.startsWith("Note")).sort(), notes.sort());
    });
  }
});

if (process.platform === "linux") {
  describe("a disk with no room", () => {
    const place = useScratch();

    it("gives a clear error at a file size limit inside the write, which is taken back", async () => {
      const { file } = writeSession("claude-code", place, SCRIPT);
      const bytes = readFileSync(file);
      const limit = `--fsize=${bytes.length + 900}`;
      const { status, stdout } = await place.scratch.run("prlimit", [
        limit,
        process.execPath,
        CLI,
        "compact",
        file,
        ...COMMIT,
      ]);
      assertOutcome(JSON.parse(stdout), "kept", /may not grow any larger/);
      assert.deepEqual([status, readFileSync(file)], [1, bytes]);
      assertOutcome((await foldcheck(place.scratch, "compact", file, ...COMMIT)).json, "committed");
    });

    // The disk is a small one in memory, mounted in a namespace of the test's own, and filled but for one page.
    // Where the system allows no such mount, a preloaded module refuses the writes as that disk would.
    const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", tmpdir()]).status === 0;
    const RUN = `"$@"; status=$?; cp disk/session after; ls disk > listing; exit $status`;
    const FILL = `
      mount -t tmpfs -o size=256k none disk && cp "$0" disk/session && head -c 4096 /dev/zero > disk/page
      cat /dev/zero > disk/filler 2> /dev/null; rm disk/page`;
    const [shell, ...onFullDisk] = canMount
      ? ["unshare", "-rm", "sh", "-c", `${FILL}; ${RUN}`]
      : ["sh", "-c", `cp "$0" disk/session; ${RUN}`];
    const preload = canMount ? [] : ["-r", FULL_DISK];
    const CASES = [
      ["codex", "the session's", "session"],
      ["chat", "the session's", "session"],
      ["chat", "the store's", "store"],
    ];
    for (const [format, whose, full] of CASES) {
      it(`leaves ${format} as it was when ${whose} disk is full`, async () => {
        const built = writeSession(format, place, SCRIPT);
        const bytes = readFileSync(built.file);
        const disk = join(place.workspace, "disk");
        mkdirSync(disk);
        const [file, env] = full === "store" ? [built.file, { FOLDCHECK_HOME: disk }] : [join(disk, "session"), {}];
        const command = [process.execPath, ...preload, CLI, "compact", file, ...COMMIT];
        const { status, stdout } = await place.scratch.run(shell, [...onFullDisk, built.file, ...command], { env });
        assertOutcome(JSON.parse(stdout), "kept", /the disk is full/);
        assert.equal(status, 1);
        assert.deepEqual([readFileSync(built.file), readFileSync(join(dirname(disk), "after"))], [bytes, bytes]);
        assert.doesNotMatch(readFileSync(join(dirname(disk), "listing"), "utf8"), /foldcheck-tmp/);
      });
    }
  });
}
