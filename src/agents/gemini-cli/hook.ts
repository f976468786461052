import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Json, text } from "../../core/json.ts";
import { addedContext, type HookCall, type HookProtocol } from "../hook-protocol.ts";

/** No hook runs between a compaction and the request that follows it. */
export const MOMENTS: Record<string, HookCall["moment"]> = {
  SessionStart: "open",
  BeforeAgent: "request",
  AfterTool: "request",
  SessionEnd: "close",
};

/** As it resumes, it names a new file that it then drops. The real one is the earliest with the session's id. */
function findSessionFile({ hook_event_name: event, session_id: id, transcript_path: path }: Json): string {
  const folder = dirname(text(path));
  if (event !== "SessionStart" || !existsSync(folder)) return text(path);
  const ending = `-${text(id).slice(0, 8)}.jsonl`;
  const earliest = readdirSync(folder)
    .sort()
    .find((name) => name.endsWith(ending));
  return earliest ? join(folder, earliest) : text(path);
}

export const hook: HookProtocol = {
  read(input) {
    const moment = MOMENTS[text(input.hook_event_name)];
    return moment && input.transcript_path ? { file: findSessionFile(input), moment } : undefined;
  },
  answer: addedContext,
  // A compaction is an edit of the list of messages, like any other that removes some.
  compaction: /"(?:removeIds|messages)":/,
  usage: /"tokens":\s*\{[^}]*?"input":\s*(\d+)/g,
};
