// The cache's state, what the next prompt costs, and when a fold pays.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findPrices, guessWindow } from "../../../src/agents/catalogue.ts";
import { openSession } from "../../../src/agents/open.ts";
import { describeCache, findColdRestarts } from "../../../src/core/cost/cache.ts";
import { computePayback } from "../../../src/core/cost/payback.ts";
import { measureCompaction } from "../../../src/core/cost/savings.ts";
import { DEFAULT_CONFIG } from "../../../src/engine/config.ts";
import { readListed } from "../../../src/engine/watch/listing.ts";
import { readPricing } from "../../../src/engine/watch/pricing.ts";
import { readStatus } from "../../../src/engine/watch/status.ts";
import { advance, readFromEnd } from "../../../src/engine/watch/tail-reader.ts";
import { Watcher } from "../../../src/engine/watch/watcher.ts";
import { describeColdCache, describeLimit, isNearLimit } from "../../../src/protocol/cost-wording.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { until } from "../../support/until.js";
import { useScratch } from "../agents/helpers.js";

const MINUTE = 60_000;
const statusOf = async ({ file }) => readStatus(await readFromEnd(file, DEFAULT_CONFIG), DEFAULT_CONFIG);

let replies = 0;
/** Adds a reply of Claude Code's whose prompt had `tokens`, of which `read` came from the cache. */
function reply(built, { ago = 0, tokens = 300_000, read = tokens - 1000, life = "1h", model = "claude-opus-4-8" }) {
  const written = life ? tokens - read : 0;
  const usage = {
    input_tokens: tokens - read - written,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
    cache_creation: { [`ephemeral_${life}_input_tokens`]: written },
  };
  const message = { id: `reply-${replies++}`, model, content: [], usage };
  const timestamp = new Date(Date.now() - ago * MINUTE).toISOString();
  return built.store([{ ...built.link({ type: "assistant", message }), timestamp }]);
}

describe("the cache", () => {
  const place = useScratch();
  const session = (...each) => each.reduce(reply, writeSession("claude-code", place, turns(12)));

  for (const [state, fields] of [
    ["warm", { ago: 59 }],
    ["cold", { ago: 61 }],
    ["warm", { ago: 4, life: "5m" }],
    ["cold", { ago: 6, life: "5m" }],
    ["unknown", { ago: 600, read: 0, life: "" }],
  ]) {
    it(`is ${state} after ${JSON.stringify(fields)}, and only a cold one makes a fold due`, async () => {
      const built = session(fields);
      const status = await statusOf(built);
      assert.deepEqual([status.cache.state, status.dueReason], [state, state === "cold" ? "cold-cache" : null]);
      assert.deepEqual((await readListed(built.file, DEFAULT_CONFIG)).status, status);
    });
  }

  it("makes no small context due", async () => {
    const { cache, due } = await statusOf(session({ ago: 61, tokens: 70_000 }));
    assert.deepEqual([cache.state, due], ["cold", false]);
  });

  it("keeps its life through a request that only read it, also when only new bytes are read", async () => {
    const built = session({ ago: 50 });
    const before = await readFromEnd(built.file, DEFAULT_CONFIG);
    reply(built, { ago: 30, tokens: 301_000, life: "" });
    const advanced = await readStatus(await advance(before, DEFAULT_CONFIG, Infinity), DEFAULT_CONFIG);
    assert.equal(advanced.cache.state, "warm");
    assert.deepEqual(advanced.cache, (await statusOf(built)).cache);
  });

  it("is unknown after a compaction, and for another model than the one that used it", async () => {
    assert.equal((await statusOf(session({ ago: 61 }).compact("A summary."))).cache.state, "unknown");
    assert.equal(describeCache({ time: 0, model: "claude-opus-5" }, "gpt-5", 1).state, "unknown");
  });

  it("is only likely with OpenAI, and unknown for as long as an option may keep it", () => {
    const stateAfter = (model, minutes) => describeCache({ time: 0 }, model, minutes * MINUTE);
    assert.deepEqual(stateAfter("gpt-6-sol", 31), { state: "cold", expiresAt: 30 * MINUTE, isEstimate: true });
    const states = [4, 6, 1441].map((minutes) => stateAfter("gpt-5.2", minutes).state);
    assert.deepEqual(states, ["warm", "unknown", "cold"]);
    assert.equal(stateAfter("gemini-3-pro", 1).state, "unknown");
  });

  it("goes cold in the watcher with no write to the file", async () => {
    const { file } = session({ ago: 5 - 1.5 / 60, life: "5m" });
    const watcher = new Watcher([place.scratch.workspace], DEFAULT_CONFIG, { onChange() {}, onError: assert.ifError });
    try {
      await watcher.rescan();
      await until("the expiry", () => watcher.sessions.get(file)?.status.dueReason === "cold-cache");
    } finally {
      watcher.close();
    }
  });

  it("prices the next prompt, and gives a model that is not listed no money", async () => {
    const status = await statusOf(session({ ago: 61 }));
    const { warmCost, coldCost } = status.nextPrompt;
    assert.deepEqual([warmCost, coldCost], [0.15, 3]);
    assert.match(
      describeColdCache(status),
      /^The cache is cold\. The next prompt rewrites 300k tokens; compacted, 61k/,
    );
    assert.equal((await statusOf(session({ model: "claude-opus-99" }))).nextPrompt.coldCost, null);
  });

  it("has a fold pay at once when it is cold, and after some requests when it is warm", async () => {
    const paybackOf = async (fields) =>
      computePayback(readPricing((await openSession(session(fields).file)).session), 300_000, 100_000, 20_000);
    assert.equal((await paybackOf({ ago: 61 })).requests, 0);
    // 80,000 × (2 − 0.1) / (200,000 × 0.1) is 7.6.
    const { requests, tokensPerRequest, dollarsPerRequest } = await paybackOf({ ago: 1 });
    assert.deepEqual([requests, tokensPerRequest, dollarsPerRequest.toFixed(2)], [8, 200_000, "0.10"]);
    assert.equal((await paybackOf({ read: 0, life: "" })).requests, null);
  });

  it("shows its cold restarts, and what a compaction saved", async () => {
    const built = session({ tokens: 290_000 }, { read: 20_000 }, {}).compact("A summary.");
    const { session: read } = await openSession(
      [{ tokens: 50_000, read: 0 }, { tokens: 51_000 }].reduce(reply, built).file,
    );
    assert.deepEqual(
      findColdRestarts(read).map(({ usage }) => usage.cacheRead),
      [20_000],
    );
    const savings = measureCompaction(read, read.compactions[0], { scale: 1, prefix: 0 });
    const { tokensBefore, tokensAfter, tokensNotSent } = savings;
    assert.deepEqual([tokensBefore, tokensAfter, tokensNotSent], [300_000, 50_000, 500_000]);
  });
});

