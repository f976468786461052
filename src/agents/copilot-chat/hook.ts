import { join } from "node:path";
import { text } from "../../core/json.ts";
import { addedContext, type HookProtocol } from "../hook-protocol.ts";

/** A second process that uses a workspace's storage gets a folder with a number at its end. */
const TRANSCRIPT = /^(.*?)(?:-\d)?[\\/]GitHub\.copilot-chat[\\/]transcripts[\\/]([\w-]+\.jsonl)$/i;

export const hook: HookProtocol = {
  // Copilot CLI reads the same folder of hooks, and its calls name no such transcript.
  read({ transcript_path: transcript, agent_id: subagent }) {
    const [, storage, name] = TRANSCRIPT.exec(text(transcript)) ?? [];
    return storage && name && !subagent ? { file: join(storage, "chatSessions", name), moment: "restore" } : undefined;
  },
  answer: addedContext,
  compaction: /"summar(?:y|ies)"/,
};
