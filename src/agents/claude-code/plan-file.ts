// The file in which Claude Code drafts a plan. It attaches that again after its own compaction, approved or not.
import { type Json, text } from "../../core/json.ts";
import type { Entry } from "../../core/session/message.ts";

const PLAN_FILE = /[\\/]\.claude[^\\/]*[\\/]plans[\\/][^\\/]+\.md$/;

export const describePlan = (path: unknown, body: string): Partial<Entry> => ({
  kind: "instructions",
  name: `Plan file ${text(path)}`,
  body,
  isRestored: true,
});

/** The plan as a write or an edit left it, from the structured copy of that call's result. */
export function readPlanChange(detail: Json): Partial<Entry> | undefined {
  const { filePath, content, originalFile, oldString, newString, replaceAll } = detail;
  if (!PLAN_FILE.test(text(filePath))) return undefined;
  const edited = text(originalFile)[replaceAll ? "replaceAll" : "replace"](text(oldString), () => text(newString));
  const body = oldString === undefined ? text(content) : edited;
  return body ? describePlan(filePath, body) : undefined;
}
