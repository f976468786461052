// Foldcheck's plug-in for Cline. It builds each request from the side file, so a fold needs no restart.
import type { Json } from "../../core/json.ts";
import { makeMessageBuilder } from "../../engine/cline-plugin.ts";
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
    api.registerMessageBuilder({ name: "foldcheck", build: makeMessageBuilder(id) });
    void announceLoaded(id);
  },
};
