import assert from "node:assert/strict";
import { once } from "node:events";
import { InputError } from "../../../src/core/errors.ts";
import { fetchThroughEditor } from "../../../src/extension/models/editor-fetch.ts";
import { fetchFromTerminal } from "../../../src/summarizers/http.ts";
import { openAiModel } from "../../../src/summarizers/openai.ts";
import { startMock } from "../../support/mock/index.js";
import { makeScratch } from "../../support/scratch.js";
import { delta, ELSEWHERE, event, listen, makeCertificate } from "./support.js";

const REQUEST = { system: "Be brief.", user: "Sum this up." };
const KEY = "dummy-key-for-tests";

describe("the OpenAI-compatible summariser in a terminal", () => endpointTests(fetchFromTerminal));
describe("the OpenAI-compatible summariser in the editor", () => endpointTests(fetchThroughEditor));

function endpointTests(send) {
  let mock;
  let server;
  beforeEach(async () => {
    mock = await startMock();
  });
  afterEach(() => {
    server?.close();
    return mock.close();
  });

  const ask = (options, request = REQUEST, signal = new AbortController().signal) =>
    openAiModel({ baseUrl: `${mock.url}/v1`, model: "small", ...options }, send).ask(request, signal);

  async function serve(handler, options) {
    server = await listen(handler, options);
    return { baseUrl: `${server.url}/v1` };
  }
  const answering = (status, body, headers) =>
    serve((_, response) =>
      response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body)),
    );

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

  const SHAPES = {
    OpenAI: (message) => ({ error: { message } }),
    Gemini: (message) => [{ error: { code: 400, message } }],
    "Mistral and older vLLM": (message) => ({ object: "error", message }),
    Ollama: (error) => ({ error }),
    FastAPI: (msg) => ({ detail: [{ msg }] }),
    OpenRouter: (message) => ({ error: { message: "Provider error", metadata: { raw: JSON.stringify({ message }) } } }),
    "a plain server": (message) => message,
  };
  for (const [name, shape] of Object.entries(SHAPES)) {
    it(`reads the message and the overflow of ${name}`, async () => {
      await assert.rejects(ask(await answering(400, shape("No such model"))), {
        message: /400: [\w :]*No such model\)/,
      });
      server.close();
      const overflow = await answering(400, shape("This model's maximum context length is 8192 tokens"));
      await assert.rejects(ask(overflow), { kind: "overflow", window: 8192 });
    });
  }

  it("shows only the title of a gateway's page", async () => {
    const page = "<!DOCTYPE html>\n<html><head><title>Bad Gateway</title></head><body><hr>nginx</body></html>";
    await assert.rejects(ask(await answering(502, page)), { message: /^[^<]*\(HTTP 502: Bad Gateway\)\. Try again/ });
  });

  it("hides the ends of a key that a provider quotes", async () => {
    const endpoint = await answering(401, SHAPES.OpenAI("Incorrect key: dummy-ke*******ests."));
    await assert.rejects(ask({ ...endpoint, apiKey: KEY }), { message: /401: Incorrect key: \[key]\.\)/ });
  });

  it("passes on the wait that a rate limit asks for, and none for a spent quota", async () => {
    const firstPause = async (...answer) => {
      const { retry } = await ask(await answering(429, ...answer)).catch((error) => error);
      server.close();
      return retry && (retry.waitSeconds ?? 0);
    };
    assert.equal(await firstPause("", { "retry-after": "25" }), 25);
    assert.ok((await firstPause("", { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() })) > 3000);
    assert.equal(await firstPause(SHAPES.OpenAI("Rate limit reached. Please try again in 24.5s.")), 24.5);
    assert.equal(await firstPause([{ error: { details: [{ retryDelay: "31s" }] } }]), 31);
    assert.equal(await firstPause("Slow down"), 0);
    assert.equal(await firstPause({ error: { code: "insufficient_quota" } }), undefined);
  });

  for (const [code, advice] of [
    [429, /429: Upstream failed.*quota/],
    ["server_error", /502: Upstream failed.*later/],
  ]) {
    it(`takes ${code} in mid-stream for a failure that may pass`, async () => {
      const failure = event({ error: { code, message: "Upstream failed" }, choices: [{ finish_reason: "error" }] });
      const error = await ask(await answering(200, `: PROCESSING\n\n${delta("The goal")}${failure}`)).catch((e) => e);
      assert.match(error.message, advice);
      assert.ok(error.retry.retries > 0);
    });
  }

  it("reads an error that comes with status 200 instead of a stream", async () => {
    const endpoint = await answering(
      200,
      { error: { code: 402, message: "No credits" } },
      { "content-type": "application/json" },
    );
    await assert.rejects(ask(endpoint), { message: /402: No credits.*quota/ });
  });

  it("reads content in parts, without the thinking", async () => {
    const thinking = { type: "thinking", thinking: [{ type: "text", text: "Let me see." }] };
    const stream = delta([thinking]) + delta([thinking, { type: "text", text: "All " }]) + delta("done.", "stop");
    assert.deepEqual(await ask(await answering(200, stream)), { text: "All done.", cutOff: false });
  });

  it("reads a stream that is split inside a character, with Windows' line ends", async () => {
    const bytes = Buffer.from(delta("Grüße", "stop").replaceAll("\n", "\r\n"));
    const at = bytes.indexOf("ü") + 1;
    const endpoint = await serve((_, response) => {
      response.write(bytes.subarray(0, at));
      setTimeout(() => response.end(bytes.subarray(at)), 10);
    });
    assert.deepEqual(await ask(endpoint), { text: "Grüße", cutOff: false });
  });

  it("keeps a query in the address", async () => {
    const { baseUrl } = await serve(({ url }, response) => response.end(delta(url, "stop")));
    for (const end of ["", "/", "/chat/completions"]) {
      const { text } = await ask({ baseUrl: `${baseUrl}${end}?api-version=2024-10-21` });
      assert.equal(text, "/v1/chat/completions?api-version=2024-10-21");
    }
  });

  it("names the cause of a failed connection", async () => {
    const scratch = makeScratch();
    const { tls } = makeCertificate(scratch.root);
    scratch.remove();
    const endpoint = await serve((_, response) => response.end(), { host: ELSEWHERE, tls });
    const original = process.env;
    process.env = {};
    try {
      await assert.rejects(ask(endpoint), { message: /not trusted \(self-signed certificate.*NODE_EXTRA_CA_CERTS/ });
      server.close();
      await assert.rejects(ask(endpoint), { message: /could not be reached \(connect ECONNREFUSED/ });
    } finally {
      process.env = original;
    }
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
}
