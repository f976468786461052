import { dirname, join } from "node:path";
import type { NewSession, SessionStart } from "../new-session.ts";
import { FORMAT_VERSION, PROMPT, TESTED_VERSION } from "./events.ts";
import { sessionFile, WORKSPACE_FILE } from "./home.ts";
import { chained } from "./write.ts";

export function create({ id, cwd, title, text, timestamp }: SessionStart): NewSession {
  const file = sessionFile(id);
  const header = {
    sessionId: id,
    version: FORMAT_VERSION,
    producer: "copilot-agent",
    copilotVersion: TESTED_VERSION,
    startTime: timestamp,
    context: { cwd },
  };
  const events = [
    { type: "session.start", data: header },
    { type: PROMPT, data: { content: text } },
  ];
  const workspace = { id, cwd, name: title, user_named: true, created_at: timestamp, updated_at: timestamp };
  // A JSON value is also a YAML value.
  const yaml = Object.entries(workspace).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return {
    file,
    records: chained(events, null, timestamp),
    beside: { [join(dirname(file), WORKSPACE_FILE)]: yaml.join("") },
  };
}
