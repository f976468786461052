import { randomUUID } from "node:crypto";
import { join, resolve } from "node:path";
import { root } from "../../../scripts/tools/install.js";
import { openEditorSession } from "./acp.js";
import { Driver } from "./driver.js";

const QUIET = ["--allow-all-tools", "--no-auto-update", "--disable-client-telemetry"];

export class CopilotCli extends Driver {
  constructor(scratch, mock, options) {
    super("copilot-cli", scratch, mock, options);
    Object.assign(scratch.env, {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${mock.url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "mock-model",
      COPILOT_PROVIDER_MAX_PROMPT_TOKENS: "100000",
      COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: "8000",
      // It unpacks itself on its first run, which takes too long to repeat in every scratch.
      COPILOT_PKG_CACHE_HOME: join(root, ".tools", "copilot-cli-unpacked"),
    });
  }

  commandLine(prompt, args) {
    const option = this.sessionId ? "--resume" : "--session-id";
    this.sessionId ??= randomUUID();
    return [...QUIET, option, this.sessionId, ...args, "-p", prompt];
  }

  sessionFile() {
    return join(this.scratch.home, ".copilot", "session-state", this.sessionId, "events.jsonl");
  }

  readCall(path) {
    return { name: "view", args: { path: resolve(this.scratch.workspace, path) } };
  }

  compact(summary) {
    this.mock.replyToSummary(summary);
    return this.run("/compact");
  }

  /** Holds an existing session open, as an editor does over the Agent Client Protocol. */
  open() {
    return openEditorSession(this, [...QUIET, "--acp"]);
  }

  openTerminal() {
    this.scratch.write(join(this.scratch.home, ".copilot", "config.json"), {
      trustedFolders: [this.scratch.workspace],
    });
    return this.openInTerminal([...QUIET, "--resume", this.sessionId], (screen) => screen.includes("mock-model"));
  }
}
