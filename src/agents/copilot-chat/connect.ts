// Copilot Chat runs the hooks of every file in one folder. Its tools come from the extension, and need no connecting.
import { homedir } from "node:os";
import { join } from "node:path";
import { text } from "../../core/json.ts";
import { hookFile } from "../connecting/hook-file.ts";
import { addedContext } from "../connecting/hook-format.ts";
import type { Connector, Installation, Registration } from "../connector.ts";

/** A second process that uses a workspace's storage gets a folder with a number at its end. */
const TRANSCRIPT = /^(.*?)(?:-\d)?[\\/]GitHub\.copilot-chat[\\/]transcripts[\\/]([\w-]+\.jsonl)$/i;

/** `SessionStart` does not run after a compaction, and `PreCompact` can add no text. */
function promptHook(installation: Installation): Registration {
  const file = join(homedir(), ".copilot", "hooks", "foldcheck-copilot-chat.json");
  const hooks = { UserPromptSubmit: [{ type: "command", command: installation.hookCommand }] };
  return hookFile(file, `${JSON.stringify({ hooks }, null, 2)}\n`, installation);
}

export const connector: Connector = {
  hasOwnTools: true,
  registrations: (installation) => [promptHook(installation)],
  hooks: {
    limit: 20_000,
    tellsIfRunning: false,
    blocker: async () => undefined,
    // Copilot CLI reads the same folder, and its calls name no such transcript.
    async read({ transcript_path: transcript, agent_id: subagent }) {
      const [, storage, name] = TRANSCRIPT.exec(text(transcript)) ?? [];
      return storage && name && !subagent
        ? { file: join(storage, "chatSessions", name), moment: "restore" }
        : undefined;
    },
    answer: addedContext,
  },
  reload: "reload the VS Code window",
};
