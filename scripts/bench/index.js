// `npm run bench [PART…]`: builds a 10 MB and a 100 MB session, and prints ratios from this one run.
import { join } from "node:path";
import { makeScratch } from "../../test/support/scratch.js";
import { installOnce, npmInstall, runQuietly } from "../tools/install.js";
import { continueIsolated } from "../tools/isolated.js";
import { prepareEditor } from "../tools/vscode.js";
import { buildSession } from "./sessions.js";

const PARTS = ["cli", "server", "editor"];
const PEER = "ccstatusline@2.2.30";

const asked = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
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
for (const name of asked) await (await import(`./${name}.js`)).default({ scratch, small, large, ccstatusline });
process.exit(0);
