import { join, resolve } from "node:path";
import { Driver } from "./driver.js";

export class OpenCode extends Driver {
  constructor(scratch, mock, { settings, ...options } = {}) {
    super("opencode", scratch, mock, options);
    scratch.env.npm_config_offline = "true";
    for (const feature of ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE"]) {
      scratch.env[`OPENCODE_DISABLE_${feature}`] = "1";
    }
    const provider = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${mock.url}/v1`, apiKey: "dummy" },
      models: { m: { limit: { context: 100_000, output: 8000 } } },
    };
    scratch.write(join(scratch.home, ".config", "opencode", "opencode.json"), {
      autoupdate: false,
      snapshot: false,
      enabled_providers: ["mock"],
      model: "mock/m",
      small_model: "mock/m",
      provider: { mock: provider },
      ...settings,
    });
  }

  // It quotes an argument that holds a space, and joins the arguments with spaces.
  commandLine(prompt, args) {
    const session = this.sessionId ? ["-s", this.sessionId] : [];
    return ["run", "--format", "json", ...session, ...args, "--", ...prompt.split(" ")];
  }

  sessionIdIn(stdout) {
    return stdout.match(/"sessionID":"([^"]+)"/)?.[1];
  }

  /** The database that holds every session; `sessionId` says which one this is. */
  sessionFile() {
    return join(this.scratch.home, ".local", "share", "opencode", "opencode.db");
  }

  readCall(path) {
    return { name: "read", args: { filePath: resolve(this.scratch.workspace, path) } };
  }

  compact(summary) {
    return this.compactAt(95_000, summary);
  }
}