describe("a plan's limits", () => {
  const place = useScratch();

  it("are those that Codex recorded last, and are near only until they are reset", async () => {
    const primary = { used_percent: 93, window_minutes: 300, resets_at: 2000 };
    const payload = { type: "token_count", info: null, rate_limits: { primary, secondary: null } };
    const { limits } = await statusOf(writeSession("codex", place, turns(2)).store([{ type: "event_msg", payload }]));
    assert.deepEqual(limits, [{ usedPercent: 93, resetsAt: 2_000_000, minutes: 300 }]);
    assert.deepEqual([isNearLimit(limits[0], 0), isNearLimit(limits[0], 2_000_000)], [true, false]);
    assert.match(describeLimit(limits[0], 0), /^93% of the limit for 5 hours is used, until/);
  });
});

describe("the window", () => {
  const place = useScratch();

  it("and the prices are the same in each spelling of a model", () => {
    const names = ["claude-haiku-4.5", "us.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5@20251001"];
    for (const name of [...names, "anthropic/claude-haiku-4.5"]) {
      assert.deepEqual([guessWindow(name, 0).window, findPrices(name)[0].input], [200_000, 1]);
    }
  });

  it("of a model that is not listed is its predecessor's, or else a default", () => {
    assert.deepEqual(guessWindow("claude-opus-99", 7), { window: 1_000_000, windowSource: "catalogue" });
    assert.deepEqual(guessWindow("local-27b", 7), { window: 7, windowSource: "default" });
  });

  it("follows Claude Code's /autocompact for the model", async () => {
    const folder = join(place.scratch.home, ".claude");
    mkdirSync(folder, { recursive: true });
    const modelSettings = { "claude-opus-4-8": { autoCompactWindow: 150_000 } };
    writeFileSync(join(folder, "settings.json"), JSON.stringify({ autoCompactWindow: 300_000, modelSettings }));
    const pointFor = async (model) =>
      (await statusOf(reply(writeSession("claude-code", place, turns(1)), { model }))).compactsAt;
    assert.deepEqual([await pointFor("claude-opus-4-8[1m]"), await pointFor("claude-opus-4-7")], [117_000, 267_000]);
  });

  it("stays large after a compaction of a context that needed the large one", async () => {
    const windowAfter = async (preTokens) => {
      const built = writeSession("claude-code", place, turns(2), { number: preTokens });
      built.store([{ type: "system", subtype: "compact_boundary", compactMetadata: { preTokens } }]);
      built.append(turns(12, { from: 3, resultChars: 30_000 }));
      return (await statusOf(reply(built, { model: "claude-opus-4-6", tokens: 90_000 }))).window;
    };
    assert.deepEqual([await windowAfter(160_000), await windowAfter(237_000)], [200_000, 1_000_000]);
  });

  it("is Pi's own for OpenAI's models", async () => {
    const built = writeSession("pi", place, turns(1));
    built.store([built.link({ type: "model_change", provider: "openai", modelId: "gpt-6.2-sol" })]);
    assert.equal((await statusOf(built)).window, 272_000);
  });

  it("is filled by Copilot CLI's own estimate where it records no usage", async () => {
    const built = writeSession("copilot-cli", place, [
      { prompt: "Hello.", steps: [{ text: "Hello.", promptTokens: 0 }] },
    ]);
    built.store([{ type: "session.shutdown", id: "end", data: { currentTokens: 61_000 } }]);
    const { tokens, recordedTokens } = await statusOf(built);
    assert.deepEqual([tokens, recordedTokens], [61_000, null]);
  });
});
