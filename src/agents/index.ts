import type { Agent } from "./agent.ts";
import { chat } from "./chat/index.ts";
import { claudeCode } from "./claude-code/index.ts";
import { cline } from "./cline/index.ts";
import { codex } from "./codex/index.ts";
import { copilotChat } from "./copilot-chat/index.ts";
import { copilotCli } from "./copilot-cli/index.ts";
import { geminiCli } from "./gemini-cli/index.ts";
import { kilo, opencode } from "./opencode/index.ts";
import { pi } from "./pi/index.ts";
import { qwenCode } from "./qwen-code/index.ts";

/** In the order in which they are asked to recognise a file. Plain logs have the loosest shape, so they come last. */
export const agents: readonly Agent[] = [
  claudeCode,
  pi,
  codex,
  geminiCli,
  qwenCode,
  copilotChat,
  copilotCli,
  cline,
  kilo,
  opencode,
  chat,
];

/** A summary can come from any agent, so every agent's wrapper is removed before it is judged. */
export const unwrapSummary = (summary: string): string => agents.reduce((text, agent) => agent.unwrap(text), summary);
