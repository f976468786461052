// Usage: npm start
// Opens the packaged extension in a real VS Code, on a demo. The profile, HOME and workspace are thrown away
// afterwards, so the person's own sessions and settings are never in reach. PORT fixes code-server's port.

import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { makeScratch } from "../test/support/scratch.js";
import { installExtension, startCodeServer, VSIX, writeProfile } from "../test/support/vscode/profile.js";
import { writeDemo } from "./demo/index.js";
import { ensureDependencies, runQuietly } from "./tools/install.js";
import { checkNode } from "./tools/node.js";
import { checkPort } from "./tools/port.js";
import { withProgress } from "./tools/progress.js";
import { desktopVsCode, screenEnv } from "./tools/vscode.js";

const PORT = process.env.PORT || "0";
const HINT = 'Click the gauge in the status bar, or press F1 and run "Compact session".';

async function openDesktop(scratch, { cli, executable }, folder) {
  const profile = writeProfile(scratch);
  await installExtension(scratch, [...cli, ...profile], VSIX, { ELECTRON_RUN_AS_NODE: "1" });
  console.log(`Opening VS Code on the demo. ${HINT}\nQuit that VS Code, or press Ctrl+C here, to end it.`);
  const args = [...profile, "--disable-workspace-trust", "--use-inmemory-secretstorage", folder];
  const { status, stderr } = await scratch.run(executable, args, { env: screenEnv() });
  if (status !== 0) throw new Error(`${stderr}\nVS Code failed. FOLDCHECK_CODE_SERVER=1 opens the demo in a browser.`);
}

async function openInBrowser(scratch, folder) {
  // Every user of the machine can reach loopback, and VS Code has a terminal.
  const password = randomBytes(8).toString("hex");
  const server = await startCodeServer(scratch, { extensions: [VSIX], folder, port: PORT, password });
  console.log(`\nVS Code is running on the demo at\n\n  ${server.url}\n\nIts password is ${password}\n`);
  console.log(`${HINT}\nPress Ctrl+C to end it.`);
  await server.closed;
  throw new Error(`code-server exited:\n${server.output()}`);
}

/** Says what is missing before the long install begins. */
async function checkRequirements(desktop) {
  if (!desktop && process.platform === "win32") {
    throw new Error("code-server does not run on Windows, so this needs the desktop VS Code, with `code` on PATH.");
  }
  checkNode(!desktop);
  if (!desktop) await checkPort(PORT);
}

try {
  const desktop = desktopVsCode();
  await checkRequirements(desktop);
  ensureDependencies();
  withProgress("Building foldcheck.vsix", () => runQuietly("npm", ["run", "package"]));
  const scratch = makeScratch();
  const { workspace } = writeDemo({ home: scratch.home, workspace: join(scratch.root, "ridebill") });
  await (desktop ? openDesktop(scratch, desktop, workspace) : openInBrowser(scratch, workspace));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
