import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { explain } from "../../../src/core/explain-error.ts";
import { commit, undo } from "../../../src/engine/deliver.ts";
import { readFromEnd } from "../../../src/engine/watch/tail-reader.ts";
import { Watcher } from "../../../src/engine/watch/watcher.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { until } from "../../support/until.js";
import { useScratch } from "../agents/helpers.js";
import { accepted, KEEP_ONE, SCRIPT } from "./helpers.js";

const AGENTS = ["claude-code", "pi", "codex", "gemini-cli", "qwen-code", "chat-anima"];

describe("the watcher", () => {
  const place = useScratch();
  let watcher;
  let errors;
  let gone;
  async function watch(workspaces = [place.workspace]) {
    [errors, gone] = [[], []];
    watcher = new Watcher(workspaces, KEEP_ONE, {
      onChange: (file, now) => now || gone.push(file),
      onError: (error) => errors.push(error.message),
    });
    await watcher.rescan();
  }
  afterEach(() => watcher.close());

  const files = () => [...watcher.sessions.keys()].sort();
  const seen = ({ file }, check) =>
    until(`a change of ${file}`, () => watcher.sessions.has(file) && check(watcher.sessions.get(file)), 10_000);
  const caughtUp = (built) =>
    seen(built, ({ reading }) => reading.end === readFileSync(built.file).length).then(() =>
      watcher.sessions.get(built.file),
    );

  for (const format of AGENTS) {
    it(`finds ${format}'s sessions when its folders appear later, and again after they were removed`, async () => {
      await watch();
      const first = writeSession(format, place, SCRIPT);
      assert.equal((await caughtUp(first)).status.recordedTokens, first.recordedTokens);
      const inner = writeSession(format, { ...place, workspace: join(place.workspace, "a", "b") }, SCRIPT, {
        number: 2,
      });
      await caughtUp(inner);

      rmSync(join(place.home, first.file.slice(place.home.length).split("/")[1]), { recursive: true });
      await until("the sessions to go", () => !files().length, 10_000);
      assert.deepEqual([...new Set(gone)].sort(), [first.file, inner.file].sort());
      await caughtUp(writeSession(format, place, SCRIPT, { number: 3 }));
    });

    it(`follows ${format} through turns, a fold, an undo and a rewrite to what a fresh read gives`, async () => {
      const built = writeSession(format, place, SCRIPT);
      const original = readFileSync(built.file);
      await watch();
      const changes = [
        () => built.append(turns(2, { from: 5 })),
        async () => commit(await accepted(built)),
        () => built.append([turn(7)]),
        () => undo(built.file),
        () => built.compact?.("Seven totals."),
        () => built.append([turn(8)]),
        () => writeFileSync(built.file, original),
      ];
      for (const change of changes) {
        await change();
        const { reading } = await caughtUp(built);
        const fresh = await readFromEnd(built.file, KEEP_ONE);
        assert.deepEqual([reading.recordedTokens, reading.typedAt], [fresh.recordedTokens, fresh.typedAt], `${change}`);
        assert.ok(Math.abs(reading.tokens - fresh.tokens) < 50, `${reading.tokens} is not ${fresh.tokens}`);
      }
    });
  }

  it("covers every folder of the workspace, and no other", async () => {
    const at = (name, number) =>
      writeSession("pi", { ...place, workspace: join(place.scratch.root, name) }, SCRIPT, { number });
    await watch([place.workspace, join(place.scratch.root, "second")]);
    at("third", 1);
    const own = [at("workspace", 2), at("second", 3)];
    for (const built of own) await caughtUp(built);
    await watcher.rescan();
    assert.deepEqual(files(), own.map(({ file }) => file).sort());
  });

  it("finds a chat log at the top at once, and one in a subfolder at the next rescan", async () => {
    mkdirSync(join(place.workspace, "logs"));
    await watch();
    await caughtUp(writeSession("chat-array", place, SCRIPT));
    const inner = writeSession("chat", { ...place, workspace: join(place.workspace, "logs") }, SCRIPT);
    await watcher.rescan();
    await caughtUp(inner.append([turn(5)]));
  });

  it("does not blame the disk when the system has no more watchers", () => {
    const error = Object.assign(new Error("ENOSPC"), { code: "ENOSPC", syscall: "watch", path: "/srv/shop" });
    assert.match(explain(error), /^Cannot watch \/srv\/shop: the system's limit on file watchers/);
  });

  it("never takes up a subagent", async () => {
    await watch();
    const main = writeSession("claude-code", place, SCRIPT);
    const sidechain = readFileSync(main.file, "utf8").replaceAll('"isSidechain":false', '"isSidechain":true');
    place.scratch.write(join(dirname(main.file), "agent-1.jsonl"), sidechain);
    place.scratch.write(join(dirname(main.file), main.sessionId, "subagents", "agent-2.jsonl"), sidechain);
    writeSession("codex", place, SCRIPT, { meta: { source: { subagent: "review" } } });
    writeSession("gemini-cli", place, SCRIPT, { kind: "subagent" });
    await caughtUp(main);
    await watcher.rescan();
    assert.deepEqual(files(), [main.file]);
  });

  it("moves to the new file when Codex reverts a thread", async () => {
    const first = writeSession("codex", place, SCRIPT);
    await watch();
    const id = first.sessionId;
    const base = {
      thread_id: id,
      end_ordinal_exclusive: first.ordinal,
      end_byte_offset: readFileSync(first.file).length,
    };
    const file = first.file.replace(".jsonl", "_00000002-0000-4000-8000-000000000000.jsonl");
    writeSession("codex", place, [turn(5)], { number: 2, file, meta: { id, history_base: base } });
    await until("the old file to go", () => files().join() === file, 10_000);
  });

  it("waits for the rest of a line, and reports a bad file without losing the others", async () => {
    const built = writeSession("pi", place, SCRIPT);
    const { length } = readFileSync(built.file);
    const whole = readFileSync(built.append([turn(5, { steps: 0 })]).file);
    writeFileSync(built.file, whole.subarray(0, length + 30));
    place.scratch.write("notes.session.json", "Buy milk.");
    await watch();
    appendFileSync(built.file, whole.subarray(length + 30));
    assert.equal((await caughtUp(built)).status.recordedTokens, built.recordedTokens);
    assert.match(errors.join(), /notes\.session\.json is not a session/);
  });
});
