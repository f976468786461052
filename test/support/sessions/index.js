import { ChatSession } from "./chat.js";
import { ClaudeCodeSession } from "./claude-code.js";
import { ClineSession } from "./cline.js";
import { CodexSession } from "./codex.js";
import { CopilotChatSession } from "./copilot-chat.js";
import { CopilotCliSession } from "./copilot-cli.js";
import { GeminiCliSession } from "./gemini-cli.js";
import { PiSession } from "./pi.js";
import { QwenCodeSession } from "./qwen-code.js";

export { turn, turns } from "./script.js";

/** Every format that Foldcheck writes to: its builder, and the options that select it. */
export const FORMATS = {
  "claude-code": [ClaudeCodeSession],
  pi: [PiSession],
  "pi-1": [PiSession, { version: 1 }],
  codex: [CodexSession],
  "codex-legacy": [CodexSession, { mode: "legacy" }],
  "gemini-cli": [GeminiCliSession],
  "qwen-code": [QwenCodeSession],
  "copilot-cli": [CopilotCliSession],
  "copilot-chat": [CopilotChatSession],
  "copilot-chat-automatic": [CopilotChatSession, { automatic: true }],
  cline: [ClineSession],
  chat: [ChatSession, { shape: "lines" }],
  "chat-array": [ChatSession, { shape: "array" }],
  "chat-object": [ChatSession, { shape: "object" }],
  "chat-openai": [ChatSession, { shape: "openai" }],
  "chat-anima": [ChatSession, { shape: "anima" }],
};

/**
 * Writes a script as a session and gives its builder (see builder.js), which has `file`, `agent`, `sessionId`,
 * `recordedTokens`, `append(turns)` and, where the agent compacts by itself, `compact(summary)`.
 * `place` is a scratch, or any `{home, workspace}`. The option `file` puts the session somewhere else.
 */
export function writeSession(format, place, script, options) {
  const [Session, preset] = FORMATS[format];
  return new Session(place, { ...preset, ...options }).write(script);
}
