// Tells the person's words from what Codex and editors put into user-role messages.

import { type Json, object, objects, strings, text, tryParse } from "../../core/json.ts";
import type { Entry } from "../../core/session/message.ts";
import { blockText, isOnlySummary, withoutBlocks, withoutPastedSummary } from "../../core/session/wrapper.ts";
import { findEnvelope, splitAddedBlocks } from "../content.ts";
import { withoutEditorContext } from "./editor-context.ts";
import { readNotice } from "./notices.ts";
import { SUMMARY_LEAD } from "./unwrap.ts";

const CONTEXT = /^\s*(# AGENTS\.md|<(environment_context|user_instructions|recommended_plugins)>)/;
/** Reports of something that happened once. Unlike context, they fold with the conversation. */
const NOTICE =
  /^\s*(<(foldcheck-record|turn_aborted|subagent_notification|user_shell_command|user_action|skill|hook_prompt|goal_context|codex_internal_context)[\s>]|Warning: (apply_patch was requested|The maximum number of unified exec|Your account was flagged))/;
const IMAGE_LABEL = /^<\/?image\b[^\n]*>$/;
const IMAGE_CAPTION = /^The next image (shows|is untrusted page evidence|was attached)/;
/** Schedules, other threads and the voice model start turns too, and Codex stores their text as the person's. */
const AUTOMATED =
  /^\s*(<(heartbeat|codex_delegation|realtime_delegation|task-notification)[\s>]|Automation: [^\n]*\nAutomation ID: )/;
const REPLY = "send_user_message_question_reply";

export const isAutomated = (content: string): boolean => AUTOMATED.test(content);

type Classification = Pick<
  Entry,
  "typed" | "question" | "isPrefix" | "isSummary" | "kind" | "name" | "body" | "endings"
>;

/** What a user or developer message is. Newer files say so for each part; older ones show it by how they start. */
export function classifyMessage(message: Json): Classification {
  const parts = objects(message.content).map((part) => text(part.text));
  const first = parts[0] ?? text(message.content);
  if (message.role !== "user") return NOTICE.test(first) ? readNotice(first) : describePrefix(parts);
  const kinds = strings(object(message.internal_chat_message_metadata_passthrough).content_item_kinds);
  if (kinds.includes("compaction.summary") || SUMMARY_LEAD.test(first) || isOnlySummary(parts.join("\n") || first))
    return { isSummary: true };
  const isOwn = (part: string, index: number) => {
    const kind = kinds[index] ?? "unknown";
    return kind === "unknown" ? !CONTEXT.test(part) && !NOTICE.test(part) : kind.startsWith("user.");
  };
  if (NOTICE.test(first) && !kinds.includes("user.text")) return readNotice(first);
  const own = (parts.length ? parts : [first]).filter(isOwn);
  if (!own.length || (!kinds.length && parts.some((part) => CONTEXT.test(part)))) return describePrefix(parts);
  const hasImage = objects(message.content).some((part) => text(part.type).includes("image"));
  const texts = own.filter((part) => !IMAGE_LABEL.test(part) && !(hasImage && IMAGE_CAPTION.test(part)));
  const said = withoutEditorContext(texts.map(withoutPastedSummary).join("\n"));
  if (said === undefined || isAutomated(said)) return { kind: "client", name: findEnvelope(first) };
  const replies = readReplies(said);
  if (replies) return replies;
  if (findEnvelope(said)) return { kind: "unknown", name: findEnvelope(said) };
  const { words, added } = splitAddedBlocks(said);
  return { typed: added ? words.trim() : said, ...added };
}

function describePrefix(parts: string[]): Classification {
  const names = parts.flatMap((part) => /^\s*(?:<([\w -]+)>|# (AGENTS\.md))/.exec(part)?.slice(1).find(Boolean) ?? []);
  return { isPrefix: true, name: names.join(", ").replaceAll("_", " ") || undefined };
}

/** The answers to questions that were asked without waiting, which arrive as a message. */
function readReplies(said: string): Classification | undefined {
  if (!said.startsWith(`<${REPLY}>`)) return undefined;
  const body = blockText(said, REPLY).trim();
  const replies = objects(tryParse(body));
  const all = (field: string) => replies.map((reply) => text(reply[field])).join(" / ");
  const typed = `${all("answer") || body}\n${withoutBlocks(said, [REPLY])}`.trim();
  return { typed, question: all("question") || undefined };
}
