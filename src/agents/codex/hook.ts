import { text } from "../../core/json.ts";
import { addedContext, type HookProtocol } from "../hook-protocol.ts";

export const hook: HookProtocol = {
  read: ({ transcript_path: file }) => (file ? { file: text(file), moment: "restore" } : undefined),
  answer: addedContext,
  compaction: /"type":\s*"compacted"/,
};
