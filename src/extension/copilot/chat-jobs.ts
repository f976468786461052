// Has the server take what was accepted for this window's chats, and tells the person what is left for them to do.
import { dirname } from "node:path";
import { coalesce } from "../../core/coalesce.ts";
import type { Delivery } from "../../protocol/copilot.ts";
import { isQueued } from "../../protocol/wording.ts";
import { reloadWindow } from "../commands/queued.ts";
import type { Services } from "../services.ts";
import { notify, showError } from "../views/messages.ts";
import { startCopilotChat } from "./chat-commands.ts";

/** Gives the function to call whenever a session has changed. `folder` gives the address of the window's chats. */
export function chatJobTaker({ server, sessions }: Services, folder: () => Promise<string>): () => Promise<void> {
  /** The chats whose waiting fold the person has been asked about. */
  const asked = new Set<string>();

  function offerOtherRoutes(file: string, { reason, wholeSummary }: Delivery & { outcome: "closed" }): void {
    asked.add(file);
    const cancel = () => server.request("cancelQueued", { file });
    notify("warning", `The compaction could not be handed to the open chat, and is still queued. ${reason}`, {
      async "Write it and reload"() {
        if ((await server.request("takeChatJob", { file, route: "append" })).outcome === "appended")
          await reloadWindow();
      },
      ...(wholeSummary && { "New chat": async () => (await cancel()) && startCopilotChat(wholeSummary) }),
      Cancel: cancel,
    });
  }

  async function take(file: string): Promise<void> {
    const delivery = await server.request("takeChatJob", { file, route: "live" });
    if (delivery.outcome === "closed") offerOtherRoutes(file, delivery);
    if (delivery.outcome === "appended") {
      const message = "The undo is written. Copilot Chat gets the history back only when this window is reloaded.";
      notify("warning", message, { "Reload window": reloadWindow });
    }
  }

  return coalesce(async () => {
    const queued = sessions.all.filter(({ phase }) => isQueued(phase));
    for (const file of asked) if (sessions.get(file)?.phase !== "queued") asked.delete(file);
    for (const { file } of queued) {
      if (dirname(file) === (await folder()) && !asked.has(file)) await take(file).catch(showError);
    }
  });
}
