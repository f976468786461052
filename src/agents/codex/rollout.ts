// Reduces a rollout's records, in order, to the steps that replay needs and the state that a fold repeats.
import type { PlanLimit } from "../../core/cost/usage.ts";
import { count, instant, type Json, object, objects, text } from "../../core/json.ts";
import { type Entry, type EntryPlace, isPrompt, makeEntry } from "../../core/session/message.ts";
import type { JobEnding } from "../../core/session/tool-use.ts";
import { type Mark, readMark } from "../../core/session/transcript.ts";
import { noteAnswers } from "../questions.ts";
import { noteSkillFile } from "../skills.ts";
import { extend, type ItemGroup, type RolloutItem, readItem, startGroup } from "./items.ts";
import { GOAL, readCommandEvent } from "./notices.ts";
import { RetainedContext } from "./retained.ts";
import { hasScriptFrame } from "./scripts.ts";
import { isAutomated } from "./typed.ts";
import { SUMMARY_LEAD } from "./unwrap.ts";

export interface Checkpoint extends Pick<Entry, "id" | "line" | "time"> {
  /** `null` if it is encrypted. */
  summary: string | null;
  mark?: Mark;
  /** As it is stored, while `summary` is what Codex's model really gave. */
  message: string;
  history: Json[];
  /** The oldest checkpoints list no history: Codex keeps the user's messages and adds the summary. */
  isBare: boolean;
}

export type RolloutEvent = ItemGroup | Checkpoint;

const summaryMessage = (summary: string): Json => ({
  type: "message",
  role: "user",
  content: [{ type: "input_text", text: summary }],
});

const readPlanLimits = ({ primary, secondary }: Json): PlanLimit[] =>
  objects([primary, secondary]).map(({ used_percent, resets_at, window_minutes }) => ({
    usedPercent: count(used_percent),
    resetsAt: count(resets_at) * 1000 || null,
    minutes: count(window_minutes) || undefined,
  }));

export class Rollout {
  readonly steps: RolloutEvent[] = [];
  /** The newest full `world_state` and the patches after it. */
  worldState: Json[] = [];
  readonly retained = new RetainedContext();
  turnContext?: Json;
  settings?: Json;
  tokenCount?: Json;
  model?: string;
  window?: number;
  planLimits?: PlanLimit[];
  /** The goal in force, as the event that set it has it. */
  goal?: Entry;
  windowNumber = 0;
  ordinal = -1;
  /** The first record that we could not interpret. */
  strange?: string;
  /** Signs that a fragment needs what came before it. */
  hasLooseUsage = false;
  hasRollback = false;
  /** Our newest group of records, while some of them are missing. */
  unfinished?: { timestamp: unknown; missing: number };

  /** The newest reply since the last checkpoint. It is open while more of its items may follow. */
  private reply?: ItemGroup;
  private replyIsOpen = false;
  /** The newest reply, if it may be the answer to Codex's request for a summary. */
  private draft?: { unit: ItemGroup; isCertain: boolean };
  private readonly turnStarts: number[] = [];
  private taskStart?: number;
  /** The commands that have ended since the last result. */
  private endings: JobEnding[] = [];

  take(record: Json, id: string, line: number): void {
    const payload = object(record.payload);
    if (typeof record.ordinal === "number") this.ordinal = Math.max(this.ordinal, record.ordinal);
    if (this.unfinished && record.timestamp === this.unfinished.timestamp && record.type !== "compacted") {
      // Our own copies say nothing new, and a torn group holds only some of them.
      this.window = count(object(payload.info).model_context_window) || this.window;
      if (record.type === "turn_context") this.model = text(payload.model) || this.model;
      if (--this.unfinished.missing === 0) this.unfinished = undefined;
      return;
    }
    this.unfinished = undefined;
    this.retained.take(record);
    if (record.type === "response_item") {
      this.takeItem(
        { payload, part: readItem(payload, { id, line, time: instant(record.timestamp) }) },
        record.metadata,
      );
    } else if (record.type === "compacted") {
      this.takeCheckpoint(record, { id, line, time: instant(record.timestamp) });
    } else if (record.type === "event_msg") {
      this.takeEvent(payload, { id, line, time: instant(record.timestamp) });
    } else if (record.type === "token_usage_record") {
      this.model ??= text(payload.model) || undefined;
    } else if (record.type === "world_state") {
      this.worldState = payload.full === true ? [payload] : [...this.worldState, payload];
    } else if (record.type === "turn_context") {
      this.turnContext = payload;
      this.model = text(payload.model) || this.model;
      this.endReply();
    }
  }

  private endReply(): void {
    this.replyIsOpen = false;
    if (!this.draft?.isCertain) this.draft = undefined;
  }

