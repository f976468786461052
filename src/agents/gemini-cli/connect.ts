// Gemini CLI loads one extension, which holds both the hooks and the MCP server.
import { join } from "node:path";
import { object } from "../../core/json.ts";
import { readCommentedSettings } from "../../files/documents.ts";
import { hookGroup, hooksFile } from "../connecting/hook-format.ts";
import { linkIn } from "../connecting/link.ts";
import type { Connector } from "../connector.ts";
import { MOMENTS } from "./hook.ts";
import { geminiFolder } from "./projects.ts";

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
    limit: async () => 20_000,
    escapesBrackets: true,
    tellsIfRunning: true,
    async blocker() {
      const { hooksConfig } = await readCommentedSettings(join(geminiFolder(), "settings.json"));
      return object(hooksConfig).enabled === false ? "hooksConfig.enabled" : undefined;
    },
  },
  reload: "restart Gemini CLI",
};
