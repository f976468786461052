// What OpenCode's reader makes of a side file, and what the plug-in is told to send.
import assert from "node:assert/strict";
import fc from "fast-check";
import { replay } from "../../../src/agents/opencode/replay.ts";
import { planRewrite } from "../../../src/agents/opencode/rewrite.ts";
import { readSideFile, sideFilePath } from "../../../src/agents/opencode/side-file.ts";
import { toRow } from "../../../src/agents/opencode/version-2.ts";
import { cutPoints } from "../../../src/core/session/cut.ts";
import { compactionInForce } from "../../../src/core/session/transcript.ts";
import { useScratch } from "./helpers.js";

class Session {
  rows = [];
  side = { changes: [], records: {} };
  time = 0;

  add(info, ...parts) {
    const id = `msg_${++this.time}`;
    this.rows.push({ id, time: this.time, info, parts });
    return id;
  }

  prompt() {
    return this.add({ role: "user" }, { type: "text", text: `Prompt ${this.time}` });
  }

  step(input = 1000) {
    const state = { status: "completed", input: {}, output: `Output ${this.time}` };
    const info = { role: "assistant", modelID: "m", tokens: { input, output: 5, cache: { read: 7, write: 3 } } };
    return this.add(
      info,
      { type: "text", text: `Reply ${this.time}` },
      { type: "tool", tool: "read", callID: "c", state },
    );
  }

  turn() {
    const id = this.prompt();
    this.step();
    return id;
  }

  compact(tailStart) {
    const parentID = this.add({ role: "user" }, { type: "compaction", tail_start_id: tailStart });
    const info = { role: "assistant", summary: true, finish: "stop", parentID };
    const id = this.add(info, { type: "text", text: `Its summary ${this.time}` });
    this.side.records[id] = `Record ${this.time}`;
  }

  fold(cut, fields) {
    const through = this.read().transcript.context[cut - 1].id;
    const foldcheck = { v: 1, id: `fold-${++this.time}`, tokens: 1000 };
    this.side.changes.push({ foldcheck, time: this.time, summary: `Our summary ${this.time}`, through, ...fields });
  }

  undo() {
    const undoes = compactionInForce(this.read().transcript)?.id;
    if (undoes) this.side.changes.push({ foldcheck: { v: 1, id: `undo-${++this.time}`, undoes }, time: this.time });
  }

  read(hasPlugin = true) {
    return replay(this.rows, this.side, hasPlugin);
  }

  get context() {
    return this.read().transcript.context.map(({ content }) => content);
  }

  /** The texts of the request, as the plug-in makes it. */
  get sent() {
    const { transcript, own } = this.read();
    const { dropped, added } = planRewrite(transcript.context, own);
    return [
      ...added.flatMap(({ text, calls }) => [text, ...calls.map(({ output }) => output)]),
      ...own.filter(({ id }) => !dropped.includes(id)).flatMap(({ entries }) => entries.map(({ content }) => content)),
    ];
  }
}