  private takeItem(item: RolloutItem, metadata: unknown): void {
    const { part } = item;
    // Older versions stored their undo snapshots here, but never sent them.
    if (item.payload.type === "ghost_snapshot") return;
    if (part.role === "assistant") {
      if (this.reply && this.replyIsOpen) {
        extend(this.reply, item);
      } else {
        this.reply = startGroup(item);
        this.steps.push(this.reply);
      }
      this.replyIsOpen = true;
      const isCertain = object(metadata).compaction_output === true;
      this.draft = isCertain || !metadata ? { unit: this.reply, isCertain } : undefined;
      return;
    }
    const call = this.reply?.entry.toolCalls?.find(({ id }) => id === part.toolCallId);
    noteAnswers(part, call);
    noteSkillFile(part, call);
    // Any other call has its exit status in its own result.
    if (this.endings.length && hasScriptFrame(part.content)) part.endings = this.endings;
    this.endings = [];
    if (isPrompt(part) || (part.role === "user" && isAutomated(part.content))) {
      this.turnStarts.push(this.taskStart ?? this.steps.length);
      this.taskStart = undefined;
    }
    this.replyIsOpen = false;
    this.draft = undefined;
    this.steps.push(startGroup(item));
  }

  private takeEvent(event: Json, place: EntryPlace): void {
    const limits = readPlanLimits(object(event.rate_limits));
    if (limits.length) this.planLimits = limits;
    if (event.type === "item_completed") {
      if (object(event.item).type === "CommandExecution") this.takeEnding(readCommandEvent(object(event.item)));
    } else if (event.type === "exec_command_end") {
      this.takeEnding(readCommandEvent(event));
    } else if (event.type === "thread_goal_updated" || event.type === "thread_goal_cleared") {
      this.takeGoal(object(event.goal), place);
    } else if (event.type === "token_count" && event.info) {
      const info = object(event.info);
      const last = object(info.last_token_usage);
      const prompt = count(last.input_tokens);
      const usage =
        "cached_input_tokens" in last
          ? { cacheRead: count(last.cached_input_tokens), output: count(last.output_tokens) }
          : undefined;
      this.tokenCount = event;
      this.window = count(info.model_context_window) || this.window;
      // It can come after the reply's results, and is repeated when the next request starts.
      if (prompt && this.reply) Object.assign(this.reply.entry, { promptTokens: prompt, usage });
      else if (prompt) this.hasLooseUsage = true;
      this.replyIsOpen = false;
    } else if (event.type === "thread_settings_applied") {
      this.settings = event;
    } else if (event.type === "task_started" || event.type === "task_complete") {
      this.window = count(event.model_context_window) || this.window;
      this.taskStart = event.type === "task_started" ? this.steps.length : undefined;
      this.endReply();
    } else if (event.type === "thread_rolled_back" && count(event.num_turns)) {
      this.steps.splice(this.turnStarts.splice(-count(event.num_turns))[0] ?? this.steps.length);
      this.reply = this.draft = this.taskStart = undefined;
      this.hasRollback = true;
    }
  }

  /** An ending belongs to the script that is running, or else to the one that has just returned. */
  private takeEnding(endings: JobEnding[]): void {
    const last = this.steps.at(-1);
    const returned = last && "entry" in last && hasScriptFrame(last.entry.content) ? last.entry : undefined;
    if (returned) returned.endings = [...(returned.endings ?? []), ...endings];
    else this.endings.push(...endings);
  }

  private takeGoal({ objective, status }: Json, place: EntryPlace): void {
    const content = text(objective).trim();
    if (status !== "complete" && content) {
      if (content !== this.goal?.content)
        this.goal = makeEntry({ ...place, role: "user", content, kind: "instructions", name: GOAL });
      return;
    }
    this.goal = undefined;
    for (const step of this.steps) if ("entry" in step && step.entry.name === GOAL) step.entry.kind = "client";
  }

  private takeCheckpoint(record: Json, at: Pick<Entry, "id" | "line" | "time">): void {
    const payload = object(record.payload);
    const { message, replacement_history: listed } = payload;
    if (typeof message !== "string") {
      this.strange ??= 'a "compacted" record with no message';
      return;
    }
    const isBare = !Array.isArray(listed);
    const history = isBare ? [summaryMessage(message)] : objects(listed);
    const mark = readMark(payload.foldcheck);
    const missing = count(object(payload.foldcheck).followedBy);
    if (missing) this.unfinished = { timestamp: record.timestamp, missing };
    const summary = mark ? message : this.ownSummary(message);
    this.steps.push({ ...at, summary, mark, message, history, isBare });
    this.windowNumber = Math.max(this.windowNumber, count(payload.window_number));
    this.reply = this.draft = undefined;
  }

  /** When its model answers with nothing, Codex passes off the previous reply as the summary. That one is empty. */
  private ownSummary(message: string): string | null {
    if (!message) return null;
    const body = message.replace(SUMMARY_LEAD, "").trim();
    const isSource = ({ entry }: ItemGroup) => !!body && entry.content.trim().endsWith(body);
    const { draft } = this;
    if (draft && (draft.isCertain || isSource(draft.unit))) {
      // The answer is stored like a reply, but was never part of the conversation.
      this.steps.pop();
      if (isSource(draft.unit)) return message;
    }
    const previous = this.steps.findLast(
      (step): step is ItemGroup => "entry" in step && step.entry.role === "assistant" && !!step.entry.content.trim(),
    );
    return previous && isSource(previous) ? "" : message;
  }
}
