import { readFileSync } from "node:fs";
import { join } from "node:path";
import { installOnce, npmInstall } from "./install.js";
import { newerNode } from "./node.js";

const platform = `${process.platform}-${process.arch}`;

// `native` is the executable that the package's install script would have linked.
export const AGENTS = {
  "claude-code": {
    command: "claude",
    name: "@anthropic-ai/claude-code",
    version: "2.1.358",
    native: `@anthropic-ai/claude-code-${platform}/claude`,
  },
  pi: { command: "pi", name: "@earendil-works/pi-coding-agent", version: "1.11.0" },
  codex: { command: "codex", name: "@openai/codex", version: "0.177.4" },
  "gemini-cli": { command: "gemini", name: "@google/gemini-cli", version: "0.72.0" },
  "qwen-code": { command: "qwen", name: "@qwen-code/qwen-code", version: "0.24.4" },
  opencode: {
    command: "opencode",
    name: "opencode-ai",
    version: "1.19.5",
    native: `opencode-${platform}/bin/opencode`,
  },
  "opencode-2": {
    command: "opencode",
    name: "@opencode/cli",
    version: "2.2.5",
    native: `@opencode/cli-${platform}/bin/opencode`,
  },
  kilo: {
    command: "kilo",
    name: `@kilocode/cli-${platform}`,
    version: "7.7.9",
    native: `@kilocode/cli-${platform}/bin/kilo`,
  },
  cline: {
    command: "cline",
    name: `@cline/cli-${platform}`,
    version: "3.0.76",
    native: `@cline/cli-${platform}/bin/cline`,
  },
  "copilot-cli": {
    command: "copilot",
    name: "@github/copilot",
    version: "1.0.102",
    native: `@github/copilot-${platform}/copilot`,
  },
};

/** The releases, by agent, that `scripts/newest-agents.js` has put in place of the pinned ones. */
const overrides = JSON.parse(process.env.FOLDCHECK_AGENT_VERSIONS ?? "{}");

/** The command line that starts the pinned release of an agent. */
export function agentCommand(id) {
  const { command, name, native } = AGENTS[id];
  const version = overrides[id] ?? AGENTS[id].version;
  const spec = `${name}@${version}`;
  const modules = join(
    installOnce(`${id}-${version}`, spec, (folder) => npmInstall(folder, newerNode(), spec)),
    "node_modules",
  );
  if (native) return [join(modules, native)];
  const { bin } = JSON.parse(readFileSync(join(modules, name, "package.json"), "utf8"));
  return [newerNode(), join(modules, name, bin[command])];
}
