import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { openSession } from "../../../src/agents/open.ts";
import { answerHook } from "../../../src/engine/connect/hook.ts";
import { writeConnection } from "../../../src/engine/connect/installed-copy.ts";
import { isLive } from "../../../src/engine/connect/presence.ts";
import { readProtection } from "../../../src/engine/connect/protection.ts";
import { setPin } from "../../../src/engine/preferences/pins.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { useScratch } from "../agents/helpers.js";

const PIN = "Never touch the migrations folder.";
const EVENTS = { codex: "SessionStart", "gemini-cli": "AfterTool", "qwen-code": "UserPromptSubmit" };

describe("the hook", () => {
  const here = useScratch();

  async function call({ agent, file, sessionId }, event = EVENTS[agent], pid = process.pid) {
    const input = { hook_event_name: event, transcript_path: file, session_id: sessionId };
    return (await answerHook(agent, input, pid))?.hookSpecificOutput.additionalContext;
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
