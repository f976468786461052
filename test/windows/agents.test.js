// The built command line on every agent's sessions. Each command spells the session's path in another way.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { toNamespacedPath } from "node:path";
import { hookedSessions } from "../../src/engine/connect/hooked-sessions.ts";
import { turn, turns, writeSession } from "../support/sessions/index.js";
import { said } from "../unit/engine/helpers.js";
import { AGENT_FORMATS, usePlace } from "./place.js";

const SCRIPT = turns(6);
const PINS = ["Quantities go in grams.", "The till's clock runs on UTC."];

for (const format of AGENT_FORMATS) {
  describe(`${format} on Windows`, () => {
    const place = usePlace();
    const { ask } = place;
    const fold = (file) => ask("compact", file, "--keep-turns", 1, "--commit");

    it("is found, pinned, folded and undone", async () => {
      // An agent that VS Code starts records its folder with a small drive letter.
      const recorded = place.workspace.replace(/^./, (drive) => drive.toLowerCase());
      const built = writeSession(format, { ...place, workspace: recorded }, SCRIPT);
      const file = built.file.replace(/^./, (drive) => drive.toUpperCase());
      writeSession(format, { ...place, workspace: `${place.workspace} Old` }, SCRIPT, { number: 2 });
      const listed = await ask("sessions", place.workspace.toUpperCase());
      assert.deepEqual(
        listed.map((row) => [row.file, row.agent]),
        [[file, built.agent]],
      );

      await ask("pin", file.toUpperCase(), PINS[0]);
      await ask("pin", file.replaceAll("\\", "/"), PINS[1], "--workspace");
      const before = await said(built);
      const { outcome, summary } = await fold(file.toLowerCase());
      assert.equal(outcome, "committed");
      for (const pin of PINS) assert.ok(summary.includes(pin), pin);
      const tail = await said(built);
      assert.ok(!tail.includes(SCRIPT[0].prompt));

      const later = (await said(built.append([turn(7)]))).slice(tail.length);
      assert.ok(later.includes(turn(7).prompt));
      assert.deepEqual(await ask("undo", toNamespacedPath(file)), { outcome: "undone" });
      assert.deepEqual(await said(built), [...before, ...later]);
    });

    it("is queued while a process has it, and applied afterwards", async () => {
      const { file, agent } = writeSession(format, place, SCRIPT);
      const original = readFileSync(file);
      const { pid, crash } = await place.startProcess(file);
      // A hook's note is the one sign of an open session that counts for every agent.
      await hookedSessions.put(file, { file, agent, holders: [{ pid }] });

      assert.equal((await fold(file.toLowerCase())).outcome, "queued");
      assert.deepEqual(await ask("apply"), [{ file, outcome: "queued" }]);
      assert.deepEqual(readFileSync(file), original);
      await crash();
      assert.deepEqual(await ask("apply"), [{ file, outcome: "committed" }]);
    });
  });
}
