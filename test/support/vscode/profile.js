// A VS Code profile inside a scratch, and code-server on it. `npm start` uses this too.
import { once } from "node:events";
import { join } from "node:path";
import { root } from "../../../scripts/tools/install.js";
import { codeServer } from "../../../scripts/tools/vscode.js";

export const VSIX = join(root, "foldcheck.vsix");

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Dark Modern",
  "workbench.tips.enabled": false,
  "extensions.ignoreRecommendations": true,
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
};

/** Writes the user settings, and gives the options that select the profile in either kind of VS Code. */
export function writeProfile(scratch, settings) {
  const data = join(scratch.root, "data");
  scratch.write(join(data, "User", "settings.json"), { ...QUIET, ...settings });
  return [`--user-data-dir=${data}`, `--extensions-dir=${join(scratch.root, "extensions")}`];
}

export async function installExtension(scratch, [command, ...args], vsix, env) {
  const { status, stdout, stderr } = await scratch.run(command, [...args, "--install-extension", vsix], { env });
  if (status !== 0) throw new Error(`VS Code could not install ${vsix}:\n${stdout}${stderr}`);
}

/** Starts code-server on loopback with the `extensions` (.vsix files) installed. It ends with the scratch. */
export async function startCodeServer(scratch, options) {
  const { settings, extensions = [], folder = scratch.workspace, port = 0, asksForTrust, workspaceFile } = options;
  const editor = options.editor ?? codeServer();
  const env = { EXTENSIONS_GALLERY: "{}" };
  const auth = options.password ? `auth: password\npassword: "${options.password}"\n` : "auth: none\n";
  const config = scratch.write(join(scratch.root, "code-server.yaml"), auth);
  const [node, ...args] = [...editor, "--config", config, ...writeProfile(scratch, settings)];
  for (const vsix of extensions) await installExtension(scratch, [node, ...args], vsix, env);

  const disabled = ["telemetry", "update-check", "proxy", ...(asksForTrust ? [] : ["workspace-trust"])].map(
    (name) => `--disable-${name}`,
  );
  const child = scratch.spawn(node, [...args, ...disabled, "--bind-addr", `127.0.0.1:${port}`, folder], { env });
  const closed = once(child, "close");
  let output = "";
  const origin = await new Promise((resolve, reject) => {
    const read = (data) => {
      output += data;
      const address = output.match(/listening on (http:\S+)\s/)?.[1];
      if (address) resolve(address);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    closed.then(() => reject(new Error(`code-server exited:\n${output}`)), reject);
  });
  return {
    url: `${origin}?${new URLSearchParams(workspaceFile ? { workspace: workspaceFile } : { folder })}`,
    closed,
    output: () => output,
    async stop() {
      process.kill(-child.pid, "SIGKILL");
      await closed;
    },
  };
}
