import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "./chromium.js";
import { condaInstall, installOnce, isInstalled, npmInstall, runQuietly, which } from "./install.js";
import { newerNode } from "./node.js";

const VERSION = "4.114.0";
// conda-forge's build brings Node 22. From npm it runs on ours, and on Node 24 that release's extension host hangs.
const VERSION_FOR_NODE_24 = "4.139.1";
// This release bundles Copilot Chat 0.67.0. The older one has none.
const VERSION_WITH_COPILOT = "4.139.1";
const CONDA_FOLDER = `code-server-${VERSION}`;
const ENTRY = "code-server/out/node/entry.js";
const MAC_CLI = "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code";

// The package's own install script insists on one Node major, and compiles modules that we can do without.
function installFromNpm(folder, version) {
  const node = newerNode();
  npmInstall(folder, node, `code-server@${version}`);
  const vscode = join(folder, "node_modules", "code-server", "lib", "vscode");
  npmInstall(vscode, node);
  npmInstall(join(vscode, "extensions"), node);
}

function fromConda() {
  const label = `code-server ${VERSION} from conda-forge`;
  const folder = installOnce(CONDA_FOLDER, label, (into) => condaInstall(into, `code-server=${VERSION}`));
  return [join(folder, "bin", "node"), join(folder, "share", ENTRY)];
}

function fromNpm(version = process.versions.node.startsWith("22.") ? VERSION : VERSION_FOR_NODE_24) {
  const node = newerNode();
  const label = `code-server ${version} from npm`;
  const folder = installOnce(`code-server-npm-${version}`, label, (into) => installFromNpm(into, version));
  return [node, join(folder, "node_modules", ENTRY)];
}

/** The command line that starts code-server, a real VS Code that is shown in a browser. */
export function codeServer() {
  return isInstalled(CONDA_FOLDER) || which("micromamba") ? fromConda() : fromNpm();
}

/** The command line that starts a code-server with Copilot Chat in it. */
export const codeServerWithCopilot = () => fromNpm(VERSION_WITH_COPILOT);

/** Gets all that a script needs to drive the packaged extension in a browser. */
export function prepareEditor() {
  codeServer();
  chromium();
  runQuietly("npm", ["run", "package"]);
}

/** On Windows `code` is a batch file, which runs the application as Node on a script that it names. */
function onWindows(batchFile) {
  const script = /"%~dp0([^"]*cli\.js)"/.exec(readFileSync(batchFile, "utf8"))?.[1];
  const executable = join(batchFile, "../../Code.exe");
  return script && existsSync(executable)
    ? { cli: [executable, join(batchFile, "..", script)], executable }
    : undefined;
}

/**
 * The desktop VS Code's `{cli, executable}`, if there is one and a screen for it. FOLDCHECK_CODE_SERVER=1 ignores it.
 * `cli` is a command line, which may need ELECTRON_RUN_AS_NODE=1.
 */
export function desktopVsCode() {
  const { DISPLAY, WAYLAND_DISPLAY, FOLDCHECK_CODE_SERVER } = process.env;
  if (FOLDCHECK_CODE_SERVER || (process.platform === "linux" && !DISPLAY && !WAYLAND_DISPLAY)) return undefined;
  const cli = which("code") ?? MAC_CLI;
  if (!existsSync(cli)) return undefined;
  if (process.platform === "win32") return onWindows(cli);
  // In a remote terminal `code` only forwards to another machine, and has no application beside it.
  const executable = ["../../code", "../../../../MacOS/Code", "../../../../MacOS/Electron"]
    .map((path) => join(realpathSync(cli), path))
    .find(existsSync);
  return executable && { cli: [cli], executable };
}

/** What a desktop program needs from the person's environment to open a window. */
export function screenEnv() {
  const { DISPLAY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, HOME = "", XAUTHORITY = join(HOME, ".Xauthority") } = process.env;
  return Object.fromEntries(
    Object.entries({ DISPLAY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, XAUTHORITY }).filter(([, value]) => value),
  );
}
