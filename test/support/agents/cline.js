import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { until } from "../until.js";
import { openEditorSession } from "./acp.js";
import { Driver } from "./driver.js";

/** Cline knows its window of 128,000 tokens. Over the Agent Client Protocol it takes no model that it does not know. */
const MODEL = "gpt-4o";

/** Only an editor can resume a session without a terminal, so later turns go over the Agent Client Protocol. */
export class Cline extends Driver {
  constructor(scratch, mock, options) {
    super("cline", scratch, mock, options);
    Object.assign(scratch.env, {
      CLINE_NO_AUTO_UPDATE: "1",
      CLINE_TELEMETRY_DISABLED: "1",
      CLINE_SESSION_BACKEND_MODE: "local",
      CLINE_API_KEY: "dummy",
      CLINE_PROVIDER: "openai-compatible",
      CLINE_MODEL: MODEL,
    });
    this.data = join(scratch.home, ".cline", "data");
    scratch.write(join(this.data, "settings", "global-settings.json"), { telemetryOptOut: true });
    const provider = "openai-compatible";
    const settings = { provider, apiKey: "dummy", model: MODEL, baseUrl: `${mock.url}/v1` };
    scratch.write(join(this.data, "settings", "providers.json"), {
      version: 1,
      lastUsedProvider: provider,
      providers: { [provider]: { settings, updatedAt: new Date().toISOString(), tokenSource: "manual" } },
    });
  }

  commandLine(prompt, args) {
    return ["--act", "--auto-approve", "true", ...args, prompt];
  }

  sessionIdIn() {
    return readdirSync(join(this.data, "sessions")).sort().at(-1);
  }

  async run(prompt, options) {
    if (!this.sessionId) return super.run(prompt, options);
    const before = this.mock.turns.length;
    const editor = await this.open();
    await editor.prompt(prompt).finally(() => editor.close());
    return { status: 0, requests: this.mock.turns.slice(before) };
  }

  sessionFile() {
    return join(this.data, "sessions", this.sessionId, `${this.sessionId}.messages.json`);
  }

  readCall(path) {
    return { name: "read_files", args: { files: [{ path: resolve(this.scratch.workspace, path) }] } };
  }

  /** Over the Agent Client Protocol it never compacts, so this resumes in a terminal. It keeps its last 20,000 tokens. */
  async compact(summary) {
    const { scratch, mock } = this;
    const notes = (name) => scratch.write(name, `${"No notes yet, and none to come. ".repeat(3)}\n`.repeat(400));
    const read = (name, promptTokens = 30_000) => ({ toolCalls: [this.readCall(notes(name))], promptTokens });
    const answer = `The notes of round ${mock.summaries.length} are read.`;
    mock.reply(read("a.txt"), read("b.txt"), read("c.txt", 120_000), { text: answer, promptTokens: 40_000 });
    mock.replyToSummary(summary);
    // It gives its window the session's title once that is loaded.
    this.hasHub = true;
    const terminal = await this.openInTerminal(["--id", this.sessionId], (screen) => screen.includes("]0;> "));
    await terminal.submit("Notes.");
    await until("Cline's answer", () => readFileSync(this.sessionFile(), "utf8").includes(answer));
    await terminal.close();
  }

  /** Its terminal UI starts a process that stays in the background. */
  async stop() {
    if (this.hasHub) await this.exec(["hub", "stop"]);
  }

  open() {
    return openEditorSession(this, ["--acp", "--auto-approve", "true"]);
  }
}
