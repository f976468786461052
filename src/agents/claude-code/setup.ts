// What a record contributes to Claude Code's set-up, which has to outlast a fold, and whether a mod could rebuild it.
import { type Json, object, objects, strings, text } from "../../core/json.ts";
import { textOf } from "../content.ts";
import type { Link } from "./links.ts";

export interface Setup {
  /** The deferred tools that it loads. */
  tools?: string[];
  /** The whole record, if it is the output of a hook that ran at the session's start. */
  hookRecord?: Json;
  /** A reminder that Claude Code gives again only one request after a mod's compaction in mid-turn. */
  reminder?: { type: string; text: string };
  /** It holds more than the text, calls and results that a mod can build: an image, a PDF, a server's tool. */
  isOpaque?: boolean;
}

const LATE_REMINDER = /^(environment|model|skill_listing|(plan|auto)_mode(_exit)?|\w+_delta)$/;
const BUILDABLE = /^(text|tool_use|tool_result|(redacted_)?thinking|tool_reference)$/;

export function readSetup(record: Json): Setup | undefined {
  if (record.type === "attachment") return readAttachment(record);
  const blocks = objects(object(record.message).content).flatMap((block) => [block, ...objects(block.content)]);
  const tools = blocks.flatMap(({ type, tool_name }) => (type === "tool_reference" ? text(tool_name) : []));
  const isOpaque = blocks.some(({ type }) => !BUILDABLE.test(text(type)));
  return tools.length || isOpaque ? { tools, isOpaque } : undefined;
}

function readAttachment(record: Json): Setup | undefined {
  const { type, hookEvent, hookName, loadedBeforeSummaryNames } = object(record.attachment);
  const parts = objects(record.rendered);
  const rendered = parts.map(({ content }) => textOf(content)).join("\n");
  if (LATE_REMINDER.test(text(type))) {
    return { tools: strings(loadedBeforeSummaryNames), reminder: { type: text(type), text: rendered } };
  }
  if (hookEvent === "SessionStart") {
    // A hook for resumes runs again, and our own record is of an earlier compaction.
    const isLasting = rendered && hookName !== "SessionStart:resume" && !rendered.includes("<foldcheck-record");
    return isLasting ? { hookRecord: record } : undefined;
  }
  const isOpaque = parts.some(({ content }) => objects(content).some((block) => block.type !== "text"));
  return isOpaque ? { isOpaque } : undefined;
}

export const listLoadedTools = (links: Link[]): string[] =>
  [...new Set(links.flatMap(({ setup }) => setup?.tools ?? []))].sort();

/** The output of the person's start-up hooks that only the folded records hold, each text once. */
export function listHookRecords(folded: Link[], kept: Link[]): Json[] {
  const byOutput = (links: Link[]) => {
    const records = links.flatMap(({ setup }) => (setup?.hookRecord ? [setup.hookRecord] : []));
    return new Map(records.map((record) => [textOf(object(record.attachment).content), record]));
  };
  const present = byOutput(kept);
  return [...byOutput(folded)].flatMap(([output, record]) => (present.has(output) ? [] : [record]));
}

/** The reminders in force among the records before `cut`, as one text. */
export function joinReminders(links: Link[], cut: number): string {
  const all = links.flatMap(({ setup }) => setup?.reminder ?? []);
  const lost = links.slice(0, cut).flatMap(({ setup }) => setup?.reminder ?? []);
  const hasEnded = (type: string, at: number) => all.slice(at).some((later) => later.type === `${type}_exit`);
  const inForce = lost.filter(({ type }, at) => !type.endsWith("_exit") && !hasEnded(type, at));
  return [...new Set(inForce.map((reminder) => reminder.text))].filter(Boolean).join("\n");
}
