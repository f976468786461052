import { startMock } from "../mock/index.js";
import { makeScratch } from "../scratch.js";
import { ClaudeCode } from "./claude-code.js";
import { Cline } from "./cline.js";
import { Codex } from "./codex.js";
import { CopilotCli } from "./copilot-cli.js";
import { GeminiCli } from "./gemini-cli.js";
import { Kilo, OpenCode, OpenCode2 } from "./opencode.js";
import { Pi } from "./pi.js";
import { QwenCode } from "./qwen-code.js";

export const DRIVERS = {
  "claude-code": ClaudeCode,
  pi: Pi,
  codex: Codex,
  "gemini-cli": GeminiCli,
  "qwen-code": QwenCode,
  "copilot-cli": CopilotCli,
  cline: Cline,
  opencode: OpenCode,
  "opencode-2": OpenCode2,
  kilo: Kilo,
};

/** A scratch, a mock model and the named real agent, set up to use both. Call `stop` afterwards. */
export async function startRig(id, options) {
  const scratch = makeScratch();
  const mock = await startMock();
  const agent = new DRIVERS[id](scratch, mock, options);
  const stop = async () => {
    await agent.stop?.();
    scratch.remove();
    await mock.close();
  };
  return { scratch, mock, agent, stop };
}
