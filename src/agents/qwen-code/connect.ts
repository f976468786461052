// Qwen Code loads one extension, which holds both the hooks and the MCP server.
import { join } from "node:path";
import { text } from "../../core/json.ts";
import { readCommentedSettings } from "../../files/documents.ts";
import { addedContext, hookGroup, hooksFile } from "../connecting/hook-format.ts";
import { linkIn } from "../connecting/link.ts";
import type { Connector, HookCall } from "../connector.ts";
import { qwenHome } from "./home.ts";

/**
 * `UserPromptSubmit` runs before every request, tool results included, and its answer is stored. That of
 * `SessionStart` misses the request after a compaction, and is gone after a resume.
 */
const MOMENTS: Record<string, HookCall["moment"]> = {
  SessionStart: "open",
  UserPromptSubmit: "request",
  SessionEnd: "close",
};

export const connector: Connector = {
  home: qwenHome,
  client: /^qwen/,
  callingSession: () => process.env.QWEN_CODE_SESSION_ID,
  manifests: ({ server, hookCommand }) => ({
    "qwen-extension.json": { name: "foldcheck", version: "1.0.0", mcpServers: { foldcheck: server } },
    "hooks/hooks.json": hooksFile(Object.keys(MOMENTS), hookGroup(hookCommand, { name: "foldcheck" })),
  }),
  registrations: (installation) => [linkIn(join(qwenHome(), "extensions"), installation)],
  hooks: {
    limit: 20_000,
    tellsIfRunning: true,
    async blocker() {
      const { disableAllHooks } = await readCommentedSettings(join(qwenHome(), "settings.json"));
      return disableAllHooks === true ? "disableAllHooks" : undefined;
    },
    async read({ hook_event_name: event, transcript_path: file, agent_id: subagent }) {
      const moment = MOMENTS[text(event)];
      return moment && file && !subagent ? { file: text(file), moment } : undefined;
    },
    answer: addedContext,
  },
  reload: "restart Qwen Code",
};
