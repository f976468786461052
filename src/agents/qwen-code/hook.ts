import { text } from "../../core/json.ts";
import { addedContext, type HookCall, type HookProtocol } from "../hook-protocol.ts";

/**
 * `UserPromptSubmit` runs before every request, tool results included, and its answer is stored. That of
 * `SessionStart` misses the request after a compaction, and is gone after a resume.
 */
export const MOMENTS: Record<string, HookCall["moment"]> = {
  SessionStart: "open",
  UserPromptSubmit: "request",
  SessionEnd: "close",
};

export const hook: HookProtocol = {
  read({ hook_event_name: event, transcript_path: file, agent_id: subagent }) {
    const moment = MOMENTS[text(event)];
    return moment && file && !subagent ? { file: text(file), moment } : undefined;
  },
  answer: addedContext,
  compaction: /"chat_compression"/,
  usage: /"promptTokenCount":\s*(\d+)/g,
};
