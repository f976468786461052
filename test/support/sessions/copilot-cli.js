import { join } from "node:path";
import { Builder } from "./builder.js";

export class CopilotCliSession extends Builder {
  agent = "copilot-cli";
  leaf = null;

  path() {
    return join(this.home, ".copilot", "session-state", this.sessionId, "events.jsonl");
  }

  event(type, data, fields) {
    const parentId = this.leaf;
    this.leaf = this.newId();
    return { type, data, id: this.leaf, timestamp: this.now(), parentId, ...fields };
  }

  header() {
    const { sessionId, workspace: cwd, options } = this;
    const copilotVersion = options.version ?? "1.0.102";
    const data = { sessionId, version: 1, producer: "copilot-agent", copilotVersion, context: { cwd } };
    return [this.event("session.start", { ...data, startTime: this.now(), ...options.header })];
  }

  prompt(content, fields) {
    const transformedContent = `<current_datetime>${this.now()}</current_datetime>\n\n${content}`;
    return [this.event("user.message", { content, transformedContent, ...fields })];
  }

  step({ text, calls, answered, promptTokens }) {
    const model = "claude-sonnet-4.5";
    const usage = { model, inputTokens: promptTokens, interactionType: "conversation-agent", maxPromptTokens: 128_000 };
    const toolRequests = calls.map(({ id, name, args }) => ({ toolCallId: id, name, arguments: args }));
    const outcome = ({ result, isError }) =>
      isError ? { success: false, error: { message: result } } : { success: true, result: { content: result } };
    return [
      this.event("assistant.turn_start", { turnId: "0" }),
      this.event("session.usage_record", { usage }),
      this.event("assistant.message", { messageId: this.newId(), model, content: text, toolRequests }),
      ...calls.map(({ id, name }) => this.event("tool.execution_start", { toolCallId: id, toolName: name })),
      ...answered.map((call) => this.event("tool.execution_complete", { toolCallId: call.id, ...outcome(call) })),
      this.event("assistant.turn_end", { turnId: "0" }),
    ];
  }

  compaction(summary) {
    return [
      this.event("session.compaction_start", {}),
      this.event("session.compaction_complete", { success: true, summaryContent: `<overview>${summary}</overview>` }),
    ];
  }

  resumeFrom(records) {
    this.leaf = records.at(-1)?.id ?? null;
  }
}
