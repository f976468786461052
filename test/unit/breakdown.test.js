import assert from "node:assert/strict";
import { openSession } from "../../src/agents/open.ts";
import { breakDownContext } from "../../src/core/session/breakdown.ts";
import { calibrate, measure } from "../../src/core/session/gauge.ts";
import { makeEntry } from "../../src/core/session/message.ts";
import { FORMATS, turns, writeSession } from "../support/sessions/index.js";
import { useScratch } from "./agents/helpers.js";

const sum = (parts) => parts.reduce((total, { tokens }) => total + tokens, 0);
const named = (parts) => parts.map(({ kind, name }) => `${kind}: ${name}`);

async function partsOf({ file }) {
  const { agent, session } = await openSession(file);
  const calibration = calibrate(session, agent.usualPrefix);
  const total = measure(session, calibration).tokens;
  return { session, total, parts: breakDownContext(session.context, calibration, total) };
}

describe("the breakdown of a context", () => {
  const place = useScratch();

  for (const format of Object.keys(FORMATS)) {
    it(`adds up to the gauge in ${format}, largest first`, async () => {
      const { parts, total } = await partsOf(writeSession(format, place, turns(3, { calls: 2 })));
      assert.equal(sum(parts), total);
      assert.ok(parts.every(({ tokens }, index) => !index || tokens <= parts[index - 1].tokens));
    });
  }

  it("counts a call with its result, under its file, its MCP server or its tool", async () => {
    const file_path = `${place.workspace}/src/cart.js`;
    const calls = [
      { name: "Read", args: { file_path }, result: "a".repeat(40_000) },
      { name: "Edit", args: { file_path, old_string: "a", new_string: "b".repeat(4000) }, result: "Done." },
      { name: "mcp__tracker__get_issue", args: { id: 7 }, result: "c".repeat(30_000) },
      { name: "Bash", args: { command: "npm test" }, result: "d".repeat(26_000) },
    ];
    const steps = [...calls.map((call) => ({ calls: [call] })), { text: "The cart is mended." }];
    const { parts, session } = await partsOf(writeSession("claude-code", place, [{ prompt: "Mend the cart.", steps }]));
    assert.deepEqual(named(parts).slice(0, 3), ["file: src/cart.js", "mcp: tracker", "tool: Bash"]);
    assert.equal(parts[0].line, session.context.find(({ content }) => content.startsWith("aaa")).line);
    assert.equal(parts[0].messages.length, 2);
  });

  const entry = (fields, hidden) =>
    makeEntry({ id: "a", line: 1, role: "user", content: "x".repeat(350), ...fields }, hidden);

  it("sets thinking, images and skills apart from the words beside them", () => {
    const context = [
      entry({ typed: "x", attachments: [{ kind: "image", name: "cart.png" }] }, 1400),
      entry({ role: "assistant", thinkingTokens: 900 }, 900),
      entry({ kind: "instructions", name: "release" }, 200),
    ];
    const parts = breakDownContext(context, { scale: 1, prefix: 0 }, 2800);
    assert.deepEqual(
      parts.map(({ kind, tokens }) => [kind, tokens]),
      [
        ["image", 1400],
        ["thinking", 900],
        ["instructions", 300],
        ["user", 100],
        ["agent", 100],
      ],
    );
  });

  it("does not blame the messages for a size that the file does not explain", () => {
    const parts = breakDownContext([entry({ typed: "x" })], { scale: 1, prefix: 1000 }, 50_000);
    assert.deepEqual(named(parts).slice(0, 1), ["other: Not stored in the session"]);
    assert.equal(sum(parts), 50_000);
  });

  it("adds up where the agent recorded less than the usual prefix, and in an empty session", () => {
    assert.equal(sum(breakDownContext([entry({ typed: "x" })], { scale: 1, prefix: 15_000 }, 900)), 900);
    assert.equal(sum(breakDownContext([], { scale: 1, prefix: 15_000 }, 15_000)), 15_000);
  });
});
