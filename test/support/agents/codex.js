import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { until } from "../until.js";
import { Driver, shellLine } from "./driver.js";

export class Codex extends Driver {
  /** `provider: "openai"` gives encrypted compactions, and is what recorded sessions need. */
  constructor(scratch, mock, { model = "gpt-5.5", provider = "mock", ...options } = {}) {
    super("codex", scratch, mock, options);
    scratch.env.CODEX_API_KEY = "dummy";
    const config = `
model = "${model}"
model_provider = "${provider}"
openai_base_url = "${mock.url}/v1"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
features = { plugins = false, apps = false, enable_request_compression = false }
analytics = { enabled = false }

[model_providers.mock]
name = "mock"
base_url = "${mock.url}/v1"
wire_api = "responses"
env_key = "CODEX_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`;
    scratch.write(join(scratch.home, ".codex", "config.toml"), config);
  }

  commandLine(prompt, args) {
    const flags = ["--json", "--skip-git-repo-check", ...args];
    return this.sessionId ? ["exec", "resume", ...flags, this.sessionId, prompt] : ["exec", ...flags, prompt];
  }

  sessionIdIn(stdout) {
    return stdout.match(/"thread_id":"([^"]+)"/)?.[1];
  }

  sessionFile() {
    return this.scratch.find(".codex/sessions", new RegExp(`rollout-.*${this.sessionId}.*\\.jsonl$`)).at(-1);
  }

  adopt(file) {
    const text = readFileSync(file, "utf8");
    const { id, timestamp } = JSON.parse(text.split("\n", 1)[0]).payload;
    this.sessionId = id;
    const name = `rollout-${timestamp.slice(0, 19).replaceAll(":", "-")}-${id}.jsonl`;
    const day = timestamp.slice(0, 10).split("-");
    return this.scratch.write(join(this.scratch.home, ".codex", "sessions", ...day, name), text);
  }

  readCall(path) {
    const cmd = shellLine(["cat", resolve(this.scratch.workspace, path)]);
    return { name: "exec_command", args: { cmd, login: false } };
  }

  compact(summary) {
    return this.compactAt(250_000, summary);
  }

  /**
   * Holds an existing session open in the terminal UI, on a daemon of this scratch HOME. The daemon is started here,
   * since the one that the UI would start outlives it, with an updater.
   */
  async openOnDaemon() {
    const home = join(this.scratch.home, ".codex");
    appendFileSync(join(home, "config.toml"), `\n[projects."${this.scratch.workspace}"]\ntrust_level = "trusted"\n`);
    this.scratch.spawn(this.command, ["app-server", "--listen", "unix://"], { stdio: "ignore" });
    await until("the daemon", () => existsSync(join(home, "app-server-control", "app-server-control.sock")));

    // It draws nothing in a terminal that has no size.
    const line = `stty rows 50 cols 160; exec ${shellLine([this.command, "resume", this.sessionId])}`;
    const args = process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", line] : ["-qec", line, "/dev/null"];
    const ui = this.scratch.spawn("script", args, { env: { TERM: "xterm" }, stdio: ["pipe", "pipe", "ignore"] });
    const terminal = { screen: "", closed: once(ui, "close") };
    ui.stdout.on("data", (data) => {
      terminal.screen += data;
      if (data.includes("\x1b[6n")) ui.stdin.write("\x1b[1;1R");
    });
    terminal.isLoaded = () => existsSync(join(home, "thread-writer-locks", `${this.sessionId}.lock`));
    terminal.type = async (text) => {
      await until("Codex to load the thread", terminal.isLoaded);
      const from = terminal.screen.length;
      // Ctrl+U clears the prompt, and the text is pasted.
      ui.stdin.write(`\x15\x1b[200~${text}\x1b[201~`);
      await until("Codex to show what was typed", () => terminal.screen.includes(text.split(" ").at(-1), from));
      ui.stdin.write("\r");
    };
    // It may first offer a newer model, and "2" declines that once it takes keys.
    await until("Codex to load the thread", () => {
      if (!terminal.isLoaded() && terminal.screen.includes("existing")) ui.stdin.write("2");
      return terminal.isLoaded() && terminal.screen.includes("Task");
    });
    // Or it would ask the model for a title, and take a reply that was meant for a turn.
    await terminal.type("/rename Totals");
    await until("the thread's name", () => existsSync(join(home, "session_index.jsonl")));
    return terminal;
  }

  /** Holds an existing session open, with its writer lock, in `codex app-server`. */
  async open({ env } = {}) {
    const live = this.converse(["app-server"], env);
    let calls = 0;
    const call = async (method, params) => {
      const id = ++calls;
      const { result, error } = await live.ask({ id, method, params }, (event) => event.id === id && !event.method);
      assert.ok(!error, error?.message);
      return result;
    };
    const threadId = this.sessionId;
    const prompt = async (text) => {
      const from = live.events.length;
      await call("turn/start", { threadId, input: [{ type: "text", text }] });
      return live.waitFor((event) => event.method === "turn/completed", from);
    };
    await call("initialize", { clientInfo: { name: "foldcheck-tests", version: "0" } });
    live.send({ method: "initialized" });
    await call("thread/resume", { threadId, excludeTurns: true });
    return Object.assign(live, { call, prompt });
  }
}
