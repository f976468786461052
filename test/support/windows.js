// Usage: node test/support/windows.js [MOCHA OPTION...] FILE...
// Runs tests with Windows' Node: under Wine, on drives that are thrown away afterwards, unless this is Windows.
// FOLDCHECK_TEST_PROJECTS tells the tests where to put workspaces. Under Wine that is another drive than the home's.
import { spawnSync } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { root } from "../../scripts/tools/install.js";
import { windowsNode } from "../../scripts/tools/wine.js";
import { makeScratch } from "./scratch.js";

const LIMIT_MS = 15 * 60_000;
// Node strips the source's types itself. tsx would need esbuild's program for Windows.
const MOCHA = [
  "--no-warnings",
  "node_modules/mocha/lib/cli/cli.js",
  ...[
    "--no-config",
    "--no-color",
    "--timeout",
    "180000",
    "--slow",
    "20000",
    "--exit",
    "--forbid-only",
    "--forbid-pending",
  ],
  ...process.argv.slice(2).map((word) => (word.startsWith(root) ? relative(root, word) : word)),
];

const scratch = makeScratch();
const stats = process.env.FOLDCHECK_TEST_STATS ?? join(scratch.root, "stats.json");
const mocha = [...MOCHA, "--reporter", "./test/support/reporter.js"];

function natively() {
  const env = { ...scratch.env, FOLDCHECK_TEST_STATS: stats, FOLDCHECK_TEST_PROJECTS: scratch.workspace };
  return spawnSync(process.execPath, mocha, { cwd: root, env, stdio: "inherit" }).status;
}

function underWine() {
  const node = windowsNode();
  const prefix = join(scratch.root, "wine");
  const env = {
    ...scratch.env,
    PATH: process.env.PATH,
    WINEPREFIX: prefix,
    WINEDEBUG: "-all",
    // Without these, Wine offers to download .NET and a browser engine, and adds entries to the desktop's menu.
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
    FOLDCHECK_TEST_STATS: `Z:${stats}`,
    FOLDCHECK_TEST_PROJECTS: "D:\\",
  };
  // Windows' Node cannot use a Unix pipe as a standard stream, so the report is shown at the end.
  const log = join(scratch.root, "log");
  const output = openSync(log, "a");
  const run = (command, ...args) =>
    spawnSync(command, args, { cwd: root, env, stdio: ["ignore", output, output], timeout: LIMIT_MS }).status;
  try {
    if (run("wine", "wineboot", "--init") !== 0 || run("wine", "winecfg", "-v", "win10") !== 0) {
      console.error("Wine could not be set up.");
      return 1;
    }
    mkdirSync(join(prefix, "drive_d"));
    symlinkSync("../drive_d", join(prefix, "dosdevices", "d:"));
    return run("wine", node, ...mocha);
  } finally {
    // Both concern only this prefix's processes.
    run("wineserver", "--kill");
    run("wineserver", "--wait");
    closeSync(output);
    console.log(readFileSync(log, "utf8"));
  }
}

process.exitCode = (process.platform === "win32" ? natively() : underWine()) ?? 1;
