import { join } from "node:path";
import { Builder } from "./builder.js";

const LEAD = "Another language model started to solve this problem.";
const KINDS = "internal_chat_message_metadata_passthrough";

/** The option `mode` is "paginated" or "legacy". `meta` adds to the first line; `encrypted` seals its compactions. */
export class CodexSession extends Builder {
  agent = "codex";
  ordinal = this.options.meta?.history_base?.end_ordinal_exclusive ?? 0;

  get isPaginated() {
    return this.options.mode !== "legacy";
  }

  path() {
    return join(this.home, ".codex/sessions/2026/03/02", `rollout-2026-03-02T09-00-00-${this.sessionId}.jsonl`);
  }

  line(type, payload, metadata) {
    const ordinal = this.isPaginated ? this.ordinal++ : undefined;
    return { timestamp: this.now(), ordinal, type, payload, metadata };
  }

  item(payload, metadata) {
    return this.line("response_item", payload, this.isPaginated ? { client_authored: false, ...metadata } : undefined);
  }

  event(type, fields) {
    return this.line("event_msg", { type, ...fields });
  }

  message(role, text, kind = "unknown") {
    const content = [{ type: role === "assistant" ? "output_text" : "input_text", text }];
    return { type: "message", role, content, ...(this.isPaginated && { [KINDS]: { content_item_kinds: [kind] } }) };
  }

  contextItems(rule = "Indent with tabs.") {
    return [
      this.message(
        "developer",
        "<permissions instructions>Ask first.</permissions instructions>",
        "permissions.instructions",
      ),
      this.message("user", `# AGENTS.md instructions\n\n${rule}`, "agents_md.instructions"),
    ];
  }

  turnContext() {
    const settings = { approval_policy: "never", sandbox_policy: { type: "danger-full-access" }, summary: "auto" };
    return this.line("turn_context", { cwd: this.workspace, model: "gpt-5.5", ...settings });
  }

  savedState() {
    if (!this.isPaginated) return [];
    return [
      this.line("world_state", { full: true, state: { agents_md: { text: "Indent with tabs." } } }),
      this.event("thread_settings_applied", { thread_settings: { model: "gpt-5.5", approval_policy: "never" } }),
    ];
  }

  usage(input, total = input + 40) {
    const counts = {
      input_tokens: input,
      cached_input_tokens: 0,
      output_tokens: input && 40,
      reasoning_output_tokens: 0,
    };
    const usage = { ...counts, total_tokens: total };
    return this.event("token_count", {
      info: { total_token_usage: usage, last_token_usage: usage, model_context_window: 258_400 },
    });
  }

  header() {
    const meta = this.line("session_meta", {
      id: this.sessionId,
      timestamp: "2026-03-02T09:00:00.000Z",
      cwd: this.workspace,
      originator: this.options.originator ?? "codex_exec",
      cli_version: this.options.version ?? (this.isPaginated ? "0.177.3" : "0.118.0"),
      source: "exec",
      model_provider: "openai",
      history_mode: this.isPaginated ? "paginated" : undefined,
      ...this.options.meta,
    });
    if (meta.payload.history_base) return [meta];
    return [meta, ...this.contextItems().map((item) => this.item(item)), ...this.savedState()];
  }

  prompt(text) {
    const started = this.event("task_started", { model_context_window: 258_400 });
    return [started, this.turnContext(), this.item(this.message("user", text, "user.text"))];
  }

  /** Usage comes after the results in paginated files, and before them in legacy ones. */
  step({ text, calls, answered, promptTokens }) {
    const reply = [
      { type: "reasoning", summary: [], content: null, encrypted_content: "c2VhbGVk" },
      ...(text ? [this.message("assistant", text)] : []),
      ...calls.map(({ id, name, args }) => ({
        type: "function_call",
        call_id: id,
        name,
        arguments: JSON.stringify(args),
      })),
    ].map((item) => this.item(item));
    const early = this.isPaginated ? [] : [this.usage(promptTokens)];
    const results = answered.map(({ id, result, isError }) => {
      const output = isError ? `Process exited with code 1\nOutput:\n${result}` : result;
      return this.item({ type: "function_call_output", call_id: id, output });
    });
    const late = this.isPaginated ? [this.usage(promptTokens)] : [];
    return [...reply, ...early, ...results, ...late, ...(calls.length ? [] : [this.event("task_complete")])];
  }

  /** Keeps the person's messages. For an empty summary it takes the previous reply, as Codex does. */
  compaction(summary, context = this.contextItems()) {
    const { encrypted } = this.options;
    const textOf = (item) => item.content[0].text;
    const typed = this.history.filter(
      (item) => item.role === "user" && !/^(# AGENTS|Another language)/.test(textOf(item)),
    );
    const previous = this.history.findLast((item) => item.role === "assistant");
    const message = encrypted ? "" : `${LEAD}\n${summary || textOf(previous)}`;
    const last = encrypted
      ? { type: "compaction", encrypted_content: Buffer.from(summary).toString("base64") }
      : this.message("user", message, "compaction.summary");
    return [
      this.event("task_started", { model_context_window: 258_400 }),
      ...(summary && !encrypted ? [this.item(this.message("assistant", summary), { compaction_output: true })] : []),
      this.line("compacted", { message, replacement_history: [...context, ...typed, last] }),
      ...this.savedState(),
      this.turnContext(),
      this.usage(0, 6000),
    ];
  }

  rewinding() {
    return [this.event("thread_rolled_back", { num_turns: 1 })];
  }

  resumeFrom(records) {
    const beforeTurns = [];
    this.history = [];
    for (const { type, payload, ordinal = 0 } of records) {
      if (type === "compacted") this.history = [...(payload.replacement_history ?? [])];
      if (type === "response_item" && payload.role === "user") beforeTurns.push([...this.history]);
      if (payload?.type === "thread_rolled_back") this.history = beforeTurns.pop();
      if (type === "response_item") this.history.push(payload);
      this.ordinal = ordinal + 1;
    }
  }
}
