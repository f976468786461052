import { join } from "node:path";
import { Builder } from "./builder.js";

const LEAD = "This session is being continued from a previous conversation.";

export class ClaudeCodeSession extends Builder {
  agent = "claude-code";
  leaf = null;

  path() {
    return join(
      this.home,
      ".claude",
      "projects",
      this.workspace.replace(/[^A-Za-z0-9]/g, "-"),
      `${this.sessionId}.jsonl`,
    );
  }

  /** A record that continues the chain, unless `fields` names another parent. */
  link(fields) {
    const { sessionId, workspace: cwd, leaf: parentUuid } = this;
    const version = this.options.version ?? "2.1.358";
    this.leaf = this.newId();
    return {
      parentUuid,
      isSidechain: false,
      uuid: this.leaf,
      timestamp: this.now(),
      cwd,
      sessionId,
      version,
      entrypoint: this.options.entrypoint,
      ...fields,
    };
  }

  prompt(content, fields) {
    return [this.link({ type: "user", message: { role: "user", content }, ...fields })];
  }

  /** A record for each block. Each result hangs off its own call, so parallel calls branch the chain. */
  step({ text, calls, answered, promptTokens }) {
    const cached = Math.floor(promptTokens / 2);
    const usage = { input_tokens: promptTokens - cached, cache_read_input_tokens: cached, output_tokens: 40 };
    const reply = { id: `msg_${this.newId()}`, type: "message", role: "assistant", model: "claude-sonnet-4-5", usage };
    const blocks = [
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
    ].map((block) => this.link({ type: "assistant", message: { ...reply, content: [block] } }));
    const results = answered.flatMap(({ id, result, isError, detail }) => {
      const parentUuid = blocks.find(({ message }) => message.content[0].id === id).uuid;
      const block = { type: "tool_result", tool_use_id: id, content: result, is_error: !!isError };
      return this.prompt([block], { parentUuid, toolUseResult: detail });
    });
    return [...blocks, ...results];
  }

  compaction(summary) {
    const boundary = this.link({
      type: "system",
      subtype: "compact_boundary",
      parentUuid: null,
      logicalParentUuid: this.leaf,
      compactMetadata: { trigger: "auto", preTokens: this.recordedTokens },
    });
    return [boundary, ...this.prompt(`${LEAD}\n\nSummary:\n${summary}`, { isCompactSummary: true })];
  }

  /** The next prompt hangs off the record that precedes this one in the context. */
  rewinding(id, { entryIds }) {
    const uuids = [...entryIds.keys()];
    this.leaf = uuids[uuids.indexOf(id) - 1];
    return [];
  }

  resumeFrom(records) {
    const last = records.findLast((record) => record.leafUuid || (record.uuid && !record.isSidechain));
    this.leaf = last?.leafUuid ?? last?.uuid ?? null;
  }
}
