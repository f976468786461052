// The built server, and a window's settings.

import assert from "node:assert/strict";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { startServer } from "../support/server.js";
import { turns, writeSession } from "../support/sessions/index.js";

describe("the server's settings", () => {
  it("are stored in the order in which they were changed", async () => {
    const scratch = makeScratch();
    const { configure } = await startServer(scratch);
    // Turning reviews off is quicker than turning them on, so it would overtake.
    await Promise.all([120, 0].map(configure));
    assert.deepEqual(scratch.find(".foldcheck", /reviewers.*\.json$/), []);
    await Promise.all([0, 20].map(configure));
    assert.equal(scratch.find(".foldcheck", /reviewers.*\.json$/).length, 1);
    scratch.remove();
  });

  it("reach every project's companions only if they are the user's, and undo no choice made in a terminal", async () => {
    const scratch = makeScratch();
    const preferences = async (...args) => (await foldcheck(scratch, "preferences", ...args, "--json")).json;
    await preferences("--max-summary-tokens", "9000");
    const { request } = await startServer(scratch);
    const configure = async (user, workspace = {}) => {
      await request("configure", { workspaces: [scratch.workspace], user, workspace });
      return (await preferences()).maxSummaryTokens;
    };
    assert.equal(await configure({ keepTurns: 2 }, { maxSummaryTokens: 200 }), 9000);
    assert.equal(await configure({ maxSummaryTokens: 5000 }), 5000);
    assert.equal(await configure({}), null);
    scratch.remove();
  });

  it("give the window for a proposal, also after its cut is moved, as `compact --window` does", async () => {
    const scratch = makeScratch();
    // More was said than fits a tenth of the smaller window, so the summary's size shows which window was used.
    const script = turns(40).map((turn) => ({
      ...turn,
      steps: [...turn.steps, { text: `${turn.prompt} `.repeat(20) }],
    }));
    const { file } = writeSession("claude-code", scratch, script);
    const { request, act } = await startServer(scratch);
    const sizes = [];
    for (const contextWindow of [40_000, 400_000]) {
      await request("configure", { workspaces: [scratch.workspace], user: {}, workspace: { contextWindow } });
      const { cut } = (await act(file, { type: "start" })).comparison;
      const moved = (await act(file, { type: "move-cut", cut: cut - 1 })).comparison;
      const { json } = await foldcheck(scratch, "compact", file, "--window", String(contextWindow), "--json");
      sizes.push([moved.summary, json.summary].map(({ length }) => length <= 4000 * 3.5));
      for (const type of ["discard", "close"]) await act(file, { type });
    }
    assert.deepEqual(sizes, [
      [true, true],
      [false, false],
    ]);
    scratch.remove();
  });
});
