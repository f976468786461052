// Claude Code's own compactions, with the mod loaded.
import assert from "node:assert/strict";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { auditOf, IMAGE, noticesOf, playLive, queueJob, rigForEach, SOUND_PROSE } from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { ask, assertAbsent, assertOnce, playTurn, wholeOf } from "../support/sessions/real.js";
import { until } from "../support/until.js";

const OK = "<summary>ok</summary>";
const SOUND = `<analysis>Looking back.</analysis>\n<summary>${SOUND_PROSE}</summary>`;
const TOO_LONG = { status: 400, error: "prompt is too long: 1000400 tokens > 1000000 maximum" };
const PDF =
  "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 1>>endobj\n%%EOF\n";
const SERVER_TOOL = [
  { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: { query: "rounding" } },
  { type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content: [] },
];

describe("Claude Code's mod", () => {
  const rig = rigForEach("claude-code");
  let live;
  let first;

  async function start() {
    live = await rig.agent.open();
    first = await playLive(rig, live, 1, { steps: 3, calls: 2 });
  }

  /** A turn of `steps` calls, each of which reports this usage. Gives the turn's result. */
  function fillTo(promptTokens, steps = 1) {
    for (let step = 0; step < steps; step++) {
      const note = rig.scratch.write(`note-${promptTokens}-${step}.txt`, `Note ${step} at ${promptTokens}.\n`);
      rig.mock.reply({ thinking: "Another note.", toolCalls: [rig.agent.readCall(note)], promptTokens });
    }
    return live.prompt(`Read the notes for ${promptTokens}.`);
  }

  async function resume(number) {
    await live.close();
    const { request } = await playTurn(rig, number, { steps: 0 });
    assertPaired(request);
    return request;
  }

  it("keeps the history when /compact gets a summary of one word", async () => {
    first = await playTurn(rig, 1, { steps: 3, calls: 2 });
    await rig.agent.compact("ok");
    assert.equal(rig.mock.summaries.length, 1);
    const second = await playTurn(rig, 2, { steps: 1 });
    assertPaired(second.request);
    assertOnce(second.request, wholeOf(first));
    assert.deepEqual(await auditOf(rig), []);
    assert.equal((await ask(rig, "undo")).outcome, "nothing-to-do");

    // The kept history is on disk twice, and has to count once.
    const { outcome, summary } = await ask(rig, "compact", "--commit", "--keep-turns", 1);
    assert.equal(outcome, "committed");
    assert.equal(
      (await ask(rig, "recall", first.outputs[0])).filter(({ text }) => text.includes(first.outputs[0])).length,
      1,
    );
    assertOnce((await playTurn(rig, 3, { steps: 0 })).request, [summary, ...wholeOf(second)]);
  });

  it("keeps the history when an automatic compaction gets one word, and does not ask at every step", async () => {
    await start();
    rig.mock.replyToSummary(OK);
    assert.equal((await fillTo(380_000, 3)).result, "Done.");
    assertPaired(rig.mock.lastTurn);
    assertOnce(rig.mock.lastTurn, wholeOf(first));
    assert.equal(rig.mock.summaries.length, 1);
    assert.match(noticesOf(live), /The history is kept\. The summary failed the check/);
    assertOnce(await resume(2), [...wholeOf(first), "Note 2 at 380000."]);
    assert.deepEqual(await auditOf(rig), []);
  });

  it("adds our record to a sound summary, which the audit and undo then understand", async () => {
    await start();
    rig.mock.replyToSummary(SOUND);
    await fillTo(380_000);
    assertPaired(rig.mock.lastTurn);
    assertOnce(rig.mock.lastTurn, [SOUND_PROSE, `turn 1: ${first.prompt}`, "Note 0 at 380000."]);
    assertAbsent(rig.mock.lastTurn, [...first.outputs, "Looking back."]);
    assert.ok(!JSON.stringify(rig.mock.lastTurn.body).includes("mock-signature"));
    const second = await playLive(rig, live, 2, { steps: 1 });
    await live.close();
    assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);

    assert.equal((await ask(rig, "undo")).outcome, "undone");
    const request = await resume(3);
    assertOnce(request, [...wholeOf(first, second), "Note 0 at 380000."]);
    assertAbsent(request, [SOUND_PROSE]);
  });

  it("keeps an earlier fold when a later summary fails, and can still undo that fold", async () => {
    await start();
    rig.mock.replyToSummary(SOUND, OK);
    await live.prompt("/compact");
    const second = await playLive(rig, live, 2, { steps: 2 });
    await live.prompt("/compact");
    const third = await playLive(rig, live, 3);
    assertOnce(third.request, [SOUND_PROSE, ...wholeOf(second)]);
    assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);
    assert.equal((await ask(rig, "undo")).outcome, "undone");
    assertOnce((await playLive(rig, live, 4)).request, wholeOf(first, second, third));
    assertOnce(await resume(5), wholeOf(first, second, third));
  });

  it("uses the offline summary once the window is all but full, without asking the model again", async () => {
    await start();
    rig.mock.replyToSummary(OK);
    await fillTo(380_000);
    assert.equal((await fillTo(985_000)).result, "Done.");
    assertPaired(rig.mock.lastTurn);
    assertOnce(rig.mock.lastTurn, ["<previous-context-summary>", "Note 0 at 985000."]);
    assert.ok(rig.mock.lastTurn.text.includes(first.prompt));
    assert.equal(rig.mock.summaries.length, 1);
    assert.match(noticesOf(live), /the offline summary was used/);
  });

  it("uses the offline summary when the prompt was too long, and the turn goes on", async () => {
    await start();
    rig.mock.reply(TOO_LONG);
    rig.mock.replyToSummary(OK);
    assert.equal((await live.prompt("Now mend the rounding.")).result, "Done.");
    assertOnce(rig.mock.lastTurn, ["<previous-context-summary>", "Now mend the rounding."]);
    assert.ok(rig.mock.lastTurn.text.includes(first.prompt));
    await live.close();
    assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);
  });

  it("uses the offline summary when the history that it kept proves too long", async () => {
    await start();
    rig.mock.replyToSummary(OK);
    await fillTo(380_000);
    rig.mock.reply({ text: "Still fine.", promptTokens: 399_000 }, TOO_LONG);
    await live.prompt("Go on.");
    assert.equal((await live.prompt("Go further.")).result, "Done.");
    assertOnce(rig.mock.lastTurn, ["<previous-context-summary>", "Go further."]);
    assert.equal(rig.mock.summaries.length, 1);
  });

  it("stands aside when the context is full and nothing passes", async () => {
    await start();
    await foldcheck(rig.scratch, "pin", rig.agent.sessionFile(), "Keep every clause of this rule. ".repeat(900));
    rig.mock.replyToSummary(OK);
    assert.equal((await fillTo(985_000)).result, "Done.");
    assert.match(noticesOf(live), /not checked.*no summary passed/);
    await live.close();
    assert.deepEqual(await auditOf(rig), ["agent fail"]);
  });

  const UNBUILDABLE = {
    image: () => live.prompt([{ type: "text", text: "This is the checkout page." }, IMAGE]),
    document() {
      rig.mock.reply({ toolCalls: [rig.agent.readCall(rig.scratch.write("terms.pdf", PDF))] });
      return live.prompt("Read the terms.");
    },
    server_tool_use() {
      rig.mock.reply({ blocks: SERVER_TOOL, text: "Nothing was found." });
      return live.prompt("Search the web.");
    },
  };
  const hasBlock = ({ body }, type) => JSON.stringify(body.messages).includes(`"type":"${type}"`);

  for (const [type, play] of Object.entries(UNBUILDABLE)) {
    it(`queues an undo that would lose a block of the type ${type}, and applies it when the session closes`, async () => {
      live = await rig.agent.open();
      await play();
      first = await playLive(rig, live, 1, { steps: 4 });
      assert.ok(hasBlock(first.request, type));
      await ask(rig, "compact", "--commit", "--keep-turns", 0);
      const waiting = await queueJob(rig, "undo");
      const second = await playLive(rig, live, 2);
      assertAbsent(second.request, first.outputs);
      assert.equal(noticesOf(live).match(/once this session is closed/g).length, 1);
      await live.close();
      waiting.kill();
      await foldcheck(rig.scratch, "apply");
      const request = await resume(3);
      assertOnce(request, wholeOf(first, second));
      assert.ok(hasBlock(request, type));
    });
  }

  it("keeps a server's tool in the tail and a loaded tool, through a fold and its undo", async () => {
    await start();
    rig.mock.reply({ toolCalls: [{ name: "ToolSearch", args: { query: "select:WebFetch" } }] });
    await live.prompt("Load the tool.");
    await UNBUILDABLE.server_tool_use();
    for (const [number, outcome, ...command] of [
      [2, "committed", "compact", "--commit", "--keep-turns", 1],
      [3, "undone", "undo"],
    ]) {
      assert.equal((await ask(rig, ...command)).outcome, outcome);
      const { request } = await playLive(rig, live, number);
      assertPaired(request);
      assert.ok(hasBlock(request, "server_tool_use") && hasBlock(request, "web_search_tool_result"));
      assert.ok(request.tools.includes("WebFetch"));
    }
  });

  it("has the history back after the undo of its fold in a file so large that Claude Code skips the start", async () => {
    await start();
    await ask(rig, "compact", "--commit", "--keep-turns", 0);
    const second = await playLive(rig, live, 2, { steps: 1 });
    await live.close();
    const padding = JSON.stringify({ type: "padding", text: "x".repeat(2 ** 20) });
    appendFileSync(rig.agent.sessionFile(), `${padding}\n`.repeat(7));
    assert.equal((await ask(rig, "undo")).outcome, "undone");
    const request = await resume(3);
    assertOnce(request, wholeOf(first, second));
    assertAbsent(request, ["previous-context-summary"]);

    const { summary } = await ask(rig, "compact", "--commit", "--keep-turns", 2);
    assertOnce(await resume(4), [summary, ...wholeOf(second)]);
    await ask(rig, "undo");
    assertOnce(await resume(5), wholeOf(first, second));
  });

  it("follows Claude Code to the new session after /clear", async () => {
    await start();
    await live.prompt("/clear");
    await until("the old session to be released", async () => !(await ask(rig, "status")).protected);
    rig.agent.sessionId = (await live.prompt("Hello again.")).session_id;
    assert.equal((await ask(rig, "status")).protected, true);
  });

  it("says that the session is not protected when there is no Node, and lets it go on", async () => {
    rmSync(join(rig.scratch.bin, "node"));
    live = await rig.agent.open({ env: { PATH: rig.scratch.bin } });
    await playLive(rig, live, 1, { steps: 1 });
    rig.mock.replyToSummary(OK);
    await live.prompt("/compact");
    assert.equal((await live.prompt("Go on.")).result, "Done.");
    assert.match(noticesOf(live), /not protected/);
    assert.equal((await ask(rig, "status")).protected, false);
  });
});
