import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { NewSession, SessionStart } from "../new-session.ts";

/** The version whose records these are. */
const VERSION = "0.24.4";

export function create(
  runtimeFolder: string,
  { id: sessionId, cwd, title, text, timestamp }: SessionStart,
): NewSession {
  const project = (process.platform === "win32" ? cwd.toLowerCase() : cwd).replace(/[^A-Za-z0-9]/g, "-");
  const common = { sessionId, timestamp, cwd, version: VERSION };
  const first = randomUUID();
  const naming = { type: "system", subtype: "custom_title", systemPayload: { customTitle: title } };
  return {
    file: join(runtimeFolder, "projects", project, "chats", `${sessionId}.jsonl`),
    records: [
      { uuid: first, parentUuid: null, ...common, type: "user", message: { role: "user", parts: [{ text }] } },
      { uuid: randomUUID(), parentUuid: first, ...common, ...naming },
    ],
  };
}
