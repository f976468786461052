// Claude Code's `attachment` records: what it adds to the conversation by itself. Newer versions store the text that
// they sent under `rendered`, and older ones only the data that it was made from.
import { type Json, object, objects, strings, text } from "../../core/json.ts";
import { type Entry, type EntryPlace, makeEntry, tokensIn } from "../../core/session/message.ts";
import type { PrefixPart } from "../../core/session/transcript.ts";
import { describeUnknown, textOf } from "../content.ts";
import { promptEntry } from "./messages.ts";
import { describePlan } from "./plan-file.ts";
import { isFromPerson } from "./typed.ts";

/** These belong to the prefix, and are repeated after each compaction. */
const ANNOUNCEMENT =
  /^(environment|model|instructions|skill_listing|session_context|date|remote_session_change|prompt_snapshot|\w+_delta)$/;
/** These are written afresh whenever they apply. */
const RESENT = /_reminder$|^(?:date_change|nested_memory|(?:plan|auto)_mode\w*|output_style|token_usage|budget_usd)$/;
/** These are shown to the person or acted on. */
const UNSENT = /^(?:command_permissions|hook_(?:system_message|non_blocking_error|cancelled|permission_decision))$/;
const TEXTS = new Map<string, (attachment: Json) => string>([
  ["file", ({ filename, content }) => textOf([filename, object(object(content).file).content])],
  ["edited_text_file", ({ filename, snippet }) => textOf([`${text(filename)} was changed:`, snippet])],
  ["compact_file_reference", ({ filename }) => text(filename)],
  ["plan_file_reference", ({ planContent }) => text(planContent)],
  ["hook_additional_context", ({ content }) => textOf(content)],
  [
    "async_hook_response",
    ({ response }) =>
      textOf([object(response).systemMessage, object(object(response).hookSpecificOutput).additionalContext]),
  ],
  // Of any other hook, only the person sees the output.
  [
    "hook_success",
    ({ hookEvent, content }) => (/^(?:SessionStart|UserPromptSubmit)$/.test(text(hookEvent)) ? text(content) : ""),
  ],
]);

export const isAnnouncement = (attachment: Json): boolean => ANNOUNCEMENT.test(text(attachment.type));

export const renderedText = ({ rendered }: Json): string =>
  textOf(objects(rendered).map(({ content }) => textOf(content)));

export function attachmentEntries(record: Json, place: EntryPlace): Entry[] {
  const attachment = object(record.attachment);
  const [type, rendered] = [text(attachment.type), renderedText(record)];
  if (isAnnouncement(attachment)) return [];
  if (type === "queued_command") {
    const entry = promptEntry(place, attachment.prompt, attachment, isFromPerson(attachment) && isFromPerson(record));
    const content = rendered || entry.content;
    return [{ ...entry, content, tokens: entry.tokens - tokensIn(entry.content) + tokensIn(content) }];
  }
  if (type === "invoked_skills") {
    return objects(attachment.skills).map(({ name, content }, index) =>
      makeEntry({
        ...place,
        id: index ? `${place.id}:${index}` : place.id,
        role: "user",
        content: text(content),
        kind: "instructions",
        name: text(name),
        isRestored: true,
        joinsPrevious: index > 0,
      }),
    );
  }
  const isKnown = TEXTS.has(type) || RESENT.test(type) || UNSENT.test(type);
  const content = rendered || (isKnown ? TEXTS.get(type)?.(attachment) : describeUnknown(attachment));
  // A start-up hook runs again at a live compaction, and a closed fold repeats its output.
  const kind = RESENT.test(type) || attachment.hookEvent === "SessionStart" ? "resent" : isKnown ? "client" : "unknown";
  const plan = type === "plan_file_reference" && describePlan(attachment.planFilePath, text(attachment.planContent));
  return content ? [makeEntry({ ...place, role: "user", content, kind, name: type, ...plan })] : [];
}

/** The parts of the prefix that an announcement shows. */
export function readPrefixParts(record: Json, line: number): PrefixPart[] {
  const attachment = object(record.attachment);
  const part = (name: string, said: string) => (said ? [{ name, tokens: tokensIn(said), line }] : []);
  const sent = (stored: unknown) => renderedText(record) || textOf(stored);
  switch (attachment.type) {
    case "prompt_snapshot":
      return [
        ...part("System prompt", strings(attachment.systemPrompt).join("\n")),
        ...part(
          "Tool definitions",
          attachment.tools ? JSON.stringify(objects(attachment.tools).map((tool) => tool.schema ?? tool)) : "",
        ),
      ];
    case "instructions":
      return part("Project instructions", sent(attachment.content));
    case "skill_listing":
      return part("List of skills", sent(attachment.content));
    case "mcp_instructions_delta":
      return part("Instructions of MCP servers", sent(attachment.addedBlocks));
    case "agent_listing_delta":
      return part("List of subagents", sent(attachment.addedLines));
    case "deferred_tools_delta":
      return part("List of deferred tools", sent(attachment.addedLines));
    default:
      return [];
  }
}
