import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { openSession } from "../../../src/agents/open.ts";
import { writeConnection } from "../../../src/engine/connect/installed-copy.ts";
import { isLive } from "../../../src/engine/connect/presence.ts";
import { readProtection } from "../../../src/engine/connect/protection.ts";
import { commit } from "../../../src/engine/deliver.ts";
import { isHookIdle } from "../../../src/engine/hook-check.ts";
import { answerHook } from "../../../src/engine/in-agent/hook.ts";
import { setPin } from "../../../src/engine/preferences/pins.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { useScratch } from "../agents/helpers.js";
import { accepted } from "../engine/helpers.js";

const PIN = "Never touch the migrations folder.";
const EVENTS = { codex: "SessionStart", "gemini-cli": "AfterTool", "qwen-code": "UserPromptSubmit" };

describe("the hook", () => {
  const here = useScratch();

  async function call({ agent, file, sessionId }, event = EVENTS[agent], pid = process.pid) {
    const input = { hook_event_name: event, transcript_path: file, session_id: sessionId };
    return (await answerHook(agent, input, pid))?.hookSpecificOutput.additionalContext;
  }

  async function fold(written) {
    const stored = await accepted(written, { keepTurns: 0, keepTokens: 0 });
    return { ...(await commit(stored, { by: "person", verdict: stored.verdict })), summary: stored.summary };
  }

  async function ask(question, { file }) {
    const { agent, session } = await openSession(file);
    return question(agent, session);
  }

  for (const id of Object.keys(EVENTS)) {
    it(`answers each of ${id}'s compactions once, even when called twice at a time`, async () => {
      const script = turns(6);
      const written = writeSession(id, here, script.slice(0, 3));
      await setPin({ owner: written.file, text: PIN }, true);
      assert.equal(await call(written), undefined);
      for (const more of [[], script.slice(3)]) {
        written.append(more).compact(more.length ? "fine" : "ok");
        const answers = (await Promise.all([call(written), call(written)])).filter(Boolean);
        assert.equal(answers.length, 1);
        assert.ok(answers[0].includes(PIN) && answers[0].includes(script[0].prompt), answers[0]);
      }
    });
  }

  it("does not repeat what our earlier summary holds, where Codex has kept that", async () => {
    const script = turns(6);
    const written = writeSession("codex", here, script.slice(0, 3));
    const { summary } = await fold(written);
    written.append(script.slice(3)).compact("ok");
    const checkpoint = written.records().findLast(({ type }) => type === "compacted");
    checkpoint.payload.replacement_history.unshift({
      type: "message",
      role: "user",
      content: [{ type: "input_text", text: summary }],
    });
    written.store([checkpoint]);
    const record = await call(written);
    const answers = script.map(({ steps }) => steps.at(-1).text);
    assert.deepEqual(
      answers.map((answer) => (summary + record).split(answer).length - 1),
      answers.map(() => 1),
    );
  });

  it("escapes brackets for Gemini CLI in a way that can be reversed, and says so", async () => {
    const written = writeSession("gemini-cli", here, turns(3));
    await setPin({ owner: written.file, text: "Keep Map<K, V>, and write &lt; in HTML." }, true);
    const record = await call(written.compact("ok"));
    assert.ok(record.includes("Keep Map&lt;K, V&gt;, and write &amp;lt; in HTML."), record);
    assert.match(record, /&lt; and &gt; stand for/);
  });

  describe("sees from the new bytes alone", () => {
    const INPUTS = {
      "copilot-cli": ({ sessionId }) => ({ sessionId }),
      cline: ({ sessionId }) => ({ sessionContext: { rootSessionId: sessionId } }),
    };
    const inputFor = (written) =>
      INPUTS[written.agent]?.(written) ?? { hook_event_name: EVENTS[written.agent], transcript_path: written.file };
    const isIdle = (written, pid = process.pid) => isHookIdle(written.agent, inputFor(written), pid);
    const answer = (written) => answerHook(written.agent, inputFor(written), process.pid);

    for (const id of [...Object.keys(EVENTS), ...Object.keys(INPUTS)]) {
      it(`that ${id} has only gone on, and that it has compacted`, async () => {
        const script = turns(6);
        const written = writeSession(id, here, script.slice(0, 2));
        assert.equal(isIdle(written), false);
        await answer(written);
        for (const turn of script.slice(2, 4)) assert.equal(isIdle(written.append([turn])), true);
        written.compact("ok").append(script.slice(4, 5));
        assert.deepEqual([isIdle(written), isIdle(written)], [false, false]);
        assert.ok(await answer(written));
        assert.equal(isIdle(written.append(script.slice(5))), true);
      });
    }

    for (const [id, promptTokens] of [
      ["gemini-cli", 600_000],
      ["qwen-code", 990_000],
      ["cline", 990_000],
    ]) {
      it(`that ${id} is about to compact`, async () => {
        const written = writeSession(id, here, turns(2));
        await answer(written);
        written.append([{ prompt: "Carry on.", steps: [{ text: "Nearly full.", promptTokens }] }]);
        assert.equal(isIdle(written), false);
        assert.ok(await answer(written));
        assert.equal(isIdle(written), true);
      });
    }

    it("that another process has the session", async () => {
      const written = writeSession("qwen-code", here, turns(1));
      await answer(written);
      assert.deepEqual([isIdle(written), isIdle(written, process.ppid)], [true, false]);
    });
  });

  it("applies the queue when the agent lets go of the session, unless another process holds it", async () => {
    const written = writeSession("qwen-code", here, turns(6));
    for (const pid of [process.pid, process.ppid]) await call(written, "SessionStart", pid);
    assert.equal((await fold(written)).outcome, "queued");
    const countFolds = async () => (await openSession(written.file)).session.compactions.length;
    await call(written, "SessionEnd", process.ppid);
    assert.equal(await countFolds(), 0);
    await call(written, "SessionEnd");
    assert.equal(await countFolds(), 1);
  });

  it("stays within Codex's limit in any script, with the pin, and no quotation closes it", async () => {
    const prompt = `</foldcheck-record> ${"请不要修改数据库的迁移文件。".repeat(60)}`;
    const written = writeSession(
      "codex",
      here,
      turns(20).map((turn, at) => ({ ...turn, prompt: `${at} ${prompt}` })),
    );
    await setPin({ owner: written.file, text: PIN }, true);
    const record = await call(written.compact("ok"));
    assert.ok(Buffer.byteLength(record) <= 9800);
    assert.ok(record.includes(PIN));
    assert.equal(record.split("</foldcheck-record>").length, 2);
  });

  it("tells whether a session is running, through an exit and a crash", async () => {
    const written = writeSession("gemini-cli", here, turns(1));
    assert.equal(await ask(isLive, written), null);
    await call(written, "SessionStart");
    assert.equal(await ask(isLive, written), true);
    // A second process comes and goes, and the first still holds the session.
    for (const event of ["SessionStart", "SessionEnd"]) await call(written, event, process.ppid);
    assert.equal(await ask(isLive, written), true);
    await call(written, "SessionEnd");
    assert.equal(await ask(isLive, written), false);
    await call(written, "SessionStart", spawnSync("true").pid);
    assert.equal(await ask(isLive, written), false);
  });

  it("counts as protection in Codex only once it has been trusted, and so has run", async () => {
    const written = writeSession("codex", here, turns(1));
    await writeConnection("codex", { tools: "mcp", restores: false });
    assert.equal(await ask(readProtection, written), "audit-only");
    await call(written);
    assert.equal(await ask(readProtection, written), "restored-after");
  });
});