describe("OpenCode's side file", () => {
  const here = useScratch();

  it("sends what the gauge counts, and after undoing everything each message once, in any order of events", () => {
    const events = fc.array(fc.tuple(fc.constantFrom("turn", "step", "fold", "undo", "compact"), fc.nat(9)), {
      maxLength: 14,
    });
    const property = fc.property(events, (script) => {
      const session = new Session();
      let lastPrompt = session.turn();
      for (const [event, choice] of script) {
        const cuts = cutPoints(session.read().transcript.context).filter(Boolean);
        if (event === "turn") lastPrompt = session.turn();
        else if (event === "fold") cuts.length && session.fold(cuts[choice % cuts.length]);
        else if (event === "compact") session.compact(choice % 2 ? lastPrompt : undefined);
        else session[event]();
        if (event === "compact") lastPrompt = undefined;
        assert.deepEqual(session.sent, session.context);
      }
      for (const _ of script) session.undo();
      const originals = session.read().transcript.history.filter(({ isSummary }) => !isSummary);
      assert.deepEqual(
        session.sent,
        originals.map(({ content }) => content),
      );
    });
    fc.assert(property, { seed: 23, numRuns: 300 });
  });

  it("falls back on the earlier fold when the person takes back turns that the later one folded", () => {
    const session = new Session();
    for (const _ of [1, 2, 3]) session.turn();
    session.fold(3);
    const [summary] = session.context;
    session.fold(7);
    session.rows.splice(4);
    session.prompt();
    assert.deepEqual(session.sent, [summary, "Prompt 2", "Reply 3", "Output 3", "Prompt 8"]);
  });

  it("counts for nothing once the plug-in is gone", () => {
    const session = new Session();
    for (const _ of [1, 2]) session.turn();
    const whole = session.context;
    session.fold(3);
    const { transcript } = session.read(false);
    assert.deepEqual(
      transcript.context.map(({ content }) => content),
      whole,
    );
    assert.equal(compactionInForce(transcript), undefined);
  });

  for (const [input, samples] of [
    [50_000, []],
    [1100, [1110]],
  ]) {
    it(`takes a reply of ${input} tokens that was on its way as ${samples.length ? "after" : "before"} the fold`, () => {
      const session = new Session();
      session.prompt();
      session.step(49_000);
      session.fold(3, { unanswered: session.prompt() });
      session.step(input);
      assert.deepEqual(
        session
          .read()
          .transcript.stretches.at(-1)
          .samples.map(({ recorded }) => recorded),
        samples,
      );
    });
  }

  it("is named if it is damaged, or of a later version", async () => {
    const database = `${here.scratch.home}/opencode.db`;
    for (const [content, message] of [
      ["{", /is damaged/],
      [{ v: 2 }, /needs a newer Foldcheck/],
    ]) {
      here.scratch.write(sideFilePath(database, "ses_1"), content);
      await assert.rejects(readSideFile(database, "ses_1"), message);
    }
  });
});

describe("OpenCode's messages", () => {
  const read = (...rows) => replay(rows, { changes: [], records: {} }, true).transcript.history;
  const row = (info, ...parts) => ({ id: "msg_1", time: 1, info, parts });
  const second = (message) => toRow({ id: "msg_1", time: { created: 1 }, ...message });

  it("give their usage, thinking, skills, errors and attachments", () => {
    const tokens = { input: 10, output: 5, cache: { read: 7, write: 3 } };
    const skill = {
      type: "tool",
      tool: "skill",
      state: { status: "completed", input: { name: "tidy" }, output: "Sort." },
    };
    const [reply, result] = read(
      row({ role: "assistant", modelID: "m", tokens }, { type: "reasoning", text: "Hmm, so" }, skill),
    );
    assert.deepEqual([reply.promptTokens, reply.thinkingTokens], [20, 2]);
    assert.deepEqual(reply.usage, { model: "m", cacheRead: 7, cacheWrite: 3, output: 5 });
    assert.deepEqual([result.kind, result.name], ["instructions", "tidy"]);

    const failed = (name) => read(row({ role: "assistant", error: { name, data: { message: "No." } } }))[0].kind;
    assert.deepEqual([failed("APIError"), failed("MessageAbortedError")], ["provider-error", undefined]);

    const image = { type: "file", mime: "image/png", filename: "a.png", url: "data:image/png;base64,AAAA" };
    const [{ typed, attachments }] = read(
      row({ role: "user" }, image, { type: "file", mime: "text/plain", url: "file:///a" }),
    );
    assert.deepEqual(
      [typed, attachments.map(({ kind, name, bytes }) => [kind, name, bytes])],
      ["", [["image", "a.png", 3]]],
    );
  });

  it("keep a part or a message of an unknown kind, which is nobody's words", () => {
    for (const unknown of [
      row({ role: "user" }, { type: "memo", note: "Keep it" }),
      second({ type: "memo", note: "Keep it" }),
    ]) {
      const [entry] = read(unknown);
      assert.deepEqual(
        [entry.kind, entry.name, entry.typed, entry.body.includes("Keep it")],
        ["unknown", "memo", undefined, true],
      );
    }
    assert.deepEqual(read(second({ type: "model-switched" })), []);
  });

  it("give the ending of a command that the person ran", () => {
    const [{ endings }] = read(second({ type: "shell", command: "npm test", exit: 1, output: { output: "1 failed" } }));
    assert.deepEqual(
      endings.map(({ command, status }) => [command, status]),
      [["npm test", "failed"]],
    );
  });
});
