import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { NewSession, SessionStart } from "../new-session.ts";

/** `ownFolder` is the person's `sessionDir`, which Pi uses as it is, with no folder for the project. */
export function create(root: string, ownFolder: string | undefined, start: SessionStart): NewSession {
  const { id, cwd, title, text, timestamp } = start;
  const folder = ownFolder ?? join(root, `--${cwd.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`);
  const [first, second] = [randomBytes(4).toString("hex"), randomBytes(4).toString("hex")];
  const message = { role: "user", content: [{ type: "text", text }], timestamp: Date.parse(timestamp) };
  return {
    file: join(folder, `${timestamp.replace(/[:.]/g, "-")}_${id}.jsonl`),
    records: [
      { type: "session", version: 3, id, timestamp, cwd },
      { type: "message", id: first, parentId: null, timestamp, message },
      { type: "session_info", id: second, parentId: first, timestamp, name: title },
    ],
  };
}
