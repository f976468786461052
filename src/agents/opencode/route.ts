// Our plug-in looks at the side file before each request, so a change may be written at any moment, also in mid-turn.
import { canonical } from "../../files/paths.ts";
import { system } from "../../files/system/index.ts";
import type { Identity } from "../agent.ts";
import { isPluginLoaded } from "../plugin-presence.ts";
import type { Route } from "../route.ts";
import type { Variant } from "./variants.ts";

export const hasPluginLoaded = async ({ id }: Variant, { cwd }: Identity): Promise<boolean> =>
  !!cwd && isPluginLoaded(id, await canonical(cwd));

/** A process can open any session of its folder, and a server those of any folder, so nothing proves one closed. */
export async function isLive(variant: Variant, session: Identity): Promise<true | null> {
  if (await hasPluginLoaded(variant, session)) return true;
  const command = new RegExp(`^(?:\\S*node )?(?:\\S*[\\\\/])?\\.?${variant.id}(?:\\.exe)?(?: |$)`);
  const processes = session.cwd ? await system.processesIn(await canonical(session.cwd)) : null;
  return processes?.some(({ line }) => command.test(line)) || null;
}

export const makeRoute = (variant: Variant): Route => ({
  access: async (session) => ({ type: (await hasPluginLoaded(variant, session)) ? "open" : "closed" }),
});
