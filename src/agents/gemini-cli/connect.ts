// Gemini CLI loads one extension, which holds both the hooks and the MCP server.
import { dirname, join } from "node:path";
import { type Json, object, text } from "../../core/json.ts";
import { readCommentedSettings } from "../../files/documents.ts";
import { filesIn } from "../../files/paths.ts";
import { addedContext, hookGroup, hooksFile } from "../connecting/hook-format.ts";
import { linkIn } from "../connecting/link.ts";
import type { Connector, HookCall } from "../connector.ts";
import { geminiFolder } from "./projects.ts";

/** No hook runs between a compaction and the request that follows it. */
const MOMENTS: Record<string, HookCall["moment"]> = {
  SessionStart: "open",
  BeforeAgent: "request",
  AfterTool: "request",
  SessionEnd: "close",
};

/** As it resumes, it names a new file that it then drops. The real one is the earliest with the session's id. */
async function sessionFile({ hook_event_name: event, session_id: id, transcript_path: path }: Json): Promise<string> {
  if (event !== "SessionStart") return text(path);
  const ending = `-${text(id).slice(0, 8)}.jsonl`;
  return (await filesIn(dirname(text(path)))).sort().find((file) => file.endsWith(ending)) ?? text(path);
}

export const connector: Connector = {
  home: geminiFolder,
  client: /^gemini-cli/,
  manifests: ({ server, hookCommand }) => ({
    "gemini-extension.json": { name: "foldcheck", version: "1.0.0", mcpServers: { foldcheck: server } },
    "hooks/hooks.json": hooksFile(Object.keys(MOMENTS), hookGroup(hookCommand, { name: "foldcheck" })),
  }),
  registrations: (installation) => [linkIn(join(geminiFolder(), "extensions"), installation)],
  hooks: {
    // It has no limit of its own below that of a tool's result, to which the text may be added.
    limit: 20_000,
    tellsIfRunning: true,
    async blocker() {
      const { hooksConfig } = await readCommentedSettings(join(geminiFolder(), "settings.json"));
      return object(hooksConfig).enabled === false ? "hooksConfig.enabled" : undefined;
    },
    async read(input) {
      const moment = MOMENTS[text(input.hook_event_name)];
      return moment && input.transcript_path ? { file: await sessionFile(input), moment } : undefined;
    },
    answer: addedContext,
  },
  reload: "restart Gemini CLI",
};
