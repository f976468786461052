// The built server, when a window's settings change in quick succession.
import assert from "node:assert/strict";
import { makeScratch } from "../support/scratch.js";
import { startServer } from "../support/server.js";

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
});
