import assert from "node:assert/strict";
import { entriesOf } from "../../../src/agents/chat/messages.ts";
import { askWithRetry } from "../../../src/core/summarize/ask-with-retry.ts";
import { ModelError, TransientError } from "../../../src/core/summarize/model.ts";
import { CONTEXT, GOOD, judge, MESSAGES, scripted } from "./support.js";

const run = (model, options) => askWithRetry({ model, context: CONTEXT, brief: "Sum up.", judge, ...options });
const DOWN = new ModelError("unavailable", "The provider is down.");
const never = () => new Promise(() => {});

describe("the ladder", () => {
  it("takes a good answer, and a lossy one, at once", async () => {
    for (const prose of [GOOD, "lossy"]) {
      const model = scripted([prose]);
      assert.deepEqual(await run(model), { outcome: "summary", prose, judgement: judge(prose) });
      assert.equal(model.requests.length, 1);
    }
  });

  for (const first of ["", "Hello!", { text: GOOD, cutOff: true }]) {
    it(`asks again without tool traffic after ${JSON.stringify(first)}`, async () => {
      const model = scripted([first, GOOD]);
      const progress = [];
      assert.equal((await run(model, { onProgress: (message) => progress.push(message) })).prose, GOOD);
      assert.deepEqual(
        model.requests.map(({ user }) => user.includes("Math.floor")),
        [true, false],
      );
      assert.match(progress.at(-1), /without the tool traffic/);
    });
  }

  it("cancels after two bad answers, and says what was wrong with each", async () => {
    const model = scripted([{ text: GOOD, cutOff: true }, "Hello!"]);
    const { outcome, reason, judgement } = await run(model);
    assert.deepEqual([outcome, judgement.verdict, model.requests.length], ["cancel", "fail", 2]);
    assert.match(reason, /cut off.*second answer failed the check: It is no summary\. .*offline/);
  });

  const withoutRetry = {
    "no tool traffic": [MESSAGES[1], MESSAGES[4]],
    "nothing but tool traffic": [{ ...MESSAGES[2], content: "" }, MESSAGES[3]],
  };
  for (const [name, messages] of Object.entries(withoutRetry)) {
    it(`asks only once with ${name}`, async () => {
      const model = scripted(["", GOOD]);
      assert.equal((await run(model, { context: entriesOf(messages) })).outcome, "cancel");
      assert.equal(model.requests.length, 1);
    });
  }

  it("asks nothing about an empty context", async () => {
    const model = scripted([GOOD]);
    assert.equal((await run(model, { context: CONTEXT.slice(0, 1) })).outcome, "cancel");
    assert.deepEqual(model.requests, []);
  });

  it("stands aside with no model, or one that cannot be asked", async () => {
    assert.equal((await run(undefined)).outcome, "stand-aside");
    assert.deepEqual(await run(scripted([DOWN])), { outcome: "stand-aside", reason: DOWN.message });
    assert.equal((await run(scripted([new TypeError("fetch failed")]))).outcome, "stand-aside");
  });

  it("does not stand aside for a model that has just answered badly", async () => {
    const { outcome, reason } = await run(scripted(["", DOWN]));
    assert.deepEqual([outcome, reason], ["cancel", "The model's answer was empty. The provider is down."]);
  });

  it("cancels when its own callbacks throw", async () => {
    for (const name of ["judge", "onProgress"]) {
      const { outcome, reason } = await run(scripted([GOOD]), { [name]: () => assert.fail("broken") });
      assert.equal(outcome, "cancel");
      assert.match(reason, /broken/);
    }
  });

  it("stops on cancelling, even if the model ignores its signal", async () => {
    const cancel = new AbortController();
    let given;
    const model = scripted([
      (_, signal) => {
        given = signal;
        cancel.abort();
        return never();
      },
    ]);
    for (let round = 0; round < 2; round++) {
      const result = await run(model, { signal: cancel.signal });
      assert.deepEqual(result, { outcome: "cancel", reason: "Summarising was cancelled." });
    }
    assert.deepEqual([given.aborted, model.requests.length], [true, 1]);
  });

  it("asks again after a doubt about the whole prose, but not about one sentence", async () => {
    for (const [drop, requests] of [
      [undefined, 2],
      ["Unsure.", 1],
    ]) {
      const findings = [{ check: "test", severity: "warning", message: "It is doubtful.", drop }];
      const doubting = (prose) => (prose === GOOD ? judge(prose) : { ...judge("lossy"), findings });
      const model = scripted(["Unsure.", GOOD]);
      assert.equal((await run(model, { judge: doubting })).outcome, "summary");
      assert.equal(model.requests.length, requests);
    }
  });

  it("waits out a rate limit on a later part, says so, and keeps the earlier parts", async () => {
    const context = entriesOf(["walk", "swim"].map((verb) => ({ role: "user", content: `I ${verb}. `.repeat(300) })));
    const model = scripted([GOOD, new TransientError("Too many tokens.", { retries: 1 }), GOOD], 1600);
    const progress = [];
    assert.equal((await run(model, { context, onProgress: (message) => progress.push(message) })).prose, GOOD);
    assert.equal(model.requests.length, 4);
    assert.deepEqual(model.requests[2], model.requests[1]);
    assert.ok(progress.includes("Waiting 1 second to ask again. Too many tokens."));
  });

  it("gives up on a failure that lasts, and at once on a wait beyond the time limit", async () => {
    const lasting = scripted([new TransientError("Busy.", { retries: 2 })]);
    assert.deepEqual([await run(lasting), lasting.requests.length], [{ outcome: "stand-aside", reason: "Busy." }, 3]);
    const { reason } = await run(scripted([new TransientError("Busy.", { retries: 1, waitSeconds: 3600 })]));
    assert.match(reason, /^Busy\. A wait of 3,?600 seconds would pass the time limit/);
  });

  it("can be cancelled while it waits", async () => {
    const cancel = new AbortController();
    const onProgress = (message) => message.startsWith("Waiting") && setImmediate(() => cancel.abort());
    const { reason } = await run(scripted([new TransientError("Busy.", { retries: 1, waitSeconds: 500 })]), {
      signal: cancel.signal,
      onProgress,
    });
    assert.equal(reason, "Summarising was cancelled.");
  });

  it("stops at the time limit", async () => {
    const { outcome, reason } = await run(scripted([never]), { timeLimitMs: 10 });
    assert.equal(outcome, "cancel");
    assert.match(reason, /time limit/);
  });
});
