// Apart from the list of agents, so that a hook with nothing to do loads none of their other code.
import { hook as cline } from "./cline/hook.ts";
import { hook as codex } from "./codex/hook.ts";
import { hook as copilotChat } from "./copilot-chat/hook.ts";
import { hook as copilotCli } from "./copilot-cli/hook.ts";
import { hook as geminiCli } from "./gemini-cli/hook.ts";
import type { HookProtocol } from "./hook-protocol.ts";
import { hook as qwenCode } from "./qwen-code/hook.ts";

export const hookProtocols: Record<string, HookProtocol | undefined> = {
  cline,
  codex,
  "copilot-chat": copilotChat,
  "copilot-cli": copilotCli,
  "gemini-cli": geminiCli,
  "qwen-code": qwenCode,
};
