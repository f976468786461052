// The other suites trust the mock and the drivers, so each real agent proves them here.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { DRIVERS, startRig } from "../support/agents/index.js";
import { assertPaired } from "../support/mock/index.js";

for (const [id, { prototype }] of Object.entries(DRIVERS)) {
  describe(`the rig with ${id}`, () => {
    let rig;
    before(async () => {
      rig = await startRig(id);
    });
    after(() => rig.stop());

    it("runs a tool call, then resumes the session", async () => {
      const { agent, mock, scratch } = rig;
      scratch.write("greeting.txt", "hello from the workspace\n");
      mock.reply({ thinking: "Look first.", toolCalls: [agent.readCall("greeting.txt")] }, "It is a greeting.");
      await agent.run(`What is in greeting.txt? ${"Take your time over it. ".repeat(40)}`);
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
        const { agent, mock, scratch } = rig;
        const live = await agent.open();
        if (live.prompt) {
          await live.prompt("Still there?");
          assert.match(mock.lastTurn.text, /It is a greeting\..*Still there\?/s);
          await live.close();
          assert.match(readFileSync(agent.sessionFile(), "utf8"), /Still there\?/);
        } else {
          assert.equal(scratch.find(".qwen/sessions", /\.json$/).length, 1);
          await live.close();
          assert.deepEqual(scratch.find(".qwen/sessions", /\.json$/), []);
        }
      });
    }

    it("makes the agent compact by itself", async () => {
      const { agent, mock } = rig;
      await agent.compact("The person asked about a file and was answered.");
      assert.ok(mock.summaries.length > 0);
      const { requests } = await agent.run("What next?");
      assert.match(requests[0].text, /The person asked about a file and was answered\./);
    });
  });
}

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
