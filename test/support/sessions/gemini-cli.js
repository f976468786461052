import { writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Builder } from "./builder.js";
import { ACKNOWLEDGEMENT, replyParts, resultPart } from "./parts.js";

/** With the option `resultsInReply`, results are stored only inside their reply, as older versions did. */
export class GeminiCliSession extends Builder {
  agent = "gemini-cli";

  path() {
    const name = `session-2026-03-02T09-00-${this.sessionId.slice(0, 8)}.jsonl`;
    return join(this.home, ".gemini", "tmp", basename(this.workspace), "chats", name);
  }

  header() {
    if (this.file === this.path()) writeFileSync(join(dirname(dirname(this.file)), ".project_root"), this.workspace);
    const { sessionId, options } = this;
    const startTime = this.now();
    return [
      { sessionId, projectHash: "0".repeat(64), startTime, lastUpdated: startTime, kind: options.kind ?? "main" },
      this.message("user", [{ text: "<session_context>\nThe folder is empty.\n</session_context>" }]),
    ];
  }

  message(type, content, fields) {
    return { id: this.newId(), timestamp: this.now(), type, content, ...fields };
  }

  prompt(text) {
    return [this.message("user", [{ text }]), { $set: { lastUpdated: this.now() } }];
  }

  /** A reply with calls is written again under the same id when they have run. */
  step({ text, calls, answered, promptTokens }) {
    const tokens = { input: promptTokens, output: 40, cached: 0, thoughts: 0, tool: 0, total: promptTokens + 40 };
    const reply = this.message("gemini", text, { thoughts: [], tokens, model: "gemini-2.5-pro" });
    if (!calls.length) return [reply];
    const toolCalls = calls.map((call) => {
      const outcome = answered.includes(call)
        ? { status: "success", result: [resultPart(call)] }
        : { status: "scheduled" };
      return { id: call.id, name: call.name, args: call.args, ...outcome };
    });
    const results =
      answered.length && !this.options.resultsInReply ? [this.message("user", answered.map(resultPart))] : [];
    return [reply, { ...reply, toolCalls }, ...results];
  }

  /** Copies the last turn under new ids, then removes the old ones. */
  compaction(summary) {
    const [preamble, ...rest] = this.messages;
    const old = preamble.content[0].text.startsWith("<session_context>") ? rest : this.messages;
    const tail = old.slice(old.findLastIndex(({ type, content }) => type === "user" && content[0].text));
    const partsOf = ({ content, toolCalls = [] }) =>
      Array.isArray(content) ? content : replyParts({ text: content, calls: toolCalls });
    return [
      this.message("user", [{ text: `<state_snapshot>${summary}</state_snapshot>` }]),
      this.message("gemini", [{ text: ACKNOWLEDGEMENT }]),
      ...tail.map((message) => this.message(message.type, partsOf(message))),
      { $patch: { removeIds: old.map(({ id }) => id) } },
    ];
  }

  rewinding() {
    return [{ $rewindTo: this.messages.findLast(({ type, content }) => type === "user" && content[0].text).id }];
  }

  resumeFrom(records) {
    const list = new Map();
    for (const record of records) {
      if (record.$set?.messages) list.clear();
      for (const message of record.$set?.messages ?? (record.id ? [record] : [])) list.set(message.id, message);
      const ids = [...list.keys()];
      for (const id of record.$rewindTo ? ids.slice(ids.indexOf(record.$rewindTo)) : []) list.delete(id);
      for (const id of record.$patch?.removeIds ?? []) list.delete(id);
    }
    this.messages = [...list.values()];
  }
}
