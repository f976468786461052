// The windows that Foldcheck assumes, held against what the pinned agents know.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { AGENTS, agentCommand } from "../../scripts/tools/agents.js";
import { limits } from "../../src/agents/pi/limits.ts";
import { rigForEach } from "../support/agents/companion.js";
import { ask, stageTurn } from "../support/sessions/real.js";
import { useScratch } from "../unit/agents/helpers.js";

describe("the windows that Foldcheck gives Pi", () => {
  useScratch();

  it("are near Pi's own for the models of Anthropic, Google and OpenAI", async () => {
    const [, program] = agentCommand("pi");
    const scope = dirname(join(program.split(join(AGENTS.pi.name))[0], AGENTS.pi.name));
    const { MODELS } = await import(pathToFileURL(join(scope, "pi-ai/dist/models.generated.js")));
    const listed = ["anthropic", "google", "openai", "openai-codex"].flatMap((vendor) => Object.values(MODELS[vendor]));
    const named = listed.filter(({ id }) => /^(claude-|gemini-\d|gpt-\d|o\d)/.test(id));
    assert.ok(named.length > 50);
    const wrong = [];
    for (const { id, provider, contextWindow, maxTokens } of named) {
      const { window } = await limits({ provider, model: id });
      // Where a vendor limits the input apart, ours is that limit. The table rounds 1,048,576 to a million.
      const isNear = [contextWindow, contextWindow - maxTokens].some((own) => Math.abs(window / own - 1) < 0.06);
      if (!isNear) wrong.push(`${provider}/${id}: ${window}, not ${contextWindow}`);
    }
    assert.deepEqual(wrong, []);
  });
});

describe("Claude Code with another vendor's model", () => {
  const rig = rigForEach("claude-code", { withCompanion: false });

  it("assumes the window that Foldcheck gives it", async () => {
    const live = await rig.agent.open({ args: ["--model", "local-27b"] });
    const { modelUsage } = await live.prompt(stageTurn(rig, 1, { steps: 0 }).prompt);
    await live.close();
    const { model, window } = await ask(rig, "status");
    assert.deepEqual([model, window], ["local-27b", modelUsage["local-27b"].contextWindow]);
  });
});
