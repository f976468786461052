import assert from "node:assert/strict";
import fc from "fast-check";
import { entriesOf } from "../../../src/agents/chat/messages.ts";
import { askWithRetry } from "../../../src/core/summarize/ask-with-retry.ts";
import { ModelError, overflowIn } from "../../../src/core/summarize/model.ts";
import { CONTEXT, GOOD, judge, MESSAGES, scripted } from "./support.js";

const run = (model, context, options) => askWithRetry({ model, context, brief: "Sum up.", judge, ...options });
const sizeOf = ({ system, user }) => system.length + user.length;
const words = (name, count) => Array.from({ length: count }, (_, index) => `${name}w${index}.`).join(" ");
const talk = (lengths) =>
  entriesOf(lengths.map((count, index) => ({ role: index % 2 ? "assistant" : "user", content: words(index, count) })));
const LONG_TALK = talk(Array(20).fill(200));

/** A server with a limit that it was not known to have. */
const limitedTo = (characters, window) => (request) =>
  sizeOf(request) > characters ? new ModelError("overflow", "Too large.", window) : GOOD;

function assertAllSent(context, requests) {
  const sent = new Set(requests.flatMap(({ user }) => user.split(/\s/)));
  const lost = context.flatMap(({ content }) => content.split(" ")).filter((word) => !sent.has(word));
  assert.deepEqual(lost, []);
}

describe("a history larger than the window", () => {
  it("has the middle of its tool output clipped first, visibly", async () => {
    const context = entriesOf(MESSAGES.with(3, { ...MESSAGES[3], content: words("out", 9000) }));
    const model = scripted([GOOD], 4000);
    const progress = [];
    await run(model, context, { onProgress: (message) => progress.push(message) });
    assert.equal(model.requests.length, 1);
    const [request] = model.requests;
    assert.match(request.user, /Fix the rounding.*outw0\..*\[[\d,]+ characters left out\].*outw8999\..*nearest/s);
    assert.ok(sizeOf(request) > 8000 && sizeOf(request) <= 9000, "the window is used, with room for the answer");
    assert.match(progress.at(-1), /^Asking the model.*clipped/);
  });

  it("is summarised in parts that are then merged, in order", async () => {
    const part = ({ user }) => `A summary, long enough to count, of ${user.match(/This is (part \d+)/)[1]}.`;
    const model = scripted([(request) => (request.user.includes("Merge them") ? GOOD : part(request))], 4000);
    assert.equal((await run(model, LONG_TALK, { focus: "cents" })).prose, GOOD);
    assert.match(model.requests.at(-1).user, /of part 1\..*of part 2\..*of part 3\./s);
    assert.ok(model.requests.every(({ user }) => user.endsWith("cents")));
  });

  it("loses no word of the conversation, whatever its shape and the real window", async () => {
    const lengths = fc.array(fc.integer({ min: 1, max: 1000 }), { minLength: 1, maxLength: 8 });
    const property = fc.asyncProperty(lengths, fc.integer({ min: 4500, max: 30_000 }), async (counts, limit) => {
      const context = talk(counts);
      const model = scripted([limitedTo(limit)]);
      assert.equal((await run(model, context)).prose, GOOD);
      assertAllSent(
        context,
        model.requests.filter((request) => sizeOf(request) <= limit),
      );
    });
    await fc.assert(property, { seed: 3, numRuns: 60 });
  });

  it("goes straight to the window that an overflow names", async () => {
    const model = scripted([limitedTo(9000, 4000)]);
    assert.equal((await run(model, LONG_TALK)).prose, GOOD);
    assert.equal(model.requests.filter((request) => sizeOf(request) > 9000).length, 1);
  });

  it("merges in rounds when the parts' summaries do not fit together", async () => {
    const wordy = ({ user }) => (user.includes("This is part") ? words("note", 120) : GOOD);
    const model = scripted([wordy], 2500);
    assert.equal((await run(model, LONG_TALK)).prose, GOOD);
    assert.ok(model.requests.filter(({ user }) => user.includes("Merge them")).length > 1);
    assert.ok(model.requests.every((request) => sizeOf(request) <= 2500 * 3));
  });

  for (const bad of ["", { text: GOOD, cutOff: true }]) {
    it(`is not merged when a part's answer is ${JSON.stringify(bad)}`, async () => {
      const model = scripted([GOOD, bad, GOOD], 4000);
      assert.deepEqual([(await run(model, LONG_TALK)).outcome, model.requests.length], ["cancel", 2]);
    });
  }

  const hopeless = {
    "every request overflows": [scripted([limitedTo(0)]), LONG_TALK],
    "even a tiny request overflows": [scripted([limitedTo(0, 1e6)]), CONTEXT],
    "the parts' summaries are no shorter": [scripted([({ user }) => user], 4000), LONG_TALK],
    "it would take too many parts": [scripted([GOOD], 1000), talk(Array(200).fill(200))],
    "the brief fills the window": [scripted([GOOD], 100), CONTEXT],
  };
  for (const [name, [model, context]] of Object.entries(hopeless)) {
    it(`is kept, after few requests, when ${name}`, async () => {
      const { outcome, reason } = await run(model, context);
      assert.equal(outcome, "cancel");
      assert.match(reason, /window is too small/);
      assert.ok(model.requests.length <= 8);
    });
  }
});

describe("overflowIn", () => {
  it("knows an overflow, and the window if it is named", () => {
    const errors = {
      "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens.": 8192,
      "request (9000 tokens) exceeds the available context size (4096 tokens)": 4096,
      "prompt is too long: 250000 tokens > 200000 maximum": 200_000,
      "The input token count (9) exceeds the maximum number of tokens allowed (1048576).": 1_048_576,
      "Request too large for this model on tokens per min: Limit 30000, Requested 50000.": 30_000,
      "Range of input length should be [1, 30720]": 30_720,
      "Your input exceeds the context window of this model.": undefined,
      "Message exceeds token limit.": undefined,
      context_length_exceeded: undefined,
    };
    for (const [text, window] of Object.entries(errors)) {
      assert.deepEqual({ ...overflowIn(text) }, { kind: "overflow", window, retry: undefined }, text);
    }
  });

  it("takes no other error for one", () => {
    const errors = ["Rate limit reached on tokens per min: Limit 30000", "context deadline exceeded", "Invalid token"];
    for (const text of errors) assert.equal(overflowIn(text), undefined, text);
  });
});
