import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Builder } from "./builder.js";

/** The option `shape` is "lines", "array", "object", "openai" (lines) or "anima". A log has no compaction of its own. */
export class ChatSession extends Builder {
  agent = "chat";
  prefixTokens = 0;
  compact = undefined;
  /** Only anima's lines can hold usage. */
  recordsUsage = this.options.shape === "anima";

  get isDocument() {
    return ["array", "object"].includes(this.options.shape);
  }

  path() {
    if (this.options.shape === "anima")
      return join(this.home, ".anima/agents/ada/conversations", `${this.number}.jsonl`);
    return join(this.workspace, `chat-${this.number}.session.${this.isDocument ? "json" : "jsonl"}`);
  }

  item(message, fields) {
    if (this.options.shape !== "anima") return message;
    return { v: 1, channelKey: "terminal", message, ts: Date.parse(this.now()), ...fields };
  }

  header() {
    return [this.item({ role: "system", content: "You maintain a small web shop." })];
  }

  prompt(content) {
    return [this.item({ role: "user", content })];
  }

  step({ text, calls, answered, promptTokens }) {
    const isOpenAi = this.options.shape === "openai";
    const written = calls.map(({ id, name, args }) =>
      isOpenAi ? { id, type: "function", function: { name, arguments: JSON.stringify(args) } } : { id, name, args },
    );
    const reply = { role: "assistant", content: text };
    if (calls.length) reply[isOpenAi ? "tool_calls" : "toolCalls"] = written;
    return [
      this.item(reply, { usage: { prompt_tokens: promptTokens } }),
      ...answered.map(({ id, result }) =>
        this.item({ role: "tool", content: result, [isOpenAi ? "tool_call_id" : "toolCallId"]: id }),
      ),
    ];
  }

  records() {
    if (!this.isDocument) return super.records();
    const document = JSON.parse(readFileSync(this.file, "utf8") || "[]");
    return document.messages ?? document;
  }

  /** A document is saved again whole, so this shape suits small sessions only. */
  store(records) {
    if (!this.isDocument) return super.store(records);
    const messages = [...this.records(), ...records];
    const document = this.options.shape === "array" ? messages : { title: "Shop", messages };
    writeFileSync(this.file, `${JSON.stringify(document, null, 2)}\n`);
    return this;
  }
}
