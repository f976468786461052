import { resolvePlace } from "../engine/history.ts";
import { serve } from "../mcp/server.ts";
import type { RunCommand } from "./command.ts";

/** Standard output belongs to the protocol, so this never gives a result. The process ends when its input does. */
export const mcp: RunCommand = async ([given], { reach }) => {
  await serve({ ...(await resolvePlace(given)), reach });
  return new Promise(() => process.once("beforeExit", () => process.exit(0)));
};
