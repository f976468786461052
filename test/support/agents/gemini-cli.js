import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { until } from "../until.js";
import { Driver } from "./driver.js";

export class GeminiCli extends Driver {
  constructor(scratch, mock, { settings, ...options } = {}) {
    super("gemini-cli", scratch, mock, options);
    Object.assign(scratch.env, {
      GEMINI_API_KEY: "dummy",
      GOOGLE_GEMINI_BASE_URL: mock.url,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    });
    scratch.write(join(scratch.home, ".gemini", "settings.json"), {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      ...settings,
    });
  }

  commandLine(prompt, args) {
    const session = this.sessionId ? ["-r", this.sessionId] : [];
    return ["-m", "gemini-2.5-pro", "-o", "json", ...session, ...args, "-p", prompt];
  }

  sessionIdIn(stdout) {
    return stdout.match(/"session_id":\s*"([^"]+)"/)?.[1];
  }

  sessionFile() {
    return this.scratch.find(".gemini/tmp", new RegExp(`session-.*-${this.sessionId.slice(0, 8)}\\.jsonl$`))[0];
  }

  readCall(path) {
    return { name: "read_file", args: { file_path: resolve(this.scratch.workspace, path) } };
  }

  /** Holds an existing session open. It announces nothing, but writes to the session as it resumes. */
  open() {
    const size = () => statSync(this.sessionFile()).size;
    const before = size();
    return this.openInTerminal(["-m", "gemini-2.5-pro", "-r", this.sessionId], () => size() > before);
  }

  /** It takes no id there, and lists the sessions that are not empty. */
  async typeResume(terminal) {
    const from = terminal.screen().length;
    await terminal.submit("/resume");
    await until("the list of sessions", () => terminal.screen().includes("Task 1", from), 10_000);
    terminal.press("\r");
  }

  // It asks twice: to write the summary, then to review it.
  compact(summary) {
    return this.compactAt(600_000, summary, summary);
  }
}
