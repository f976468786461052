// Usage: node scripts/newest-agents.js
// Runs the stage `agents` on each agent's newest release, and names the pins in tools/agents.js that can move up.
import { execFileSync, spawnSync } from "node:child_process";
import { AGENTS } from "./tools/agents.js";
import { root, withoutShell } from "./tools/install.js";

function findNewestVersion(name) {
  const [command, ...args] = withoutShell(["npm", "view", name, "version"]);
  return execFileSync(command, args, { encoding: "utf8" }).trim();
}

const newest = Object.fromEntries(Object.entries(AGENTS).map(([id, { name }]) => [id, findNewestVersion(name)]));
const { status } = spawnSync(process.execPath, ["scripts/test.js", "agents"], {
  cwd: root,
  stdio: "inherit",
  env: { ...process.env, FOLDCHECK_AGENT_VERSIONS: JSON.stringify(newest) },
});

const behind = Object.entries(AGENTS).filter(([id, { version }]) => version !== newest[id]);
for (const [id, { version }] of behind) console.log(`${id}: pinned at ${version}, ran ${newest[id]}`);
if (behind.length === 0) console.log("Every pin is the newest release.");
else if (status === 0) console.log("The stage passed, so these pins in scripts/tools/agents.js can move up.");
process.exitCode = status ?? 1;
