import { join } from "node:path";
import { linkIn } from "../connecting/link.ts";
import type { Connector } from "../connector.ts";
import { agentFolder } from "./home.ts";

export const connector: Connector = {
  home: agentFolder,
  companion: "index.js",
  hasOwnTools: true,
  registrations: (installation) => [linkIn(join(agentFolder(), "extensions"), installation)],
  reload: "run /reload",
};
