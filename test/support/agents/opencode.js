import { join, resolve } from "node:path";
import { AGENTS } from "../../../scripts/tools/agents.js";
import { openEditorSession } from "./acp.js";
import { Driver } from "./driver.js";

export class OpenCode extends Driver {
  constructor(scratch, mock, { settings, id = "opencode", ...options } = {}) {
    super(id, scratch, mock, options);
    const { command } = AGENTS[id];
    this.name = command;
    scratch.env.npm_config_offline = "true";
    for (const feature of ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE"]) {
      scratch.env[`${command.toUpperCase()}_DISABLE_${feature}`] = "1";
    }
    const provider = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${mock.url}/v1`, apiKey: "dummy" },
      models: { m: { limit: { context: 100_000, output: 8000 } } },
    };
    scratch.write(join(scratch.home, ".config", command, `${command}.json`), {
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
    return join(this.scratch.home, ".local", "share", this.name, `${this.name}.db`);
  }

  readCall(path) {
    return { name: "read", args: { filePath: resolve(this.scratch.workspace, path) } };
  }

  compact(summary, promptTokens = 95_000) {
    this.mock.replyToSummary(summary);
    return this.compactAt(promptTokens);
  }

  /** The same in a session that is open. */
  compactLive(live, summary) {
    this.mock.replyToSummary(summary);
    const call = this.readCall(this.scratch.write("notes.txt", "No notes yet.\n"));
    this.mock.reply({ toolCalls: [call], promptTokens: 95_000 });
    return live.prompt("Read notes.txt.");
  }

  open() {
    return openEditorSession(this, ["acp"]);
  }
}

export class Kilo extends OpenCode {
  constructor(scratch, mock, options) {
    super(scratch, mock, { ...options, id: "kilo" });
    Object.assign(scratch.env, { KILO_TELEMETRY_LEVEL: "off", KILO_NO_DAEMON: "1" });
    for (const feature of ["SESSION_INGEST", "PRESENCE", "CODEBASE_INDEXING"])
      scratch.env[`KILO_DISABLE_${feature}`] = "1";
  }
}

/** Version 2, which shares the database and the settings. It takes the place of any `opencode` in the scratch. */
export class OpenCode2 extends OpenCode {
  constructor(scratch, mock, options) {
    // Without this option it would leave a server running.
    super(scratch, mock, { ...options, id: "opencode-2", args: ["--standalone"] });
  }

  // It repeats what follows `--`.
  commandLine(prompt, args) {
    return super.commandLine(prompt, args).filter((word) => word !== "--");
  }

  readCall(path) {
    return { name: "read", args: { path: resolve(this.scratch.workspace, path) } };
  }
}
