// Qwen Code loads one extension, which holds both the hooks and the MCP server.
import { join } from "node:path";
import { readCommentedSettings } from "../../files/documents.ts";
import { hookGroup, hooksFile } from "../connecting/hook-format.ts";
import { linkIn } from "../connecting/link.ts";
import type { Connector } from "../connector.ts";
import { qwenHome } from "./home.ts";
import { MOMENTS } from "./hook.ts";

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
    limit: async () => 20_000,
    tellsIfRunning: true,
    async blocker() {
      const { disableAllHooks } = await readCommentedSettings(join(qwenHome(), "settings.json"));
      return disableAllHooks === true ? "disableAllHooks" : undefined;
    },
  },
  reload: "restart Qwen Code",
};
