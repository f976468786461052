import assert from "node:assert/strict";
import { dirname } from "node:path";
import { configuredLimits } from "../../../src/agents/codex/config.ts";
import { useScratch } from "./helpers.js";

describe("Codex's settings", () => {
  const place = useScratch();
  const limitsIn = (source) => configuredLimits(dirname(place.scratch.write("codex/config.toml", source)));

  it("are read from the top level of the file, and not from a profile", async () => {
    const source = "model_context_window = 64_000 # small\n[profiles.big]\nmodel_auto_compact_token_limit = 9\n";
    assert.deepEqual(await limitsIn(source), { window: 64_000, compactsAt: 0 });
  });

  it("are unset in a file that is not TOML", async () => {
    assert.deepEqual(await limitsIn("model_context_window = = 3"), { window: 0, compactsAt: 0 });
  });
});
