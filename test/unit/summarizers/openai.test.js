import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { InputError } from "../../../src/core/errors.ts";
import { openAiModel } from "../../../src/summarizers/openai.ts";
import { startMock } from "../../support/mock/index.js";

const REQUEST = { system: "Be brief.", user: "Sum this up." };
const KEY = "dummy-key-for-tests";

describe("the OpenAI-compatible summariser", () => {
  let mock;
  let server;
  beforeEach(async () => {
    mock = await startMock();
  });
  afterEach(() => {
    server?.close().closeAllConnections();
    return mock.close();
  });

  const ask = (options, request = REQUEST, signal = new AbortController().signal) =>
    openAiModel({ baseUrl: `${mock.url}/v1`, model: "small", ...options }).ask(request, signal);

  async function serve(handler) {
    server = createServer(handler);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return { baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
  }

  it("sends the brief, the transcript and the key, and drops reasoning", async () => {
    mock.replyToSummary({ thinking: "Let me see.", text: "All done." });
    assert.deepEqual(await ask({ apiKey: `${KEY}\n` }), { text: "All done.", cutOff: false });
    const [{ headers, body }] = mock.requests;
    assert.equal(headers.authorization, `Bearer ${KEY}`);
    assert.equal(body.model, "small");
    assert.deepEqual(body.messages, [
      { role: "system", content: REQUEST.system },
      { role: "user", content: REQUEST.user },
    ]);
  });

  it("works with no key, and takes nothing from the environment", async () => {
    const planted = {
      OPENAI_API_KEY: "planted",
      OPENAI_ADMIN_KEY: "planted",
      OPENAI_ORG_ID: "planted",
      OPENAI_PROJECT_ID: "planted",
      OPENAI_CUSTOM_HEADERS: "x-extra: planted",
      OPENAI_BASE_URL: `${mock.url}/planted`,
    };
    const original = process.env;
    process.env = planted;
    try {
      await ask();
    } finally {
      process.env = original;
    }
    assert.equal(mock.requests[0].headers.authorization, undefined);
    assert.doesNotMatch(JSON.stringify(mock.requests), /planted/);
  });

  it("refuses a base URL or key that cannot be right, without repeating it", () => {
    const bad = [{ baseUrl: "" }, { baseUrl: "localhost:1" }, { baseUrl: mock.url.replace("//", `//me:${KEY}@`) }];
    for (const options of [...bad, { baseUrl: mock.url, apiKey: `${KEY}\nmore` }]) {
      assert.throws(
        () => openAiModel({ model: "small", ...options }),
        (error) => error instanceof InputError && !error.message.includes(KEY),
      );
    }
  });

  for (const reply of [{ stop: "length" }, { stop: "refusal" }, { drop: true }]) {
    it(`reports ${JSON.stringify(reply)} as cut off`, async () => {
      mock.replyToSummary({ text: "The goal was", ...reply });
      assert.equal((await ask()).cutOff, true);
    });
  }

  for (const field of ["content", "reasoning_content"]) {
    it(`hangs up on ${field} that never ends`, async () => {
      const chunk = `data: ${JSON.stringify({ choices: [{ delta: { [field]: "and again ".repeat(100) } }] })}\n\n`;
      let closed;
      const endpoint = await serve((_, response) => {
        const timer = setInterval(() => response.write(chunk), 1);
        closed = once(response, "close").then(() => clearInterval(timer));
      });
      assert.equal((await ask(endpoint)).cutOff, true);
      await closed;
    });
  }

  for (const [status, advice] of [
    [401, /refused the API key/],
    [403, /may use this model/],
    [404, /model's name/],
    [429, /quota/],
    [503, /later/],
  ]) {
    it(`is unavailable on ${status}, and says what to do without the key`, async () => {
      mock.defaults.summary = { status, error: `No luck with ${KEY}` };
      await assert.rejects(ask({ apiKey: KEY }), ({ kind, message }) => {
        assert.match(message, advice);
        return kind === "unavailable" && !message.includes(KEY);
      });
    });
  }

  it("does not sit out a long rate limit", async () => {
    const endpoint = await serve((_, response) => response.writeHead(429, { "retry-after": "3600" }).end());
    await assert.rejects(ask(endpoint), { kind: "unavailable", message: /429.*quota/ });
  });

  it("is unavailable when the server hangs up", async () => {
    const endpoint = await serve((request) => request.destroy());
    await assert.rejects(ask(endpoint), { kind: "unavailable", message: /could not be reached/ });
  });

  it("is unavailable when the answer is no stream", async () => {
    const endpoint = await serve((_, response) => response.end("<h1>Welcome</h1>"));
    await assert.rejects(ask(endpoint), { kind: "unavailable", message: /stream/ });
  });

  it("follows no redirect", async () => {
    const location = `${mock.url}/v1/chat/completions`;
    const endpoint = await serve((_, response) => response.writeHead(307, { location }).end());
    await assert.rejects(ask(endpoint), { kind: "unavailable" });
    assert.deepEqual(mock.requests, []);
  });

  it("reads the window from the fields of llama.cpp's overflow", async () => {
    const error = { message: "too much", type: "exceed_context_size_error", n_prompt_tokens: 9000, n_ctx: 4096 };
    const endpoint = await serve((_, response) => response.writeHead(400).end(JSON.stringify({ error })));
    await assert.rejects(ask(endpoint), { kind: "overflow", window: 4096 });
  });

  it("takes a 413 for an overflow", async () => {
    mock.replyToSummary({ status: 413 });
    await assert.rejects(ask(), { kind: "overflow" });
  });

  it("notices a prompt that was silently truncated", async () => {
    const words = (count) => ({ system: "", user: "word ".repeat(count) });
    mock.replyToSummary({ promptTokens: 6000 }, { promptTokens: 4096 });
    await assert.rejects(ask({}, words(20_000)), { kind: "overflow", window: 6000 });
    await assert.rejects(ask({}, words(4200)), { kind: "overflow", window: 4096 });
  });

  it("is not misled by text that tokenises well, or by a server that does not count", async () => {
    mock.replyToSummary({ text: "Fine.", promptTokens: 3000 }, { text: "Fine.", promptTokens: 0 });
    const request = { system: "", user: `word${" ".repeat(40)}`.repeat(2500) };
    assert.equal((await ask({}, request)).text, "Fine.");
    assert.equal((await ask({}, request)).text, "Fine.");
  });

  it("stops when it is cancelled", async () => {
    const cancel = new AbortController();
    mock.replyToSummary(() => {
      cancel.abort();
      return { delayMs: 60_000 };
    });
    await assert.rejects(ask({}, REQUEST, cancel.signal), { name: "AbortError" });
  });
});
