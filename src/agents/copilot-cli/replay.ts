// Rebuilds history and context from the events in file order, as Copilot CLI does on resume.

import { count, type Json, object, text } from "../../core/json.ts";
import type { Entry, ToolCall } from "../../core/session/message.ts";
import { type Mark, readMark, Timeline } from "../../core/session/transcript.ts";
import { noteHandIn } from "../hand-in.ts";
import { noteAnswers } from "../questions.ts";
import { compacted, type EventStep } from "./compaction.ts";
import { CLEARED, COMPACTED, type CopilotEvent, isOfContext, readEntry } from "./events.ts";
import { copilotTools } from "./tools.ts";

/** A fold or an undo of ours: an event that clears the context, and then the new context. */
interface Rewrite {
  opening: CopilotEvent;
  mark: Mark;
  /** How many of its events are still to come. */
  missing: number;
  steps: EventStep[];
}

export type RecordedUsage = Pick<Entry, "promptTokens" | "usage">;

const entriesOf = (steps: EventStep[]): Entry[] => steps.flatMap(({ sent }) => sent ?? []);

export class EventReplay {
  timeline = new Timeline();
  /** The current context. */
  steps: EventStep[] = [];
  /** The context around each compaction, by its id. */
  readonly around = new Map<string, { before: EventStep[]; after: EventStep[] }>();
  /** Whether the newest of our writes lacks its end. */
  isTorn = false;
  /** Whether something was met that only the events before it can explain. */
  needsStart = false;
  private readonly originals = new Map<string, Entry>();
  private readonly calls = new Map<string, ToolCall>();
  /** What the person said as they refused a call, by the call's id. */
  private readonly feedback = new Map<string, string>();
  private rewrite?: Rewrite;
  /** A compaction runs in the background, and replaces only what was there when it started. */
  private started?: { cut: number; time?: number };

  /** `recorded` is the usage that was recorded for the event, if it is a reply. */
  take(event: CopilotEvent, record: Json, recorded?: RecordedUsage): void {
    const { type, data } = event;
    if (record.foldcheckCopyOf) {
      this.takeCopy(event);
      return;
    }
    this.endRewrite();
    if (type === CLEARED) this.clear(event, record.foldcheck);
    else if (type === "session.compaction_start") this.started = { cut: this.steps.length, time: event.time };
    else if (type === "session.shutdown") this.timeline.report(count(data.currentTokens));
    else if (type === COMPACTED) this.compact(event);
    else if (type === "permission.completed") this.feedback.set(text(data.toolCallId), readFeedback(data));
    else if (isOfContext(event)) this.add(event, recorded);
  }

  /** A fold that is torn counts, so that it can be undone. An undo that is torn does not, so that it is written again. */
  endRewrite(): void {
    if (!this.rewrite) return;
    const { opening, mark, missing, steps } = this.rewrite;
    this.rewrite = undefined;
    this.isTorn = missing > 0;
    this.needsStart ||= this.isTorn;
    if (this.isTorn && mark.undoes) return;
    this.replace(steps.find(({ event }) => event.type === COMPACTED)?.event ?? opening, steps, mark);
  }

  private stepOf(event: CopilotEvent): EventStep {
    const original = this.originals.get(event.id) ?? readEntry(event);
    if (original) this.originals.set(event.id, original);
    return { event, original, sent: original };
  }

  private add(event: CopilotEvent, recorded?: RecordedUsage): void {
    const step = this.stepOf(event);
    this.steps.push(step);
    const { toolCallId, toolName, arguments: args } = event.data;
    if (event.type === "tool.user_requested")
      this.calls.set(text(toolCallId), { id: text(toolCallId), name: text(toolName), args });
    const entry = step.sent;
    if (!entry) return;
    if (entry.role === "assistant") Object.assign(entry, recorded);
    for (const call of entry.toolCalls ?? []) this.calls.set(call.id, call);
    if (entry.toolCallId) {
      entry.typed = this.feedback.get(entry.toolCallId) || undefined;
      noteAnswers(entry, this.calls.get(entry.toolCallId));
      noteHandIn(entry, this.calls.get(entry.toolCallId));
    } else if (event.data.isUserRequested) {
      const command = text(object(this.calls.get(text(toolCallId))?.args).command);
      if (command) entry.endings = [{ ...copilotTools.result(entry, { kind: "command", command }), command }];
    }
    this.timeline.add(entry);
  }

  private compact(event: CopilotEvent): void {
    const { cut = this.steps.length, time } = this.started ?? {};
    this.started = undefined;
    if (event.data.success !== true) return;
    this.isTorn = false;
    this.replace(event, compacted(this.steps, cut, this.stepOf(event)), undefined, time);
    this.timeline.report(count(event.data.postCompactionTokens));
  }

  private clear(opening: CopilotEvent, stored: unknown): void {
    const mark = readMark(stored);
    this.started = undefined;
    if (mark) {
      this.rewrite = { opening, mark, missing: count(object(stored).followedBy), steps: [] };
      return;
    }
    // The program that hosts the session has started the conversation afresh.
    this.timeline = new Timeline();
    this.steps = [];
    this.isTorn = false;
    this.needsStart = true;
  }

  private takeCopy(event: CopilotEvent): void {
    const { rewrite } = this;
    if (!rewrite) {
      this.needsStart = true;
      return;
    }
    const step = this.stepOf(event);
    if (event.type === COMPACTED) rewrite.steps = compacted(rewrite.steps, rewrite.steps.length, step);
    else rewrite.steps.push(step);
    rewrite.missing--;
  }

  private replace({ id, line, time, data }: CopilotEvent, after: EventStep[], mark?: Mark, startTime?: number): void {
    const durationMs = time && startTime ? time - startTime : undefined;
    this.around.set(mark?.id ?? id, { before: this.steps, after });
    this.timeline.replace({ id, line, time, durationMs, summary: text(data.summaryContent), mark }, entriesOf(after));
    this.steps = [...after];
  }
}

function readFeedback({ result }: Json): string {
  const { kind, feedback } = object(result);
  return kind === "denied-interactively-by-user" ? text(feedback) : "";
}
