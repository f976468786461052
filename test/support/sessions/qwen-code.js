import { join } from "node:path";
import { Builder } from "./builder.js";
import { ACKNOWLEDGEMENT, replyParts, resultPart } from "./parts.js";

export class QwenCodeSession extends Builder {
  agent = "qwen-code";
  leaf = null;

  path() {
    const project = this.workspace.replace(/[^A-Za-z0-9]/g, "-");
    return join(this.home, ".qwen", "projects", project, "chats", `${this.sessionId}.jsonl`);
  }

  link(type, fields) {
    const { sessionId, workspace: cwd, leaf: parentUuid } = this;
    const version = this.options.version ?? "0.24.4";
    this.leaf = this.newId();
    return { uuid: this.leaf, parentUuid, sessionId, timestamp: this.now(), type, cwd, version, ...fields };
  }

  system(subtype, systemPayload) {
    return this.link("system", { provenance: "system", subtype, systemPayload });
  }

  prompt(text, fields) {
    return [this.link("user", { provenance: "real_user", message: { role: "user", parts: [{ text }] }, ...fields })];
  }

  step({ text, calls, answered, promptTokens }) {
    return [
      this.system("ui_telemetry", { uiEvent: { "event.name": "qwen-code.api_response" } }),
      this.link("assistant", {
        model: "qwen3-coder-next",
        message: { role: "model", parts: replyParts({ text, calls }) },
        usageMetadata: { promptTokenCount: promptTokens, candidatesTokenCount: 40, totalTokenCount: promptTokens + 40 },
      }),
      ...answered.map((call) => this.link("tool_result", { message: { role: "user", parts: [resultPart(call)] } })),
    ];
  }

  /** Keeps no turn, and attaches a file again. */
  compaction(summary) {
    const say = (role, text) => ({ role, parts: [{ text }] });
    const compressedHistory = [
      say("user", `<state_snapshot>${summary}</state_snapshot>\n\nResume the prior task using the summary above.`),
      say("model", ACKNOWLEDGEMENT),
      say("user", "Recently accessed file:\n\n## notes.txt\n\nNo notes yet."),
    ];
    const info = { originalTokenCount: this.recordedTokens, newTokenCount: 6000, compressionStatus: 1 };
    return [this.system("chat_compression", { info, compressedHistory })];
  }

  rewinding(id) {
    this.leaf = this.records().find(({ uuid }) => uuid === id).parentUuid;
    return [this.system("rewind", {})];
  }

  resumeFrom(records) {
    this.leaf = records.at(-1)?.uuid ?? null;
  }
}
