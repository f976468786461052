import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { unwrapSummary } from "../../../src/agents/index.ts";
import { readForWrite, writeChange } from "../../../src/engine/deliver/session-writer.ts";
import { commit } from "../../../src/engine/deliver.ts";
import { Watcher } from "../../../src/engine/watch/watcher.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { until } from "../../support/until.js";
import { buildFold, conversation, essence, fold, read, typed, undo, useScratch } from "../agents/helpers.js";
import { accepted, assertOutcome, KEEP_ONE, SCRIPT } from "../engine/helpers.js";

describe("Cline's sessions", () => {
  const place = useScratch();
  const write = (options) => writeSession("cline", place, SCRIPT, options);
  const sideOf = (built) => built.beside(".compaction.json");
  const said = (text) => [{ type: "text", text }];

  it("bring back each earlier side file, also one that Cline overwrote", async () => {
    const built = write().compact("Four tasks.");
    const own = JSON.parse(readFileSync(sideOf(built), "utf8"));
    built.append(turns(2, { from: 5 }));
    await fold(built, "Task 6");
    const last = await read(built.append([turn(7)]).compact("Seven tasks."));
    assert.deepEqual(
      last.compactions.map(({ by }) => by),
      ["agent", "foldcheck", "agent"],
    );
    assert.equal(unwrapSummary(last.compactions[2].summary), "Seven tasks.");
    assert.match((await undo(built)).context[0].content, /All before Task 6/);
    await undo(built);
    const { foldcheck: _, ...restored } = JSON.parse(readFileSync(sideOf(built), "utf8"));
    assert.deepEqual(restored, { ...own, conversation_id: built.sessionId, updated_at: restored.updated_at });
    assert.deepEqual(essence((await undo(built)).context), essence(conversation(last.history)));
  });

  it("are undone with no stored state", async () => {
    const built = write().compact("Four tasks.");
    const before = await read(built.append(turns(2, { from: 5 })));
    await fold(built, "Task 6");
    rmSync(`${place.home}/.foldcheck`, { recursive: true });
    assert.deepEqual(essence((await undo(built)).context), essence(before.context));
  });

  it("ignore a side file whose last message has been taken back", async () => {
    const built = write();
    await fold(built, "Task 3");
    const document = JSON.parse(readFileSync(built.file, "utf8"));
    writeFileSync(built.file, JSON.stringify({ ...document, messages: document.messages.slice(0, 1) }));
    const { compactions, context } = await read(built);
    assert.deepEqual([compactions, context.length], [[], 1]);
  });

  it("are not written to if Cline compacts just before the write", async () => {
    const built = write();
    const seen = await readForWrite(built.file);
    const change = await buildFold(seen.session, "Task 3");
    built.compaction("Four tasks.");
    assert.equal(await writeChange(seen, change), false);
    assert.deepEqual(
      (await read(built)).compactions.map(({ by }) => by),
      ["agent"],
    );
  });

  it("queue a fold while Cline runs", async () => {
    const built = write({ manifest: { status: "running", pid: process.pid } });
    assertOutcome(await commit(await accepted(built)), "queued");
    assert.ok(!existsSync(sideOf(built)));
  });

  it("tell the agent that a line is a message's number", async () => {
    assert.match((await accepted(write())).summary, /take it as the number of a message/);
  });

  it("are read-only with a damaged side file, but not for an unknown block, which is kept", async () => {
    const damaged = write();
    writeFileSync(sideOf(damaged), '{"version":1,');
    assert.match((await read(damaged)).readOnly, /compaction\.json is damaged/);
    const newer = write({ number: 2, version: "9.0.1" });
    const { readOnly, history } = await read(newer.store([newer.message("user", [{ type: "poll", asks: "Euros?" }])]));
    assert.deepEqual(
      [readOnly, history.at(-1).kind, history.at(-1).body],
      [undefined, "unknown", '{"type":"poll","asks":"Euros?"}'],
    );
  });

  it("call only the person's own words theirs", async () => {
    const built = writeSession("cline", place, []);
    built.store([
      ...built.prompt("<mode_notice>The user switched modes.</mode_notice>\nUse cents."),
      ...built.prompt('<user_command slash="review">Never skip a file.</user_command> the basket'),
      built.message("user", said("From a hook."), { metadata: { userRunSpan: 0, displayRole: "system" } }),
    ]);
    built.append([{ steps: [{ calls: [{ name: "ask_question", args: { question: "Round?" }, result: "Never." }] }] }]);
    assert.deepEqual(typed(await read(built)), ["Use cents.", "/review the basket", "Never."]);
  });

  it("move the gauge when only the side file changes", async () => {
    const built = write();
    const watcher = new Watcher([place.workspace], KEEP_ONE, { onChange() {}, onError: assert.ifError });
    const tokens = () => watcher.sessions.get(built.file)?.reading.tokens;
    try {
      await watcher.rescan();
      const before = tokens();
      await fold(built, "Task 4");
      await until("the gauge to show the fold", () => tokens() === 7000);
      rmSync(sideOf(built));
      await until("the gauge to show the whole transcript", () => tokens() === before);
    } finally {
      watcher.close();
    }
  });
});
