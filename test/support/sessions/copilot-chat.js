import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Builder } from "./builder.js";

const FOOTER =
  '\nIf you need specific details from before compaction (such as exact code snippets), look at: "/t.jsonl"' +
  '\nExample usage: read_file(filePath: "/t.jsonl")';
const AGENT = { id: "github.copilot.editsAgent", slashCommands: [{ name: "compact" }] };
const MODEL = { id: "mock-model", vendor: "customendpoint", maxInputTokens: 100_000 };

const rendered = (text) => ({ content: [{ value: { node: { type: 1, children: [{ type: 2, text }] } } }] });

/** VS Code writes a request's result once. Here each step writes it again, which replays to the same chat. */
export class CopilotChatSession extends Builder {
  agent = "copilot-chat";

  path() {
    const data = { darwin: "Library/Application Support", win32: "AppData/Roaming" }[process.platform] ?? ".config";
    const storage = join(this.home, data, "Code", "User", "workspaceStorage", `hash${this.number}x`);
    return join(storage, "chatSessions", `${this.sessionId}.jsonl`);
  }

  header() {
    const folder = pathToFileURL(this.workspace).href;
    if (this.file === this.path()) {
      writeFileSync(join(dirname(dirname(this.file)), "workspace.json"), JSON.stringify({ folder }));
    }
    this.requests = 0;
    this.prompts = [];
    const inputState = { selectedModel: { metadata: MODEL } };
    return [
      { kind: 0, v: { version: this.options.version ?? 3, sessionId: this.sessionId, requests: [], inputState } },
    ];
  }

  request(text, fields) {
    this.requests++;
    const request = { requestId: this.newId(), timestamp: Date.parse(this.now()), agent: AGENT, message: { text } };
    return { kind: 2, k: ["requests"], v: [{ ...request, ...fields }] };
  }

  prompt(text) {
    this.prompts.push(this.requests);
    this.metadata = { toolCallRounds: [], toolCallResults: {} };
    return [{ kind: 1, k: ["inputState", "inputText"], v: "" }, this.request(text)];
  }

  step({ text, calls, answered, promptTokens }) {
    const toolCalls = calls.map(({ id, name, args }) => ({ id, name, arguments: JSON.stringify(args) }));
    this.lastRound = this.newId();
    this.metadata.toolCallRounds.push({ id: this.lastRound, response: text, toolCalls });
    for (const { id, result } of answered) this.metadata.toolCallResults[id] = rendered(result);
    const metadata = structuredClone({ ...this.metadata, promptTokens });
    return [{ kind: 1, k: ["requests", this.requests - 1, "result"], v: { metadata } }];
  }

  /** With the option `automatic`, it is stored as Copilot does in mid-turn: listed twice, and copied to its round. */
  compaction(text) {
    const summary = { toolCallRoundId: this.lastRound, text: text + FOOTER };
    if (!this.options.automatic) {
      const result = { metadata: { summary } };
      return [this.request("/compact", { slashCommand: { name: "compact" }, promptTokens: 99_999, result })];
    }
    this.metadata.toolCallRounds.at(-1).summary = summary.text;
    const metadata = { ...this.metadata, summaries: [summary, summary] };
    return [{ kind: 1, k: ["requests", this.requests - 1, "result"], v: { metadata } }];
  }

  rewinding() {
    this.requests = this.prompts.pop();
    return [{ kind: 2, k: ["requests"], i: this.requests }];
  }
}
