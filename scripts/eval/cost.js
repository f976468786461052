// Replays the recorded usage of the shared sessions: was the cache's state foretold, and what would cold folds save?
//   COST_SESSIONS=DIR   the sessions of another folder, in place of the shared ones
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { openSession } from "../../src/agents/open.ts";
import { describeCache, findCacheUse, pairReplies, wasCold } from "../../src/core/cost/cache.ts";
import { DEFAULT_CONFIG } from "../../src/engine/config.ts";
import { isWorthFoldingCold, predictNextPrompt } from "../../src/engine/watch/pricing.ts";
import { manifest, sessionPath, share } from "./shared.js";

/** Times the price of input. A cache that lives an hour costs `longWrite`. */
const RATES = { read: 0.1, write: 1.25, longWrite: 2, output: 5 };
/** What the agent is taken to read again after each fold. */
const REREAD = 10_000;

/** For each request: what the gauge said at the moment that it was sent, and whether it found the cache cold. */
function listRequests(session) {
  const places = new Map(session.history.map((entry, index) => [entry, index]));
  return pairReplies(session).map(([reply, previous]) => {
    const history = session.history.slice(0, places.get(reply));
    const use = findCacheUse({ history, stretches: [{ samples: [{ entryId: previous.id }] }] });
    const cache = describeCache(use, previous.usage.model ?? session.model, history.at(-1).time);
    return { reply, previous, cache, minutes: use?.minutes, isCold: wasCold(reply, previous) };
  });
}

/** The cost as recorded, and with a fold wherever the gauge would have called one due for a cold cache. */
function replay(requests, agent) {
  const cost = { recorded: 0, folded: 0, folds: 0 };
  let removed = 0;
  requests.forEach(({ reply, previous, cache, minutes }, index) => {
    // The agent's own compaction has replaced the context.
    if (requests[index - 1]?.reply !== previous) removed = 0;
    const { promptTokens, usage } = reply;
    const write = minutes === 60 ? RATES.longWrite : RATES.write;
    const price = (tokens, read) => read * RATES.read + (tokens - read) * write + usage.output * RATES.output;
    const tokens = Math.max(0, promptTokens - removed);
    const next = predictNextPrompt({}, tokens, agent.usualPrefix + DEFAULT_CONFIG.keepTokens, Infinity);
    cost.recorded += price(promptTokens, usage.cacheRead);
    if (cache.state === "cold" && isWorthFoldingCold(next)) {
      const after = next.compactedTokens + REREAD;
      removed = promptTokens - after;
      cost.folds++;
      cost.folded += price(after, Math.min(usage.cacheRead, agent.usualPrefix));
    } else {
      const read = Math.max(Math.min(usage.cacheRead, agent.usualPrefix), usage.cacheRead - removed);
      cost.folded += price(tokens, Math.min(tokens, read));
    }
  });
  return cost;
}

const percentSaved = ({ recorded, folded }) => (100 * (recorded - folded)) / (recorded || 1);

export default async function cost() {
  const { COST_SESSIONS: folder } = process.env;
  const files = folder
    ? readdirSync(folder).map((name) => join(folder, name))
    : (await manifest()).map(({ file }) => sessionPath(file));
  const byAgent = new Map();
  for (const file of files) {
    const { agent, session } = await openSession(file);
    const requests = listRequests(session);
    if (requests.length) byAgent.set(agent, [...(byAgent.get(agent) ?? []), requests]);
  }
  console.log("The cache's state before each request, against what that request read from the cache");
  for (const [agent, sessions] of byAgent) {
    const said = (state) => sessions.flat().filter(({ cache }) => cache.state === state);
    const right = (state) =>
      share(said(state).filter(({ isCold }) => isCold === (state === "cold")).length, said(state).length);
    console.log(`  ${agent.name}: warm ${right("warm")}, cold ${right("cold")}, unknown ${said("unknown").length}`);
  }
  console.log("  Targets for Claude Code: warm 95%, cold 85%");

  const [agent, sessions = []] = [...byAgent].find(([{ id }]) => id === "claude-code") ?? [];
  if (!agent) return;
  const costs = sessions.map((requests) => replay(requests, agent));
  const sum = (key) => costs.reduce((total, each) => total + each[key], 0);
  const saved = percentSaved({ recorded: sum("recorded"), folded: sum("folded") });
  const each = costs.map(percentSaved);
  console.log(
    `Folding on a cold cache, ${costs.length} Claude Code sessions: ${sum("folds")} folds save ${saved.toFixed(1)}% in all, ` +
      `and from ${Math.min(...each).toFixed(1)}% to ${Math.max(...each).toFixed(1)}% of a session\n` +
      `  Assumes the same later steps, ${REREAD} tokens read again after each fold, and the rates ${JSON.stringify(RATES)}`,
  );
}
