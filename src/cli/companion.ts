import { realpath } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "../core/errors.ts";
import { companionPath, connect, disconnect } from "../engine/connect.ts";
import type { RunCommand } from "./command.ts";

export const companion: RunCommand = async ([action = "", agent = ""]) => {
  // The command is dist/cli.js, which npm starts through a link.
  const dist = dirname(await realpath(process.argv[1] ?? ""));
  if (action === "path") {
    const path = await companionPath(agent, dist);
    return { json: { path }, lines: [path] };
  }
  if (action !== "install" && action !== "uninstall") {
    throw new InputError(`foldcheck companion takes path, install or uninstall, not "${action}".`);
  }
  const message = await (action === "install" ? connect(agent, dist) : disconnect(agent));
  return { json: { agent, connected: action === "install", message }, lines: [message] };
};
