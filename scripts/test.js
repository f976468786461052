// Usage: npm test [-- STAGE...]
// Gets what the stages need, runs them all even if one fails, and ends with the totals.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AGENTS, agentCommand } from "./tools/agents.js";
import { chromium } from "./tools/chromium.js";
import { ensureDependencies, filesUnder, root, withoutShell } from "./tools/install.js";
import { isolation } from "./tools/isolated.js";
import { checkNode, newerNode } from "./tools/node.js";
import { codeServer, codeServerWithCopilot } from "./tools/vscode.js";
import { windowsNode } from "./tools/wine.js";

const agents = () => [newerNode(), Object.keys(AGENTS).map(agentCommand)];
const editor = () => [codeServer(), chromium()];
const ON_NEWER_NODE = [agents, editor, codeServerWithCopilot];

const MOCHA = [
  "node_modules/mocha/bin/mocha.js",
  "--forbid-only",
  "--forbid-pending",
  "--reporter",
  "./test/support/reporter.js",
];
// Tests spend much of their time waiting for the disk, timers and other processes, so even one core gains from workers.
const inParallel = (jobs) => [...MOCHA, "--parallel", "--jobs", String(jobs)];

// A stage is an npm script, or the suite in test/NAME. Suites reach only loopback, unless `online`.
// A stage that is `onRequest` runs only when it is named.
const STAGES = {
  lint: { script: true },
  types: { script: true },
  package: { script: true },
  unit: { runner: inParallel(4) },
  cli: { built: true, runner: inParallel(2) },
  agents: { built: true, tools: [agents], node: newerNode, runner: inParallel(2) },
  host: { built: true, tools: [editor], runner: ["test/support/vscode/host.js"] },
  browser: { built: true, tools: [editor, agents] },
  copilot: { built: true, tools: [codeServerWithCopilot, chromium] },
  install: { built: true, online: true },
  windows: { built: true, onRequest: true, tools: [windowsNode], runner: ["test/support/windows.js"] },
};

function succeeds(line, env) {
  const [command, ...args] = withoutShell(line);
  return spawnSync(command, args, { cwd: root, stdio: "inherit", env: { ...process.env, ...env } }).status === 0;
}

function runSuite(name, { tools = [], node = () => process.execPath, runner = MOCHA, online }) {
  const files = filesUnder(join("test", name), /\.test\.c?js$/);
  if (files.length === 0) throw new Error(`test/${name} has no tests.`);
  for (const ensure of tools) ensure();

  const folder = mkdtempSync(join(tmpdir(), "foldcheck-stats-"));
  const statsFile = join(folder, "stats.json");
  const ok = succeeds([...(online ? [] : isolation()), node(), ...runner, ...files], {
    FOLDCHECK_TEST_STATS: statsFile,
  });
  const { passes = 0, failures = 0 } = existsSync(statsFile) ? JSON.parse(readFileSync(statsFile, "utf8")) : {};
  rmSync(folder, { recursive: true });
  // A suite that crashed, or ran nothing, has failed even though no test did.
  return { passes, failures: ok && passes > 0 ? failures : Math.max(failures, 1) };
}

function runStage(name, results) {
  const stage = STAGES[name];
  try {
    ensureDependencies();
    if (stage.script) return { passes: 0, failures: succeeds(["npm", "run", "--silent", name]) ? 0 : 1 };
    if (stage.built && results.get("package").failures > 0) throw new Error("It needs the package, which failed.");
    return runSuite(name, stage);
  } catch (error) {
    console.error(error.message);
    return { passes: 0, failures: 1 };
  }
}

const all = Object.keys(STAGES);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : all.filter((name) => !STAGES[name].onRequest);
const unknown = wanted.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no stage "${unknown}". The stages are: ${all.join(", ")}.`);
  process.exit(2);
}
if (wanted.some((name) => STAGES[name].built)) wanted.push("package");
try {
  checkNode(wanted.some((name) => STAGES[name].tools?.some((tool) => ON_NEWER_NODE.includes(tool))));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}

const results = new Map();
for (const name of all.filter((stage) => wanted.includes(stage))) {
  console.log(`\n== ${name}`);
  const start = Date.now();
  results.set(name, { ...runStage(name, results), seconds: Math.round((Date.now() - start) / 1000) });
}

console.log();
for (const [name, { failures, seconds }] of results) {
  console.log(`${name.padEnd(8)} ${failures > 0 ? "FAILED" : "ok    "} ${String(seconds).padStart(4)} s`);
}
const total = (key) => [...results.values()].reduce((sum, result) => sum + result[key], 0);
console.log(`${total("passes")} passed, ${total("failures")} failed`);
process.exitCode = total("failures") > 0 ? 1 : 0;
