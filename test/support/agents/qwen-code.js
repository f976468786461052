import { once } from "node:events";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { until } from "../until.js";
import { Driver, shellLine } from "./driver.js";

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

  /** Holds an existing session open. Only the terminal UI announces itself, so `script` gives it a terminal. */
  async open() {
    const line = [this.command, "-r", this.sessionId, ...this.args];
    const args =
      process.platform === "darwin" ? ["-q", "/dev/null", ...line] : ["-qec", `exec ${shellLine(line)}`, "/dev/null"];
    const child = this.scratch.spawn("script", args, { env: { TERM: "xterm" }, stdio: ["pipe", "ignore", "ignore"] });
    const closed = once(child, "close");
    const folder = join(this.scratch.home, ".qwen", "sessions");
    await until("Qwen Code to open", () => existsSync(folder) && this.scratch.find(folder, /^\d+\.json$/).length > 0);
    const close = async () => {
      // It quits on a second Ctrl+C, but takes no keys until its screen is drawn.
      const pressing = setInterval(() => child.stdin.write("\x03"), 200);
      child.stdin.on("error", () => clearInterval(pressing));
      await closed.finally(() => clearInterval(pressing));
    };
    return { close };
  }
}
