// Usage: node test/support/vscode/host.js [FILE...]
// Runs test/host/*.test.cjs, or the given files, inside the extension host, against the extension in dist/.
// The tests find the scratch HOME and the open folder, both empty at first, in
// FOLDCHECK_TEST_HOME and FOLDCHECK_TEST_WORKSPACE.
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { runTests } from "@vscode/test-electron";
import { chromium } from "../../../scripts/tools/chromium.js";
import { filesUnder, root } from "../../../scripts/tools/install.js";
import { codeServer, desktopVsCode, screenEnv } from "../../../scripts/tools/vscode.js";
import { shellLine } from "../agents/driver.js";
import { makeScratch } from "../scratch.js";
import { writeProfile } from "./profile.js";

function shimFor(scratch) {
  codeServer();
  scratch.env.FOLDCHECK_CHROMIUM = chromium();
  const line = shellLine([process.execPath, join(root, "test/support/vscode/shim.js")]);
  const shim = scratch.write(join(scratch.root, "shim"), `#!/bin/sh\nexec ${line} "$@"\n`);
  chmodSync(shim, 0o755);
  return shim;
}

const scratch = makeScratch();
const named = process.argv.slice(2).map((file) => resolve(file));
const statsFile = process.env.FOLDCHECK_TEST_STATS ?? join(scratch.root, "stats.json");
const executable = desktopVsCode()?.executable ?? shimFor(scratch);

// runTests hands this process's whole environment to VS Code.
process.env = { ...scratch.env, ...screenEnv() };
const status = await runTests({
  vscodeExecutablePath: executable,
  extensionDevelopmentPath: root,
  extensionTestsPath: join(root, "test/support/vscode/suite.cjs"),
  launchArgs: [scratch.workspace, ...writeProfile(scratch)],
  extensionTestsEnv: {
    FOLDCHECK_TEST_FILES: JSON.stringify(named.length > 0 ? named : filesUnder("test/host", /^[^/]+\.test\.cjs$/)),
    FOLDCHECK_TEST_STATS: statsFile,
    FOLDCHECK_TEST_HOME: scratch.home,
    FOLDCHECK_TEST_WORKSPACE: scratch.workspace,
  },
}).catch(() => 1);

// A crashed extension host reports success, so only the suite's own figures count.
const stats = existsSync(statsFile) ? JSON.parse(readFileSync(statsFile, "utf8")) : undefined;
if (!stats) console.error("The extension host ended before its tests did.");
process.exit(status === 0 && stats?.passes > 0 && stats.failures === 0 ? 0 : 1);
