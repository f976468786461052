// Foldcheck's plug-in for Cline. It builds each request from the side file, so a fold needs no restart.
import type { Json } from "../../core/json.ts";
import { rewriteMessages } from "../../engine/cline-plugin.ts";
import { announceLoaded } from "../standalone/ask-helper.ts";

interface Api {
  registerMessageBuilder(builder: { name: string; build(messages: Json[]): Promise<Json[]> }): void;
}

export const plugin = {
  name: "foldcheck",
  manifest: { capabilities: ["messageBuilders"] },
  setup(api: Api, { session }: { session?: { sessionId?: string } }): void {
    const id = session?.sessionId;
    if (!id) return;
    // Each request is built twice. The second time, the messages are the first time's answer, without their ids.
    const build = async (messages: Json[]) =>
      messages.some((each) => each.id) ? rewriteMessages(id, messages) : messages;
    api.registerMessageBuilder({ name: "foldcheck", build });
    void announceLoaded(id);
  },
};
