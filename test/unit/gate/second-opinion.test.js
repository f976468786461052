import assert from "node:assert/strict";
import { askForOpinion, describeOpinion, withObjections } from "../../../src/core/gate/second-opinion.ts";
import { ModelError, TransientError } from "../../../src/core/summarize/model.ts";
import { masked } from "../../../src/summarizers/masking.ts";
import { historyOf, shell } from "../facts/support.js";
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

const opinionOf = (model, { history = historyOf(BAKERY), ...options } = {}) =>
  askForOpinion({ model, history, compacted: history, summary: SUMMARY, ...options });
const ask = async (model, options) => (await opinionOf(model, options)).objections;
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
    it(`makes no doubt of an objection whose quotation ${name}, and does not call it agreement`, async () => {
      const opinion = await opinionOf(modelOf(answer));
      assert.deepEqual(opinion.objections, []);
      assert.match(
        describeOpinion(opinion, "Small"),
        /^Small raised 1 objection that could not be verified.*It is forbidden/,
      );
    });
  }

  it("says that it found nothing only of an empty list", async () => {
    assert.match(describeOpinion(await opinionOf(modelOf("[]")), "Small"), /found nothing/);
    assert.equal(describeOpinion(await opinionOf(modelOf(objecting(RULE))), "Small"), undefined);
  });

  it("sends only what the sentences need, of the part that is being compacted", async () => {
    const log = `${"Kneading dough.\n".repeat(900)}migrations folder: locked\n${"Proofing dough.\n".repeat(900)}`;
    const history = historyOf(
      shell("ls", "zebra okapi"),
      shell("cat log", log),
      BAKERY,
      shell("ls migrations", "kept-tail"),
    );
    const model = modelOf("[]");
    await opinionOf(model, { history, compacted: history.slice(0, -2) });
    const [{ user }] = model.requests;
    assert.deepEqual(
      [RULE, "folder: locked", "zebra", "kept-tail"].map((text) => user.includes(text)),
      [true, true, false, false],
    );
    assert.ok(user.length < log.length / 5, `${user.length} characters`);
  });

  it("reads the list among reasoning, a fence and remarks", async () => {
    const answer = `<think>[] perhaps?</think>Here:\n\`\`\`json\n${objecting(RULE)}\n\`\`\`\nSee [3].`;
    assert.deepEqual(await quotesKept(answer), [RULE]);
  });

  it("does not take an answer that is no list, or is cut off, for agreement", async () => {
    await assert.rejects(ask(modelOf("It looks fine to me.")), /nothing was checked/);
    await assert.rejects(ask(modelOf(() => ({ text: "[]", cutOff: true }))), /cut off/);
  });

  it("masks secrets in the history and in the summary, though what gives them away is not sent", async () => {
    const model = modelOf("[]");
    const history = historyOf(
      shell("env", "DB_PASSWORD=swordfish"),
      BAKERY,
      shell("log", "The oven accepted swordfish"),
    );
    await ask(masked(model), { history, summary: `${SUMMARY} The oven accepted it.` });
    const [{ user }] = model.requests;
    assert.ok(user.includes("accepted [masked]") && !/swordfish|DB_PASSWORD/.test(user), user);
  });

  it("asks again with less after an overflow, and keeps the person's words", async () => {
    const model = modelOf(new ModelError("overflow", "Too large.", 3000), objecting(RULE));
    const names = Array.from({ length: 20 }, (_, index) => `oven${index}`);
    const history = historyOf(
      BAKERY,
      names.map((name) => shell("log", `${name} is hot. `.repeat(80))),
    );
    const summary = `${SUMMARY} ${names.map((name) => `It heated ${name}.`).join(" ")}`;
    assert.equal((await ask(model, { history, summary })).length, 1);
    const [first, second] = model.requests.map(({ user }) => user);
    assert.ok(first.length > 9000 && second.length < 9000);
    assert.ok(second.includes(RULE));
  });

  it("waits out a rate limit, unless that would pass the time limit", async () => {
    const limited = (seconds) =>
      modelOf(new TransientError("Too many requests.", { retries: 1, waitSeconds: seconds }), objecting(RULE));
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
      await new Promise(setImmediate);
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
