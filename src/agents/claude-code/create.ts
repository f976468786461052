import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { NewSession, SessionStart } from "../new-session.ts";

const LONGEST_SLUG = 200;

/** The name of the folder in which Claude Code looks for a project's sessions. */
function makeSlug(cwd: string): string {
  const slug = cwd.replace(/[^A-Za-z0-9]/g, "-");
  if (slug.length <= LONGEST_SLUG) return slug;
  const hash = cwd.split("").reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${slug.slice(0, LONGEST_SLUG)}-${Math.abs(hash).toString(36)}`;
}

export function create(configFolder: string, { id: sessionId, cwd, title, text, timestamp }: SessionStart): NewSession {
  const link = { parentUuid: null, isSidechain: false, uuid: randomUUID(), timestamp, cwd, sessionId };
  return {
    file: join(configFolder, "projects", makeSlug(cwd), `${sessionId}.jsonl`),
    records: [
      { ...link, type: "user", userType: "external", message: { role: "user", content: text } },
      { type: "custom-title", customTitle: title, sessionId },
    ],
  };
}
