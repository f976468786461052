// The other suites trust the mock and the drivers, so each real agent proves them here.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import OpenAI from "openai";
import { writeDemo } from "../../scripts/demo/index.js";
import { DRIVERS, startRig } from "../support/agents/index.js";
import { assertPaired, startMock } from "../support/mock/index.js";
import { ask } from "../support/sessions/real.js";

for (const [id, { prototype }] of Object.entries(DRIVERS)) {
  describe(`the rig with ${id}`, () => {
    let rig;
    beforeEach(async () => {
      rig = await startRig(id);
      const { agent, mock, scratch } = rig;
      scratch.write("greeting.txt", "hello from the workspace\n");
      mock.reply({ thinking: "Look first.", toolCalls: [agent.readCall("greeting.txt")] }, "It is a greeting.");
      await agent.run(`What is in greeting.txt? ${"Take your time over it. ".repeat(40)}`);
    });
    afterEach(() => rig.stop());

    it("runs a tool call, then resumes the session", async () => {
      const { agent, mock } = rig;
      assert.ok(existsSync(agent.sessionFile()));

      const { requests } = await agent.run("Thank you.");
      assert.equal(requests.length, 1);
      const [{ messages, text }] = requests;
      assertPaired({ messages });
      assert.match(messages.find(({ role }) => role === "tool").text, /hello from the workspace/);
      assert.match(text, /What is in greeting\.txt\?.*It is a greeting\..*Thank you\./s);
      assert.deepEqual(mock.summaries, []);
    });

    if (prototype.open) {
      it("holds the session open", async () => {
        const { agent, mock } = rig;
        const live = await agent.open();
        if (live.prompt) {
          await live.prompt("Still there?");
          assert.match(mock.lastTurn.text, /It is a greeting\..*Still there\?/s);
          await live.close();
          assert.ok((await ask(rig, "show")).some(({ typed }) => typed === "Still there?"));
        } else {
          assert.equal((await ask(rig, "status")).live, true);
          const notes = () => rig.scratch.find(".qwen/sessions", /\.json$/);
          if (id === "qwen-code") assert.equal(notes().length, 1);
          await live.close();
          if (id === "qwen-code") assert.deepEqual(notes(), []);
          assert.notEqual((await ask(rig, "status")).live, true);
        }
      });
    }

    it("makes the agent compact by itself", async () => {
      const { agent, mock } = rig;
      await agent.run("Thank you.");
      await agent.compact("## Objective\n- The person asked about a file and was answered.");
      assert.ok(mock.summaries.length > 0);
      const { requests } = await agent.run("What next?");
      assert.match(requests[0].text, /The person asked about a file and was answered\./);
    });
  });
}

describe("the demo", () => {
  let rig;
  afterEach(() => rig.stop());

  async function resume(id, session) {
    rig = await startRig(id);
    const { file, sessionId } = writeDemo(rig.scratch)[session];
    rig.agent.sessionId = sessionId;
    const before = readFileSync(file, "utf8");
    const { requests } = await rig.agent.run("Carry on.");
    assert.deepEqual(rig.mock.summaries, []);
    assertPaired(requests[0]);
    return { before, request: requests[0] };
  }

  it("has a long session that Claude Code resumes whole", async () => {
    const { before, request } = await resume("claude-code", "claude");
    assert.match(request.text, /charged twice in October.*Never touch the migrations folder.*15 euros.*Carry on/s);
    assert.equal(request.messages.flatMap(({ calls }) => calls).length, before.match(/"type":"tool_use"/g).length);
    const used = Number(before.match(/(?<="cache_read_input_tokens":)\d+/g).at(-1));
    assert.ok(used > 150_000 && used < 165_000, `${used} tokens should be due, yet below Claude Code's own trigger`);
  });

  it("has a session that Pi resumes without the rule that its summary lost", async () => {
    const { before, request } = await resume("pi", "pi");
    assert.match(before, /never contain account numbers/);
    assert.doesNotMatch(request.text, /never contain account numbers/);
    assert.match(request.text, /<summary>\s*ok\s*<\/summary>.*Run it for the harbour/s);
  });
});

describe("the mock", () => {
  it("gives a real client the scripted stop reason, usage and failures", async () => {
    const mock = await startMock();
    const { completions } = new OpenAI({ baseURL: `${mock.url}/v1`, apiKey: "dummy", maxRetries: 0 }).chat;
    const body = { model: "m", messages: [{ role: "user", content: "Summarise." }] };
    mock.replyToSummary(
      { text: "Half", stop: "length", promptTokens: 7 },
      { status: 529, error: "Overloaded" },
      { text: "Half", drop: true },
      { text: "Late", delayMs: 60_000 },
    );
    try {
      const { choices, usage } = await completions.create(body);
      assert.deepEqual(
        [choices[0].message.content, choices[0].finish_reason, usage.prompt_tokens],
        ["Half", "length", 7],
      );
      await assert.rejects(completions.create(body), { status: 529, message: /Overloaded/ });
      await assert.rejects(completions.stream(body).finalContent());
      await assert.rejects(completions.create(body, { timeout: 200 }), /timed out/);
    } finally {
      await mock.close();
    }
  });
});

describe("assertPaired", () => {
  const say = (role, calls = [], results = []) => ({ role, text: "", calls, results });
  const call = say("assistant", ["a"]);
  const result = say("tool", [], ["a"]);

  it("rejects a lone call, a lone result and a late result", () => {
    assertPaired({ messages: [call, result] });
    assert.throws(() => assertPaired({ messages: [call, say("user")] }), /without a result/);
    assert.throws(() => assertPaired({ messages: [say("user"), result] }), /answers no call/);
    assert.throws(() => assertPaired({ messages: [call, say("user"), say("assistant"), result] }), /without a result/);
  });
});
