// Tells the person's words from what Codex and editors put into user-role messages.
import { type Json, object, objects, strings, text, tryParse } from "../../core/json.ts";
import type { Entry, ToolCall } from "../../core/session/message.ts";
import { isWrapped } from "../../core/session/wrapper.ts";

/** The one line that Codex puts before its model's summary. */
export const SUMMARY_LEAD = /^\s*Another language model started to solve this probl[^\n]*\n?/;

const CONTEXT = /^\s*(# AGENTS\.md|<(environment_context|user_instructions|recommended_plugins)>)/;
/** Reports of something that happened once. Unlike context, they fold with the conversation. */
const NOTICE =
  /^\s*(<(turn_aborted|subagent_notification|user_shell_command|user_action|skill|hook_prompt|goal_context|codex_internal_context)[\s>]|Warning: (apply_patch was requested|The maximum number of unified exec|Your account was flagged))/;
const IMAGE_LABEL = /^<\/?image\b[^\n]*>$/;
const EDITOR_REQUEST = /^## My request for Codex:/m;

type Nature = Pick<Entry, "typed" | "isPrefix" | "isSummary">;

/** What a user or developer message is. Newer files say so for each part; older ones show it by how they start. */
export function natureOf(message: Json): Nature {
  const parts = objects(message.content).map((part) => text(part.text));
  const first = parts[0] ?? text(message.content);
  if (message.role !== "user") return NOTICE.test(first) ? {} : { isPrefix: true };
  const kinds = strings(object(message.internal_chat_message_metadata_passthrough).content_item_kinds);
  if (kinds.includes("compaction.summary") || SUMMARY_LEAD.test(first) || isWrapped(first)) return { isSummary: true };
  const isOwn = (part: string, index: number) => {
    const kind = kinds[index] ?? "unknown";
    return kind === "unknown" ? !CONTEXT.test(part) && !NOTICE.test(part) : kind.startsWith("user.");
  };
  if (NOTICE.test(first) && !kinds.includes("user.text")) return {};
  const own = (parts.length ? parts : [first]).filter(isOwn);
  if (!own.length || (!kinds.length && parts.some((part) => CONTEXT.test(part)))) return { isPrefix: true };
  const said = own.filter((part) => !IMAGE_LABEL.test(part)).join("\n");
  const request = EDITOR_REQUEST.exec(said);
  return { typed: (request ? said.slice(request.index + request[0].length) : said).trim() };
}

/** The person's answers in the result of a `request_user_input` call. */
export function answersIn(output: string, call: ToolCall): Pick<Entry, "typed" | "question"> | undefined {
  const answers = object(object(tryParse(output)).answers);
  const answerTo = ({ id }: Json) => strings(object(answers[text(id)]).answers).join(", ");
  const answered = objects(object(call.args).questions).filter(answerTo);
  if (!answered.length) return undefined;
  return {
    typed: answered.map(answerTo).join(" / "),
    question: answered.map(({ question }) => text(question)).join(" / "),
  };
}
