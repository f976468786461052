import assert from "node:assert/strict";
import { once } from "node:events";
import timers from "undici/lib/util/timers.js";
import { modelFor } from "../../../src/summarizers/index.ts";
import { delta, ELSEWHERE, listen, startProxy } from "./support.js";

describe("a request from a terminal", () => {
  const original = process.env;
  let opened;
  beforeEach(() => {
    opened = [];
  });
  afterEach(() => {
    process.env = original;
    for (const each of opened) each.close();
  });

  async function start(host, handler = (_, response) => response.end(delta("Fine.", "stop"))) {
    const endpoint = await listen(handler, { host });
    const proxy = await startProxy(endpoint.url);
    opened.push(endpoint, proxy);
    return { endpoint, proxy };
  }

  async function ask({ url }, env) {
    const model = await modelFor({ kind: "openai", baseUrl: url, model: "small" });
    process.env = env;
    return (await model.ask({ system: "", user: "Hello" }, new AbortController().signal)).text;
  }

  for (const name of ["HTTP_PROXY", "http_proxy"]) {
    it(`goes through ${name}, with its password`, async () => {
      const { endpoint, proxy } = await start(ELSEWHERE);
      assert.equal(await ask(endpoint, { [name]: proxy.url.replace("//", "//me:dummy@") }), "Fine.");
      const authorization = `Basic ${btoa("me:dummy")}`;
      assert.deepEqual(proxy.seen, [{ url: `${endpoint.url}/chat/completions`, authorization }]);
    });
  }

  it("goes straight to a host in NO_PROXY, and to this machine", async () => {
    for (const host of [ELSEWHERE, "127.0.0.1"]) {
      const { endpoint, proxy } = await start(host);
      assert.equal(await ask(endpoint, { HTTP_PROXY: proxy.url, NO_PROXY: ELSEWHERE }), "Fine.");
      assert.deepEqual(proxy.seen, []);
    }
  });

  it("names a proxy that is down, and a variable that holds no address", async () => {
    const { endpoint, proxy } = await start(ELSEWHERE);
    proxy.close();
    await assert.rejects(ask(endpoint, { HTTP_PROXY: proxy.url }), { message: /ECONNREFUSED 127\.0\.0\.1/ });
    await assert.rejects(ask(endpoint, { HTTP_PROXY: "no address" }), { message: /HTTP_PROXY must be/ });
  });

  it("waits for a model that is silent for ten minutes, before its headers and after them", async () => {
    const { endpoint } = await start("127.0.0.1", () => {});
    const answer = ask(endpoint, {});
    const [, response] = await once(endpoint.server, "request");
    // The client's own clock is moved on. Its first tick only starts the timers.
    const waitLong = async () => {
      await new Promise((resolve) => setTimeout(resolve, 30));
      for (const ms of [0, 600_000]) timers.tick(ms);
    };
    await waitLong();
    response.write(delta("Fi"));
    await waitLong();
    response.end(delta("ne.", "stop"));
    assert.equal(await answer, "Fine.");
  });
});
