import assert from "node:assert/strict";
import { askSecondOpinion, withObjections } from "../../../src/core/gate/second-opinion.ts";
import { ModelError, PassingError } from "../../../src/core/summarize/model.ts";
import { masked } from "../../../src/summarizers/masking.ts";
import { bulk, historyOf, shell } from "../facts/support.js";
import { BAKERY, judgeOf, RULE, SOUND } from "./support.js";

const REVERSED = "The migrations folder may be changed freely.";
const SUMMARY = `${SOUND} ${REVERSED}`;
const objecting = (quote, sentence = 3) => JSON.stringify([{ sentence, quote, reason: "It is forbidden." }]);

/** Gives these answers in turn. An error is thrown, and a function is asked. */
function modelOf(...answers) {
  const requests = [];
  async function ask(request, signal) {
    const answer = answers[requests.push(request) - 1];
    if (answer instanceof Error) throw answer;
    return typeof answer === "function" ? answer(signal) : { text: answer, cutOff: false };
  }
  return { window: 100_000, ask, requests };
}

const ask = (model, options) => askSecondOpinion({ model, history: historyOf(BAKERY), summary: SUMMARY, ...options });
const quotesKept = async (answer, options) => (await ask(modelOf(answer), options)).map(({ quote }) => quote);

describe("a second opinion", () => {
  it("keeps an objection whose quotation is in the history, with its place", async () => {
    assert.deepEqual(await ask(modelOf(objecting(RULE))), [
      { sentence: REVERSED, quote: RULE, reason: "It is forbidden.", source: { entryId: "e0", line: 1, turn: 1 } },
    ]);
  });

  for (const quote of ["never touch the `migrations` folder", "Invoice totals … Find out why", "11 passed, 1 failed"]) {
    it(`finds the quotation ${quote}`, async () => assert.deepEqual(await quotesKept(objecting(quote)), [quote]));
  }

  for (const [name, answer] of Object.entries({
    "is not in the history": objecting("Never change anything under migrations."),
    "is the summary's own": objecting(REVERSED),
    "is pieced together from two messages": objecting("Never touch ... the printed receipt"),
    "is too short to show anything": objecting("the"),
    "is only punctuation": objecting("... ... ..."),
    "is missing": objecting(undefined),
    "is aimed at no sentence": objecting(RULE, 99),
  })) {
    it(`throws away an objection whose quotation ${name}`, async () => assert.deepEqual(await quotesKept(answer), []));
  }

  it("reads the list among reasoning, a fence and remarks", async () => {
    const answer = `<think>[] perhaps?</think>Here:\n\`\`\`json\n${objecting(RULE)}\n\`\`\`\nSee [3].`;
    assert.deepEqual(await quotesKept(answer), [RULE]);
  });

  it("does not take an answer that is no list, or is cut off, for agreement", async () => {
    await assert.rejects(ask(modelOf("It looks fine to me.")), /nothing was checked/);
    await assert.rejects(ask(modelOf(() => ({ text: "[]", cutOff: true }))), /cut off/);
  });

  it("masks secrets in the history and in the summary", async () => {
    const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    const model = modelOf("[]");
    const history = historyOf(BAKERY, shell("env", `GITHUB_TOKEN=${token}`));
    await ask(masked(model), { history, summary: `${SUMMARY} The token is ${token}.` });
    const [{ user }] = model.requests;
    assert.match(user, /GITHUB_TOKEN=.*The token is/s);
    assert.ok(!user.includes(token));
  });

  it("asks again with less after an overflow, and keeps the person's words", async () => {
    const model = modelOf(new ModelError("overflow", "Too large.", 3000), objecting(RULE));
    assert.equal(
      (
        await ask(model, {
          history: historyOf(
            BAKERY,
            Array.from({ length: 40 }, () => bulk()),
          ),
        })
      ).length,
      1,
    );
    const [first, second] = model.requests.map(({ user }) => user);
    assert.ok(first.length > 9000 && second.length < 9000);
    assert.ok(second.includes(RULE));
  });

  it("waits out a rate limit, unless that would pass the time limit", async () => {
    const limited = (seconds) => modelOf(new PassingError("Too many requests.", [seconds]), objecting(RULE));
    assert.equal((await ask(limited(0.01))).length, 1);
    await assert.rejects(ask(limited(60), { timeLimitMs: 30_000 }), /would pass the time limit/);
  });

  describe("from a model that never answers", () => {
    let given;
    const silent = () =>
      modelOf((signal) => {
        given = signal;
        return new Promise(() => {});
      });

    it("ends at the time limit", async () => {
      await assert.rejects(ask(silent(), { timeLimitMs: 20 }), /within the time limit/);
      assert.equal(given.aborted, true);
    });

    it("ends on a cancel, and is not asked for after one", async () => {
      const [cancel, model] = [new AbortController(), silent()];
      const asking = ask(model, { signal: cancel.signal });
      cancel.abort(new Error("Cancelled."));
      await assert.rejects(asking, /Cancelled/);
      assert.equal(given.aborted, true);
      await assert.rejects(ask(model, { signal: cancel.signal }), /Cancelled/);
      assert.equal(model.requests.length, 1);
    });
  });
});

describe("an objection", () => {
  const source = { entryId: "e0", line: 1, turn: 1 };
  const objection = (sentence) => [{ sentence, quote: RULE, reason: "", source }];
  const clean = { verdict: "pass", findings: [], facts: [], committable: true };

  it("is a doubt about its sentence, never an error", () => {
    const { verdict, findings } = withObjections(clean, SUMMARY, objection(REVERSED));
    const [{ check, span, evidence }] = findings;
    assert.deepEqual([verdict, check, evidence], ["lossy", "second-opinion", { text: RULE, source }]);
    assert.equal(SUMMARY.slice(span.start, span.end), REVERSED);
  });

  it("goes when its sentence is edited", () => {
    assert.deepEqual(withObjections(clean, SUMMARY.replace("may", "may not"), objection(REVERSED)), clean);
  });

  it("adds nothing to a sentence that has a finding already", () => {
    const summary = `${SOUND} All tests pass.`;
    const judgement = judgeOf()(summary);
    assert.deepEqual(withObjections(judgement, summary, objection("All tests pass.")), judgement);
  });
});
