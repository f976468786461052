import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Builder } from "./builder.js";

const load = (file) => JSON.parse(readFileSync(file, "utf8"));
const save = (file, value) => writeFileSync(file, JSON.stringify(value, null, 2));

/** The transcript is one document, so its records are its messages. */
export class ClineSession extends Builder {
  agent = "cline";
  isDocument = true;

  path() {
    return join(this.home, ".cline", "data", "sessions", this.sessionId, `${this.sessionId}.messages.json`);
  }

  beside(ending) {
    return this.file.replace(/(\.messages\.json)?$/, ending);
  }

  write(turns) {
    mkdirSync(dirname(this.file), { recursive: true });
    const manifest = { version: 1, session_id: this.sessionId, cwd: this.workspace, status: "completed" };
    save(this.beside(".json"), { ...manifest, ...this.options.manifest });
    rmSync(this.beside(".compaction.json"), { force: true });
    return super.write(turns);
  }

  records() {
    return readFileSync(this.file).length ? load(this.file).messages : [];
  }

  store(added) {
    const { sessionId, options } = this;
    const origin = { source: "cli", version: options.version ?? "3.0.76" };
    save(this.file, { version: 1, agent: "lead", sessionId, origin, messages: [...this.records(), ...added] });
    return this;
  }

  /** A document has no lines to tear or to mend. */
  tear() {
    return this;
  }

  mend() {}

  message(role, content, fields) {
    return { id: this.newId(), role, content, ts: Date.parse(this.now()), ...fields };
  }

  prompt(text) {
    return [this.message("user", [{ type: "text", text: `<user_input mode="act">${text}</user_input>` }])];
  }

  step({ text, calls, answered, promptTokens }) {
    const uses = calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args }));
    const modelInfo = { id: "claude-sonnet-4-5", provider: "anthropic" };
    const resultOf = ({ id, name, result, isError }) => ({
      type: "tool_result",
      tool_use_id: id,
      name,
      content: [{ query: name, result, success: !isError }],
    });
    return [
      this.message("assistant", [{ type: "text", text }, ...uses], {
        modelInfo,
        metrics: { inputTokens: promptTokens },
      }),
      ...answered.map((call) => this.message("user", [resultOf(call)])),
    ];
  }

  /** It goes to the side file, and adds nothing to the transcript. */
  compaction(summary) {
    const messages = this.records();
    const content = [{ type: "text", text: `Context summary:\n\n${summary}` }];
    save(this.beside(".compaction.json"), {
      version: 1,
      updated_at: this.now(),
      source_message_count: messages.length,
      source_prefix_hash: "sha256:0",
      source_last_message_key: `id:${messages.at(-1).id}`,
      messages: [{ role: "user", content, metadata: { kind: "compaction_summary", summary } }],
    });
    return [];
  }
}
