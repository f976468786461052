// The windows that Foldcheck assumes, held against what the pinned agents know.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { AGENTS, agentCommand } from "../../scripts/tools/agents.js";
import { guessWindow } from "../../src/agents/catalogue.ts";
import { rigForEach } from "../support/agents/companion.js";
import { ask, stageTurn } from "../support/sessions/real.js";

describe("the catalogue of windows", () => {
  it("agrees with Pi's on the models of Anthropic, Google and OpenAI", async () => {
    const [, program] = agentCommand("pi");
    const scope = dirname(join(program.split(join(AGENTS.pi.name))[0], AGENTS.pi.name));
    const { MODELS } = await import(pathToFileURL(join(scope, "pi-ai/dist/models.generated.js")));
    const listed = Object.values(MODELS).flatMap(Object.values);
    const ids = ["anthropic", "google", "openai"].flatMap((vendor) => Object.keys(MODELS[vendor]));
    const named = ids.filter((id) => /^(claude-|gemini-|gpt-\d|o\d)/.test(id));
    // Providers differ on one model, and where a vendor limits the input apart, ours is that limit.
    const isListed = (id) =>
      listed
        .filter((model) => model.id.split("/").at(-1) === id)
        .flatMap(({ contextWindow, maxTokens }) => [contextWindow, contextWindow - maxTokens])
        .includes(guessWindow(id, 0).window);
    assert.ok(named.length > 50);
    assert.deepEqual(
      named.filter((id) => !isListed(id)),
      [],
    );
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
