import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Driver } from "./driver.js";

export class QwenCode extends Driver {
  constructor(scratch, mock, { settings, ...options } = {}) {
    super("qwen-code", scratch, mock, options);
    Object.assign(scratch.env, {
      OPENAI_API_KEY: "dummy",
      OPENAI_BASE_URL: `${mock.url}/v1`,
      OPENAI_MODEL: "mock-model",
      QWEN_CODE_NO_RELAUNCH: "true",
    });
    scratch.write(join(scratch.home, ".qwen", "settings.json"), {
      security: { auth: { selectedType: "openai" } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      ...settings,
    });
  }

  commandLine(prompt, args) {
    return ["-o", "json", ...(this.sessionId ? ["-r", this.sessionId] : []), ...args, "-p", prompt];
  }

  sessionIdIn(stdout) {
    return stdout.match(/"session_id":\s*"([^"]+)"/)?.[1];
  }

  sessionFile() {
    return this.scratch.find(".qwen/projects", new RegExp(`${this.sessionId}\\.jsonl$`))[0];
  }

  readCall(path) {
    return { name: "read_file", args: { file_path: resolve(this.scratch.workspace, path) } };
  }

  compact(summary) {
    return this.compactAt(170_000, summary, summary);
  }

  /** Holds an existing session open. Only the terminal UI announces itself. */
  open() {
    const folder = join(this.scratch.home, ".qwen", "sessions");
    const isAnnounced = () => existsSync(folder) && this.scratch.find(folder, /^\d+\.json$/).length > 0;
    // It is closed with Ctrl+D: a Ctrl+C while it starts or exits is a signal, which leaves its announcement behind.
    return this.openInTerminal(
      ["-r", this.sessionId],
      (screen) => isAnnounced() && screen.includes("your message"),
      "\x04",
    );
  }
}
