// What an agent's `hook.ts` provides. A hook runs on every tool call, so those files import next to nothing.
import type { Json } from "../core/json.ts";

/** A call of one of our hooks. */
export interface HookCall {
  /** The session's file. */
  file: string;
  /**
   * `restore`: an answer would reach the model. `request`: so would this one, with a message that the agent keeps if
   * it compacts before sending it. `open` and `close`: no answer is wanted.
   */
  moment: "open" | "restore" | "request" | "close";
}

/** A hook is given JSON, and may answer with JSON. */
export interface HookProtocol {
  /** `undefined` for a call that is not about a main session. */
  read(input: Json): HookCall | undefined;
  answer(text: string, input: Json): Json;
  /** Is in what a compaction adds to the session's file. A false match only costs time. */
  compaction?: RegExp;
  /** The file that a compaction changes instead. */
  sideFile?(file: string): string;
  /** Captures the prompt size that a reply records. Needed with the moment `request`. */
  usage?: RegExp;
}

/** The answer that Codex, Gemini CLI, Qwen Code and Copilot Chat share. */
export const addedContext = (text: string, input: Json): Json => ({
  hookSpecificOutput: { hookEventName: input.hook_event_name, additionalContext: text },
});
