import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { claudeCliModel } from "../../src/summarizers/claude-cli.ts";
import { startRig } from "../support/agents/index.js";

const SYSTEM = "- Summarise the session.\n- Be brief.";

function setEnvironment(values) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, values);
}

describe("the real Claude Code as summariser", () => {
  let rig;
  const original = { ...process.env };
  beforeEach(async () => {
    rig = await startRig("claude-code");
    // The summariser hands its own environment to `claude`.
    setEnvironment(rig.scratch.env);
  });
  afterEach(() => {
    setEnvironment(original);
    return rig.stop();
  });

  const ask = (user = "<transcript>Hello</transcript>", options = {}, signal = new AbortController().signal) =>
    claudeCliModel({ command: rig.agent.command, ...options }).ask({ system: SYSTEM, user }, signal);

  it("makes one request with no tools, reads no file and writes no session", async () => {
    const { mock, scratch } = rig;
    const file = scratch.write("private.txt", "words from a private file");
    scratch.write(join(scratch.home, ".claude/CLAUDE.md"), "words from private instructions");
    mock.replyToSummary({ thinking: "Let me see.", text: "They said hello." });

    const answer = await ask(`<transcript>\nLook at @${file} please.\n</transcript>`, { model: "claude-haiku-4-5" });
    assert.deepEqual(answer, { text: "They said hello.", cutOff: false });
    assert.equal(mock.requests.length, 1);
    const [{ tools, text, model, body }] = mock.requests;
    assert.deepEqual(tools, []);
    assert.match(model, /haiku/);
    assert.ok(text.includes(SYSTEM) && text.includes(`Look at @${file} please.`));
    assert.doesNotMatch(JSON.stringify(body), /words from/);
    const written = readdirSync(scratch.home, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
    assert.deepEqual(written, []);
  });

  it("works with the person's verbose setting on", async () => {
    rig.scratch.write(join(rig.scratch.home, ".claude.json"), { verbose: true });
    rig.mock.replyToSummary("They said hello.");
    assert.deepEqual(await ask(), { text: "They said hello.", cutOff: false });
  });

  it("fails an answer that stopped for length, though Claude Code carries on", async () => {
    rig.mock.replyToSummary({ text: "The goal was to", stop: "length" }, "say hello, and that is all.");
    assert.equal((await ask()).cutOff, true);
  });

  it("fails an answer that stops for length every time", async () => {
    rig.mock.defaults.summary = { text: "and again", stop: "length" };
    assert.equal((await ask()).cutOff, true);
  });

  it("fails an empty reply, whatever follows it", async () => {
    rig.mock.replyToSummary("", "Sorry, here I am.");
    assert.equal((await ask()).cutOff, true);
  });

  it("reports an overflow", async () => {
    rig.mock.defaults.summary = { status: 400, error: "prompt is too long: 250000 tokens > 200000 maximum" };
    await assert.rejects(ask(), { kind: "overflow" });
    assert.equal(rig.mock.requests.length, 1);
  });

  it("is unavailable when the login is refused or missing", async () => {
    rig.mock.defaults.summary = { status: 401, error: "invalid x-api-key" };
    await assert.rejects(ask(), { kind: "unavailable", message: /logged in/ });
    delete process.env.ANTHROPIC_API_KEY;
    await assert.rejects(ask(), { kind: "unavailable", message: /logged in/ });
  });

  it("is unavailable when it is not installed", async () => {
    const command = join(rig.scratch.bin, "missing");
    await assert.rejects(ask("x".repeat(200_000), { command }), { kind: "unavailable", message: /Install/ });
  });

  it("stops when it is cancelled", async () => {
    const cancel = new AbortController();
    rig.mock.replyToSummary(() => {
      cancel.abort();
      return { delayMs: 60_000 };
    });
    await assert.rejects(ask(undefined, {}, cancel.signal), { name: "AbortError" });
  });
});
