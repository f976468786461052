import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Json } from "../../core/json.ts";
import { filesIn } from "../../files/paths.ts";
import { scanRecords } from "../../files/records.ts";
import type { NewSession, SessionStart } from "../new-session.ts";
import { mergeSystemMessages, readSystemMessage } from "./system-prompt.ts";

/** Pi stores its system prompt just before a session's first prompt. */
const OPENING_RECORDS = 20;
const STAND_IN = { sections: { preamble: "You are a coding agent. Your instructions follow the first message." } };

/**
 * Only Pi knows its system prompt, and it would add it behind our message. So the prompt of the project's newest
 * session leads, and Pi corrects what has changed, as it does on every resume.
 */
async function findSystemMessage(folder: string, cwd: string): Promise<Json | undefined> {
  for (const file of (await filesIn(folder))
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .reverse()) {
    let found: Json | undefined;
    await scanRecords(file, (record, line) => {
      found = readSystemMessage(record);
      return !!found || line > OPENING_RECORDS || (line === 1 && record.cwd !== cwd);
    }).catch(() => {});
    if (found?.toolsAdded) return found;
  }
  return undefined;
}

/**
 * `ownFolder` is the person's `sessionDir`, which Pi uses as it is, with no folder for the project. The text is a
 * compaction's, because Pi would take the tools of a plain system message for the person's choice of tools.
 */
export async function create(root: string, ownFolder: string | undefined, start: SessionStart): Promise<NewSession> {
  const { id, cwd, title, text: summary, timestamp } = start;
  const folder = ownFolder ?? join(root, `--${cwd.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`);
  const [first, second] = [randomBytes(4).toString("hex"), randomBytes(4).toString("hex")];
  const systemMessage = mergeSystemMessages([(await findSystemMessage(folder, cwd)) ?? STAND_IN]);
  const opening = { summary, firstKeptEntryId: first, tokensBefore: 0, systemMessage };
  return {
    file: join(folder, `${timestamp.replace(/[:.]/g, "-")}_${id}.jsonl`),
    records: [
      { type: "session", version: 3, id, timestamp, cwd },
      { type: "compaction", id: first, parentId: null, timestamp, ...opening },
      { type: "session_info", id: second, parentId: first, timestamp, name: title },
    ],
  };
}
