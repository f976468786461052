import assert from "node:assert/strict";
import { join } from "node:path";
import { CLI } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turns, writeSession } from "../support/sessions/index.js";

const FLAG = "--no-experimental-sqlite";
const WITHOUT_SQLITE = process.allowedNodeEnvironmentFlags.has(FLAG) ? [FLAG] : [];

describe("OpenCode's database on a Node without node:sqlite", () => {
  let scratch;
  before(() => {
    scratch = makeScratch();
  });
  after(() => scratch.remove());

  it("is named with the cause, and the other agents' sessions are listed", async () => {
    const database = scratch.write(join(scratch.home, ".local/share/opencode/opencode.db"), "SQLite format 3\0");
    const { file } = writeSession("pi", scratch, turns(1));
    const run = (...args) => scratch.run(process.execPath, [...WITHOUT_SQLITE, CLI, ...args, "--json"]);
    const [listing, gauge] = [await run("sessions"), await run("status", database)];
    assert.deepEqual(
      [listing.status, JSON.parse(listing.stdout).map((each) => each.file), gauge.status],
      [0, [file], 2],
    );
    for (const { stderr } of [listing, gauge]) assert.match(stderr, /needs node:sqlite.*Use Node 22/);
  });
});
