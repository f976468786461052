// `npm run bench -- [PART…] [--session FILE]`: builds sessions of up to 100 MB, and prints ratios from this one run.
// With `--session`, the part `cli` repeats that Claude Code session to each size instead.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { makeScratch } from "../../test/support/scratch.js";
import { installOnce, npmInstall, runQuietly } from "../tools/install.js";
import { continueIsolated } from "../tools/isolated.js";
import { prepareEditor } from "../tools/vscode.js";
import { buildSession } from "./sessions.js";

const PARTS = ["cli", "history", "hook", "listing", "memory", "server", "editor"];
const PEER = "ccstatusline@2.2.30";

const { values, positionals } = parseArgs({ options: { session: { type: "string" } }, allowPositionals: true });
const asked = positionals.length ? positionals : PARTS;
const unknown = asked.find((name) => !PARTS.includes(name));
if (unknown) {
  console.error(`There is no part named ${unknown}. The parts are ${PARTS.join(", ")}.`);
  process.exit(2);
}
const peer = installOnce(PEER.replace("@", "-"), PEER, (folder) => npmInstall(folder, process.execPath, PEER));

continueIsolated(asked.includes("editor") ? prepareEditor : () => runQuietly("npm", ["run", "build"]));
const scratch = makeScratch();
const [small, large] = [10e6, 100e6].map((bytes, index) => buildSession(scratch, bytes, index + 1));
const ccstatusline = join(peer, "node_modules/.bin/ccstatusline");
const shared = { scratch, small, large, ccstatusline, given: values.session };
for (const name of asked) await (await import(`./${name}.js`)).default(shared);
process.exit(0);
