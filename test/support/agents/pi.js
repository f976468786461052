import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Driver } from "./driver.js";

export class Pi extends Driver {
  /** `settings` are merged into Pi's settings.json. The model's window is `contextWindow`.
   * `model` may name one of Pi's own catalogue, of the provider `anthropic` or `openai`. */
  constructor(scratch, mock, { settings, contextWindow = 100_000, model = "mock/mock-1", ...options } = {}) {
    super("pi", scratch, mock, options);
    scratch.env.PI_OFFLINE = "1";
    const models = [{ id: "mock-1", contextWindow, maxTokens: 4096 }];
    const provider = { baseUrl: `${mock.url}/v1`, api: "openai-completions", apiKey: "dummy", models };
    const folder = join(scratch.home, ".pi", "agent");
    scratch.write(join(folder, "models.json"), {
      providers: {
        mock: provider,
        ...(model.startsWith("anthropic/") && { anthropic: { baseUrl: mock.url, apiKey: "dummy" } }),
        ...(model.startsWith("openai/") && { openai: { baseUrl: provider.baseUrl, apiKey: "dummy" } }),
      },
    });
    scratch.write(join(folder, "settings.json"), {
      defaultProvider: "mock",
      defaultModel: "mock-1",
      retry: { enabled: false },
      // Pi refuses to compact a history that fits in this.
      compaction: { keepRecentTokens: 60 },
      ...settings,
    });
    Object.assign(this, { contextWindow, model });
  }

  // A recorded session names a model that the mock does not offer.
  #session() {
    return ["--model", this.model, ...(this.sessionId ? ["--session", this.sessionFile()] : [])];
  }

  commandLine(prompt, args) {
    return [...this.#session(), ...args, "-p", prompt];
  }

  sessionIdIn() {
    return basename(this.scratch.find(".pi", /\.jsonl$/).at(-1), ".jsonl").split("_")[1];
  }

  sessionFile() {
    return this.scratch.find(".pi", new RegExp(`_${this.sessionId}\\.jsonl$`))[0];
  }

  /** The header's folder becomes the workspace, because Pi exits if that folder is gone. */
  adopt(file) {
    const [first, ...rest] = readFileSync(file, "utf8").split("\n");
    const { workspace: cwd, home } = this.scratch;
    const header = { ...JSON.parse(first), cwd };
    this.sessionId = header.id;
    const folder = join(home, ".pi", "agent", "sessions", `-${cwd.replaceAll("/", "-")}--`);
    const name = `${header.timestamp.replace(/[:.]/g, "-")}_${header.id}.jsonl`;
    return this.scratch.write(join(folder, name), [JSON.stringify(header), ...rest].join("\n"));
  }

  readCall(path) {
    return { name: "read", args: { path: resolve(this.scratch.workspace, path) } };
  }

  /** Crosses Pi's threshold. The prompt is long enough to be the whole tail, so there is one summary request. */
  compact(summary) {
    this.mock.reply({ text: "Done.", promptTokens: this.contextWindow - 10_000 });
    this.mock.replyToSummary(summary);
    return this.run(`Carry on. ${"Take the remaining steps one at a time. ".repeat(8)}`);
  }

  /** Holds the session open in RPC mode. `call({type: "compact"})` sends any other command and gives its response. */
  async open({ args = [], env } = {}) {
    const live = this.converse(["--mode", "rpc", ...this.#session(), ...this.args, ...args], env);
    let calls = 0;
    const call = (command) => {
      const id = String(++calls);
      return live.ask({ id, ...command }, (event) => event.type === "response" && event.id === id);
    };
    const prompt = async (message) => {
      const from = live.events.length;
      const response = await call({ type: "prompt", message });
      assert.ok(response.success, response.error);
      return live.waitFor((event) => event.type === "agent_settled", from);
    };
    this.sessionId = (await call({ type: "get_state" })).data.sessionId;
    return Object.assign(live, { call, prompt });
  }
}
