// `npm run eval [PART…]`: measures Foldcheck on the public sessions in ../shared.
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SHARED, sessionPath } from "./shared.js";

const PARTS = [
  "gate",
  "conversation",
  "retention",
  "long-life",
  "recall",
  "verdicts",
  "gauge",
  "folds",
  "cases",
  "replay",
  "accounting",
  "cost",
];

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !PARTS.includes(name));
if (unknown) {
  console.error(`There is no part named ${unknown}. The parts are ${PARTS.join(", ")}.`);
  process.exitCode = 2;
} else if (!existsSync(sessionPath("manifest.json"))) {
  console.log(`Nothing was measured: the evaluation sessions are not part of the project, and ${SHARED} lacks them.`);
} else {
  const scratch = await mkdtemp(join(tmpdir(), "foldcheck-eval-"));
  // The person's own pins must not reach the summaries that are measured.
  process.env.FOLDCHECK_HOME = join(scratch, "home");
  try {
    for (const name of asked.length ? asked : PARTS) {
      const { default: run } = await import(`./${name}.js`);
      await run(SHARED, scratch);
      console.log();
    }
  } finally {
    await rm(scratch, { recursive: true });
  }
}
