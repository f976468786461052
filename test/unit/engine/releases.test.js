// Each release stored a queued fold and an edited draft for a session of each format. Add fixtures, never change one.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { drainAll, undo } from "../../../src/engine/deliver.ts";
import { foldcheckHome } from "../../../src/files/paths.ts";
import { digest } from "../../../src/files/store.ts";
import { useScratch } from "../agents/helpers.js";
import { assertOutcome, said, summariesIn } from "./helpers.js";
import { accept, openReview, phaseOf } from "./review-helpers.js";

const FIXTURES = fileURLToPath(new URL("../../fixtures/v1-releases", import.meta.url));
const [ADDED, DELETED] = ["Remember the heron called Otto.", "Quantities go in grams for this client."];

for (const release of readdirSync(FIXTURES)) {
  describe(`what ${release} stored`, () => {
    const place = useScratch();

    /** Copies a session into the workspace, and one part of its state to where that release kept it. */
    function restore(format, folder) {
      cpSync(join(FIXTURES, release, "sessions", format), place.workspace, { recursive: true });
      const stored = join(FIXTURES, release, "home", folder);
      const texts = readdirSync(stored).map((name) => readFileSync(join(stored, name), "utf8"));
      const text = texts.find((each) => each.includes(`"file":"/srv/sessions/${format}/`));
      const { fold } = JSON.parse(text);
      const file = join(place.workspace, basename(fold.file));
      const moved = text.replaceAll(`"file":"${fold.file}"`, `"file":${JSON.stringify(file)}`);
      place.scratch.write(foldcheckHome(folder, `${digest(file)}.json`), moved);
      return { file, summary: fold.summary };
    }

    for (const format of readdirSync(join(FIXTURES, release, "sessions"))) {
      it(`has a queued fold of ${format} written as it was accepted, and undone`, async () => {
        const session = restore(format, "queue");
        const before = await said(session);
        assertOutcome((await drainAll(assert.ifError))[0], "committed");
        assert.deepEqual([await summariesIn(session), await drainAll(assert.ifError)], [[session.summary], []]);
        assertOutcome(await undo(session.file), "undone");
        assert.deepEqual(await said(session), before);
      });

      it(`has a draft of ${format} opened with its edits, and accepted`, async () => {
        const session = restore(format, "drafts");
        const review = await openReview(session);
        assert.equal(phaseOf(review), "draft");
        assertOutcome(await accept(review), "committed");
        const [summary] = await summariesIn(session);
        assert.deepEqual([summary.includes(ADDED), summary.includes(DELETED)], [true, false]);
      });
    }
  });
}
