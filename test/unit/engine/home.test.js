// Trouble in $FOLDCHECK_HOME stays as small as it can.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import promises from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { mock } from "node:test";
import { commit, undo } from "../../../src/engine/deliver.ts";
import { pinLists, readPins, setPin } from "../../../src/engine/preferences/pins.ts";
import { readState, states } from "../../../src/engine/session-state.ts";
import { claimOffer } from "../../../src/engine/watch/due-offers.ts";
import { withLock } from "../../../src/files/lock.ts";
import { foldcheckHome } from "../../../src/files/paths.ts";
import { digest } from "../../../src/files/store.ts";
import { writeSession } from "../../support/sessions/index.js";
import { useScratch } from "../agents/helpers.js";
import { accepted, assertOutcome, SCRIPT, summariesIn } from "./helpers.js";
import { add, openReview } from "./review-helpers.js";

describe("$FOLDCHECK_HOME", () => {
  const place = useScratch();
  let built;
  beforeEach(() => {
    built = writeSession("pi", place, SCRIPT);
  });
  afterEach(() => {
    mock.restoreAll();
    syncBuiltinESMExports();
  });

  it("may hold another project's damaged pins, but not this one's", async () => {
    const session = { file: built.file, cwd: place.workspace };
    await setPin({ owner: built.file, text: "Whole cents." }, true);
    place.scratch.write(pinLists.pathOf("/srv/another"), '{"v":1,"ow');
    assert.equal((await readPins(session)).length, 1);
    place.scratch.write(pinLists.pathOf(place.workspace), { v: 1, owner: place.workspace, pins: "not a list" });
    await assert.rejects(readPins(session), /is damaged/);
  });

  it("leaves a session alone whose state is of a later version", async () => {
    const later = JSON.stringify({ v: 2, draft: "in a new shape" });
    const [file, bytes] = [place.scratch.write(states.pathOf(built.file), later), readFileSync(built.file)];
    await assert.rejects(openReview(built), /needs a newer Foldcheck/);
    await assert.rejects(commit(await accepted(built)), /needs a newer Foldcheck/);
    await assert.rejects(undo(built.file), /needs a newer Foldcheck/);
    assert.deepEqual([readFileSync(file, "utf8"), readFileSync(built.file)], [later, bytes]);
  });

  it("keeps a damaged draft beside the one that replaces it", async () => {
    place.scratch.write(states.pathOf(built.file), '{"v":1,"fold":{"summary":"Hours of');
    await add(await openReview(built), "Mine.");
    assert.equal(readdirSync(states.folder).filter((name) => name.endsWith(".damaged")).length, 1);
    assert.match((await readState(built.file)).draft.fold.summary, /Mine\./);
  });

  for (const [code, calls] of Object.entries({ ENOSPC: ["mkdir"], EROFS: ["mkdir", "rename", "unlink"] })) {
    it(`does not stand in the way of an undo with ${code}`, async () => {
      await commit(await accepted(built));
      for (const name of calls) {
        mock.method(promises, name, () => Promise.reject(Object.assign(new Error(code), { code })));
      }
      syncBuiltinESMExports();
      assertOutcome(await undo(built.file), "undone");
      assert.deepEqual(await summariesIn(built), []);
      await assert.rejects(commit(await accepted(built)), { code });
    });
  }

  it("gives up a lock that is dated in the future", async () => {
    const lock = foldcheckHome("locks", `${digest("key")}.lock`);
    mkdirSync(lock, { recursive: true });
    const tomorrow = new Date(Date.now() + 86_400_000);
    utimesSync(lock, tomorrow, tomorrow);
    assert.equal(await withLock("key", async () => "held"), "held");
  });

  it("offers a fold again at the next crossing, though nobody saw the context shrink", async () => {
    const due = { file: built.file, due: true, dueReason: "fill", dueAt: 100_000, tokens: 101_000, window: 200_000 };
    assert.deepEqual([await claimOffer(due), await claimOffer(due)], [true, false]);
    await commit(await accepted(built));
    assert.deepEqual([await claimOffer(due), await claimOffer(due)], [true, false]);
  });
});
