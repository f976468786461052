import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Driver } from "./driver.js";

const STREAMING = [
  "--input-format",
  "stream-json",
  "--output-format",
  "stream-json",
  "--verbose",
  "--replay-user-messages",
];

export class ClaudeCode extends Driver {
  constructor(scratch, mock, options) {
    super("claude-code", scratch, mock, options);
    Object.assign(scratch.env, {
      ANTHROPIC_API_KEY: "dummy",
      ANTHROPIC_BASE_URL: mock.url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
      DISABLE_AUTOUPDATER: "1",
    });
  }

  #session() {
    this.sessionId ??= randomUUID();
    return [existsSync(this.sessionFile()) ? "--resume" : "--session-id", this.sessionId];
  }

  // The prompt comes first because several of its options take any number of values.
  commandLine(prompt, args) {
    return ["-p", prompt, ...this.#session(), ...args];
  }

  sessionFile() {
    const slug = this.scratch.workspace.replace(/[^A-Za-z0-9]/g, "-");
    return join(this.scratch.home, ".claude", "projects", slug, `${this.sessionId}.jsonl`);
  }

  adopt(file) {
    const text = readFileSync(file, "utf8");
    this.sessionId = text
      .match(/"sessionId":\s*"([^"]+)"/g)
      .at(-1)
      .split('"')[3];
    return this.scratch.write(this.sessionFile(), text);
  }

  readCall(path) {
    return { name: "Read", args: { file_path: resolve(this.scratch.workspace, path) } };
  }

  /** This is `/compact`. For an automatic one, reply with `promptTokens: 380_000` in a new session that is open. */
  compact(summary) {
    this.mock.replyToSummary(typeof summary === "string" ? `<summary>${summary}</summary>` : summary);
    return this.run("/compact");
  }

  /** Holds the session open, as a running Claude Code does. `prompt` gives the turn's result event. */
  async open({ args = [], env } = {}) {
    const live = this.converse(["-p", ...STREAMING, ...this.#session(), ...this.args, ...args], env);
    const hello = { type: "control_request", request_id: "hello", request: { subtype: "initialize" } };
    await live.ask(hello, (event) => event.type === "control_response");
    // A `/compact` that the mod runs has a result too, which may still be on its way.
    async function prompt(content) {
      const [uuid, from] = [randomUUID(), live.events.length];
      const echo = await live.ask({ type: "user", uuid, message: { role: "user", content } }, (event) =>
        content.startsWith?.("/") ? event.type === "result" : event.uuid === uuid,
      );
      return live.waitFor((event) => event.type === "result", live.events.indexOf(echo, from));
    }
    return Object.assign(live, { prompt });
  }
}
