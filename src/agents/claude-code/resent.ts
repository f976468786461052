// What Claude Code sends again after its own compaction, beside the summary: recent files, the plan and used skills.
import { count, type Json, object, objects, text } from "../../core/json.ts";
import { CHARS_PER_TOKEN, type Entry, tokensIn } from "../../core/session/message.ts";
import type { Link } from "./links.ts";

const FILES = 5;
/** A larger file is only named, and a larger skill is cut short. */
const MOST_TOKENS = 5000;
/** Each line is sent behind its number. */
const NUMBER_CHARS = 7;

export interface TouchedFile {
  path: string;
  /** Of the whole file, as a read shows it. */
  tokens: number;
}

/** The file that a tool read or wrote, from the structured copy of its result. */
export function readTouchedFile(detail: Json): TouchedFile | undefined {
  const read = object(detail.file);
  const path = text(read.filePath ?? detail.filePath);
  if (!path) return undefined;
  const content = text(read.content ?? detail.content ?? detail.originalFile ?? detail.originalFileContents);
  const lines = count(read.numLines) || countLines(content);
  const share = lines / (count(read.totalLines) || lines);
  return { path, tokens: Math.ceil((content.length + NUMBER_CHARS * lines) / share / CHARS_PER_TOKEN) };
}

function countLines(content: string): number {
  let lines = 1;
  for (let at = content.indexOf("\n"); at >= 0; at = content.indexOf("\n", at + 1)) lines++;
  return lines;
}

/** The size of an attachment that repeats such a thing. `undefined` for any other attachment. */
export function attachedTokens(attachment: Json): number | undefined {
  switch (attachment.type) {
    case "file":
    case "compact_file_reference":
      return readTouchedFile(object(attachment.content))?.tokens ?? 0;
    case "plan_file_reference":
      return tokensIn(text(attachment.planContent));
    case "invoked_skills":
      return objects(attachment.skills).reduce((sum, skill) => sum + tokensIn(text(skill.content)), 0);
    default:
      return undefined;
  }
}

/** The attachments that a version stores between its boundary and the next reply. Older ones store none. */
export function storedTokens(after: Link[]): number | undefined {
  const reply = after.findIndex((link) => link.reply);
  const sizes = after.slice(0, reply < 0 ? undefined : reply).flatMap((link) => link.attached ?? []);
  return sizes.length ? sizes.reduce((sum, size) => sum + size) : undefined;
}

const isSkill = ({ kind, content }: Entry): boolean => kind === "instructions" && content.startsWith("Base directory");

export const isSkillOrPlan = (entry: Entry): boolean => isSkill(entry) || !!entry.approvedPlan;

/** Works out what an older version sent, from the records of the context that it compacted and from the history. */
export function unstoredTokens(before: Link[], skillsAndPlans: Entry[]): number {
  const files = new Map<string, number>();
  for (const { path, tokens } of before.flatMap((link) => link.file ?? [])) {
    files.delete(path);
    if (!/[\\/](CLAUDE\.md|\.claude[\\/]plans[\\/].*)$/.test(path)) files.set(path, tokens);
  }
  const skills = skillsAndPlans.filter(isSkill);
  return [
    ...[...files.values()].slice(-FILES).filter((tokens) => tokens <= MOST_TOKENS),
    ...new Map(
      skills.map(({ content, tokens }) => [content.split("\n", 1)[0], Math.min(tokens, MOST_TOKENS)]),
    ).values(),
    tokensIn(skillsAndPlans.findLast((entry) => entry.approvedPlan)?.approvedPlan ?? ""),
  ].reduce((sum, tokens) => sum + tokens);
}
