// Pi's own compactions, with the companion loaded.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { auditOf, LONG_PROMPT, noticesOf, playLive, rigForEach, SOUND_PROSE } from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { ask, assertAbsent, assertOnce, wholeOf } from "../support/sessions/real.js";

const OVERFLOW = { status: 400, error: "context_length_exceeded" };

describe("Pi's companion", () => {
  const rig = rigForEach("pi");
  let live;
  let first;

  async function start(args = []) {
    live = await rig.agent.open({ args });
    first = await playLive(rig, live, 1, { steps: 3, calls: 2 });
  }

  /** A turn whose usage is over Pi's threshold. */
  async function crossThreshold(...answers) {
    rig.mock.replyToSummary(...answers);
    rig.mock.reply({ text: "Done.", promptTokens: 90_000 });
    await live.prompt(LONG_PROMPT);
  }

  const nextRequest = async () => (await playLive(rig, live, 2)).request;
  const extension = (source) => ["-e", rig.scratch.write("other.js", source)];

  it("commits a good answer with our record, and the next request is smaller", async () => {
    await start();
    await crossThreshold(SOUND_PROSE);
    const before = rig.mock.lastTurn;
    const request = await nextRequest();
    assert.ok(request.text.length < before.text.length / 2);
    assertOnce(request, ["<previous-context-summary>", SOUND_PROSE, first.prompt, LONG_PROMPT]);
    assertAbsent(request, first.outputs);
    assert.equal(rig.mock.summaries.length, 1);
    assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);
    const compaction = (await live.call({ type: "get_entries" })).data.entries.find(
      ({ type }) => type === "compaction",
    );
    assert.ok(compaction.usage.totalTokens > 0, "Pi is told what the summary cost");
  });

  it("retries an empty answer once, without tool output", async () => {
    await start();
    await crossThreshold("", SOUND_PROSE);
    const [asked, retried, ...more] = rig.mock.summaries;
    assertOnce(asked, [first.prompt, ...first.outputs]);
    assertOnce(retried, [first.prompt]);
    assertAbsent(retried, first.outputs);
    assert.equal(more.length, 0);
    assertOnce(await nextRequest(), [SOUND_PROSE]);
  });

  it("keeps the history after two empty answers, says so once, and asks again only on /compact", async () => {
    await start();
    await crossThreshold("", "");
    await crossThreshold();
    assertOnce(await nextRequest(), wholeOf(first));
    assert.equal(rig.mock.summaries.length, 2);
    assert.equal(noticesOf(live).match(/The history is kept\. The model's answer was empty/g).length, 1);
    assert.deepEqual(await auditOf(rig), []);

    rig.mock.replyToSummary(SOUND_PROSE);
    assert.ok((await live.call({ type: "compact" })).success);
    assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);
  });

  it("keeps the history when a sound answer would lose facts", async () => {
    await start();
    const pins = Array.from(
      { length: 40 },
      (_, index) => `Rule ${index}: ${`keep clause ${index} as it is, `.repeat(30)}`,
    );
    await foldcheck(rig.scratch, "pin", rig.agent.sessionFile(), pins.join("\n"));
    await crossThreshold(SOUND_PROSE);
    assertOnce(await nextRequest(), wholeOf(first));
    assert.match(noticesOf(live), /The history is kept\. The summary would lose \d+ facts? that must be kept/);
  });

  it("covers a split turn and the previous summary, with the instructions given to /compact", async () => {
    await start();
    await crossThreshold(SOUND_PROSE);
    const second = await playLive(rig, live, 2, { steps: 3 });
    rig.mock.replyToSummary(`${SOUND_PROSE} The invoices page has the same fault.`);
    const { data } = await live.call({ type: "compact", customInstructions: "the rounding of invoices" });
    assertOnce(rig.mock.summaries[1], [SOUND_PROSE, second.prompt, second.outputs[0], "the rounding of invoices"]);
    assert.equal(rig.mock.summaries.length, 2);

    const { request } = await playLive(rig, live, 3);
    assertPaired(request);
    assertOnce(request, [data.summary, `turn 1: ${first.prompt}`, `turn 3: ${second.prompt}`, second.answer]);
    assertAbsent(request, [second.outputs[0]]);
  });

  it("stands aside when there is no model", async () => {
    // Pi runs no turn without a model, so an extension hides it from the companion alone.
    const path = JSON.stringify(rig.agent.args.pop());
    rig.agent.args = extension(`import companion from ${path};
      const hidden = (context) => Object.create(context, { model: { value: undefined } });
      export default (pi) => companion({ ...pi, on: (name, run) => pi.on(name, (e, c) => run(e, hidden(c))) });`);
    await start();
    await crossThreshold("ok");
    assertAbsent(rig.mock.summaries[0], ["<transcript>"]);
    assert.match(noticesOf(live), /not checked.*no model/);
    assert.deepEqual(await auditOf(rig), ["agent fail"]);
  });

  it("stands aside when the provider is down, and the audit grades what Pi writes", async () => {
    await start();
    await crossThreshold({ status: 503, error: "Overloaded" }, "ok");
    assert.match(noticesOf(live), /not checked.*Overloaded/);
    assert.deepEqual(await auditOf(rig), ["agent fail"]);
  });

  it("stands aside when the credentials are gone", async () => {
    const key = rig.scratch.write("key.txt", "dummy");
    const file = join(rig.scratch.home, ".pi", "agent", "models.json");
    rig.scratch.write(file, readFileSync(file, "utf8").replace('"dummy"', `"!cat ${key}"`));
    await start();
    rmSync(key);
    await live.call({ type: "compact" });
    assert.match(noticesOf(live), /not checked/);
    assert.equal(rig.mock.summaries.length, 0);
  });

  it("sends Pi's credentials and headers, and leaves out a header whose value is null", async () => {
    const headers = { "x-team": "shop", "x-dropped": null };
    await start(
      extension(`export default (pi) => pi.on("session_start", (_, { model }) => {
        model.headers = ${JSON.stringify(headers)};
      });`),
    );
    await crossThreshold(SOUND_PROSE);
    const sent = rig.mock.summaries[0].headers;
    assert.deepEqual([sent.authorization, sent["x-team"], "x-dropped" in sent], ["Bearer dummy", "shop", false]);
    assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);
  });

  it("answers an overflow with the offline summary after two bad answers, and the turn goes on", async () => {
    await start();
    rig.mock.reply(OVERFLOW, "The turn was finished.");
    rig.mock.replyToSummary("", "ok");
    await live.prompt(LONG_PROMPT);
    assertOnce(rig.mock.lastTurn, ["<previous-context-summary>", LONG_PROMPT]);
    assertAbsent(rig.mock.lastTurn, first.outputs);
    assert.equal((await live.call({ type: "get_last_assistant_text" })).data.text, "The turn was finished.");
    assert.match(noticesOf(live), /the offline summary was used/);
    assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);
  });

  it("stands aside on an overflow when nothing passes", async () => {
    await start();
    await foldcheck(rig.scratch, "pin", rig.agent.sessionFile(), "Keep every clause of this rule. ".repeat(900));
    rig.mock.reply(OVERFLOW);
    rig.mock.replyToSummary("", "");
    rig.mock.defaults.summary = "ok";
    await live.prompt(LONG_PROMPT);
    assert.match(noticesOf(live), /not checked.*no summary passed/);
    assert.deepEqual(await auditOf(rig), ["agent fail"]);
  });

  it("gives the agent a recall tool over the folded history", async () => {
    await start();
    await crossThreshold(SOUND_PROSE);
    rig.mock.reply({ toolCalls: [{ name: "recall", args: { query: first.outputs[3] } }] });
    await live.prompt("Which rule was it?");
    const result = rig.mock.lastTurn.messages.at(-1);
    assert.equal(result.role, "tool");
    const [, line] = result.text.match(new RegExp(`^\\[line (\\d+), tool output\\]\\n.*${first.outputs[3]}`, "m"));
    assert.ok(readFileSync(rig.agent.sessionFile(), "utf8").split("\n")[line - 1].includes(first.outputs[3]));
  });

  it("leaves another extension's recall tool its name", async () => {
    const tool = {
      name: "recall",
      label: "Notes",
      description: "Notes",
      parameters: { type: "object", properties: {} },
    };
    await start(extension(`export default (pi) => pi.registerTool({ ...${JSON.stringify(tool)}, execute() {} });`));
    assert.deepEqual(first.request.tools.filter((name) => name.includes("recall")).sort(), [
      "foldcheck_recall",
      "recall",
    ]);
  });

  it("follows Pi to a new session, and withdraws from the old one", async () => {
    await start();
    await live.call({ type: "new_session" });
    assert.equal((await ask(rig, "status")).protected, false);
    rig.agent.sessionId = (await live.call({ type: "get_state" })).data.sessionId;
    await playLive(rig, live, 1, { steps: 2 });
    assert.equal((await ask(rig, "compact", "--commit", "--keep-turns", 0)).outcome, "committed");
    const request = await nextRequest();
    assertOnce(request, ["<previous-context-summary>"]);
    assert.ok(request.tools.includes("recall"));
  });

  it("checks the compaction of a session that Pi does not store", async () => {
    await start(["--no-session"]);
    await crossThreshold("", SOUND_PROSE);
    const request = await nextRequest();
    assertOnce(request, [SOUND_PROSE, first.prompt]);
  });

  it("logs an error, keeps the history and lets the session go on", async () => {
    const home = join(rig.scratch.home, ".foldcheck");
    await start();
    await foldcheck(rig.scratch, "pin", rig.agent.sessionFile(), "Totals are whole cents.");
    const [pins] = rig.scratch.find(join(home, "pins"), /\.json$/);
    rig.scratch.write(pins, "{");
    await crossThreshold();
    assertOnce(await nextRequest(), wholeOf(first));
    assert.match(readFileSync(join(home, "companions.log"), "utf8"), new RegExp(`pi: .*${basename(pins)} is damaged`));
    assert.ok(!live.events.some(({ type }) => type === "extension_error"));
  });
});
