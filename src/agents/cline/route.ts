// Our plug-in follows the side file on each request, so a change may be written at any moment, also in mid-turn.
import type { Identity } from "../agent.ts";
import { isPluginLoaded } from "../plugin-presence.ts";
import type { Route } from "../route.ts";

export const hasPluginLoaded = ({ id }: Identity): Promise<boolean> => isPluginLoaded("cline", id);

export const route: Route = {
  access: async (session) => ({ type: (await hasPluginLoaded(session)) ? "open" : "closed" }),
};
