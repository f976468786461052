import { join } from "node:path";
import { Builder } from "./builder.js";

/** The option `version` is the format: 3, or 1, which has no ids. */
export class PiSession extends Builder {
  agent = "pi";
  leaf = null;

  get hasIds() {
    return this.options.version !== 1;
  }

  path() {
    const name = `--${this.workspace.replace(/^\//, "").replace(/[/\\:]/g, "-")}--`;
    const folder = join(this.home, ".pi", "agent", "sessions", name);
    return join(folder, `2026-03-02T09-00-00-000Z_${this.sessionId}.jsonl`);
  }

  header() {
    const version = this.hasIds ? (this.options.version ?? 3) : undefined;
    return [{ type: "session", version, id: this.sessionId, timestamp: this.now(), cwd: this.workspace }];
  }

  link(fields) {
    const parentId = this.leaf;
    this.leaf = this.newId().slice(-8);
    return { ...(this.hasIds && { id: this.leaf, parentId }), timestamp: this.now(), ...fields };
  }

  message(message) {
    return this.link({ type: "message", message: { timestamp: Date.parse(this.now()), ...message } });
  }

  prompt(text) {
    return [this.message({ role: "user", content: [{ type: "text", text }] })];
  }

  step({ text, calls, answered, promptTokens }) {
    const cacheRead = Math.floor(promptTokens / 2);
    const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
    const reply = this.message({
      role: "assistant",
      content: [
        ...(text ? [{ type: "text", text }] : []),
        ...calls.map(({ id, name, args }) => ({ type: "toolCall", id, name, arguments: args })),
      ],
      api: "anthropic-messages",
      provider: "anthropic",
      model: "claude-sonnet-4-5",
      usage: {
        input: promptTokens - cacheRead,
        output: 40,
        cacheRead,
        cacheWrite: 0,
        totalTokens: promptTokens + 40,
        cost,
      },
      stopReason: calls.length ? "toolUse" : "stop",
    });
    const results = answered.map(({ id, name, result, isError = false, detail }) =>
      this.message({
        role: "toolResult",
        toolCallId: id,
        toolName: name,
        details: detail,
        content: [{ type: "text", text: result }],
        isError,
      }),
    );
    return [reply, ...results];
  }

  /** Keeps the last turn. */
  compaction(summary) {
    const records = this.records();
    const index = records.findLastIndex(({ message }) => message?.role === "user");
    const firstKept = this.hasIds ? { firstKeptEntryId: records[index].id } : { firstKeptEntryIndex: index };
    return [this.link({ type: "compaction", summary, tokensBefore: this.recordedTokens ?? 0, ...firstKept })];
  }

  rewinding(id) {
    this.leaf = this.records().find((record) => record.id === id).parentId;
    return [];
  }

  resumeFrom(records) {
    this.leaf = records.length > 1 ? records.at(-1).id : null;
  }
}
