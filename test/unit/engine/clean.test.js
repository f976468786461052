import assert from "node:assert/strict";
import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findLeftovers, listOriginals, removeLeftovers } from "../../../src/engine/clean.ts";
import { commit, undo } from "../../../src/engine/deliver.ts";
import { readPins, setPin } from "../../../src/engine/preferences/pins.ts";
import { foldcheckHome } from "../../../src/files/paths.ts";
import { turn, writeSession } from "../../support/sessions/index.js";
import { useScratch } from "../agents/helpers.js";
import { accepted, assertOutcome, SCRIPT } from "./helpers.js";
import { add, openReview, phaseOf } from "./review-helpers.js";

describe("cleaning $FOLDCHECK_HOME", () => {
  const place = useScratch();
  const storedText = () =>
    readdirSync(foldcheckHome(), { recursive: true })
      .flatMap((name) => (name.endsWith(".json") ? readFileSync(join(foldcheckHome(), name), "utf8") : []))
      .join();

  it("removes all that names a session that is gone, and nothing else", async () => {
    const [gone, kept] = [1, 2].map((number) => writeSession("pi", place, SCRIPT, { number }));
    const log = writeSession("chat", place, SCRIPT);
    for (const built of [gone, kept]) await add(await openReview(built), "Mine.");
    for (const owner of [gone.file, "/srv/unmounted"]) await setPin({ owner, text: "Whole cents." }, true);
    await commit(await accepted(log));
    assert.deepEqual(await findLeftovers(), []);

    for (const { file } of [gone, log]) rmSync(file);
    const found = await findLeftovers();
    assert.deepEqual(Object.fromEntries(found.map(({ file, originals }) => [file, originals])), {
      [gone.file]: 0,
      [log.file]: 1,
    });
    assert.deepEqual(await removeLeftovers(), found);
    assert.deepEqual(
      [gone, log].filter(({ file }) => storedText().includes(JSON.stringify(file))),
      [],
    );
    assert.equal(phaseOf(await openReview(kept)), "draft");
    assert.equal((await readPins({ file: kept.file, cwd: "/srv/unmounted" })).length, 1);
  });

  it("finds the originals of a log that was renamed", async () => {
    const log = writeSession("chat", place, SCRIPT);
    await commit(await accepted(log));
    const renamed = `${log.file}.renamed`;
    renameSync(log.file, renamed);
    assert.equal((await listOriginals(renamed)).length, 1);
    await removeLeftovers(renamed);
    assert.deepEqual(await listOriginals(), []);
  });

  it("removes one log's originals, and leaves those of a log with the same summary usable", async () => {
    const logs = [1, 2].map((number) => writeSession("chat", place, SCRIPT, { number }));
    const bytes = readFileSync(logs[1].append([turn(5)]).file);
    const { summary } = await accepted(logs[1]);
    for (const log of logs) assertOutcome(await commit({ ...(await accepted(log)), summary }), "committed");
    await removeLeftovers(logs[0].file);
    assert.deepEqual(
      (await listOriginals()).map(({ file }) => file),
      [logs[1].file],
    );
    assertOutcome(await undo(logs[1].file), "undone");
    assert.deepEqual(readFileSync(logs[1].file), bytes);
  });
});
