// Messages made of Gemini API parts, which Gemini CLI and Qwen Code both store.

import { isObject, type Json, object, objects, text } from "../core/json.ts";
import type { Entry, EntryPlace, ToolCall } from "../core/session/message.ts";
import { isWrapped, withoutBlocks, withoutPastedSummary } from "../core/session/wrapper.ts";
import { argumentText } from "../core/text/call-text.ts";
import { type Extras, findEnvelope, makeEntryWith, readAttachment } from "./content.ts";
import { readNotifications } from "./notifications.ts";

/** What both agents have the model say after their own summary, and what we have it say after ours. */
export const OWN_ACKNOWLEDGEMENT = "Got it. Thanks for the additional context!";
export const ACKNOWLEDGEMENT = "Understood.";

const INJECTED_BLOCKS = [
  "system-reminder",
  "foldcheck-record",
  "hook_context",
  "session_context",
  "qwen:user-prompt-submit-context",
];
const INJECTED_MESSAGE =
  /^(System: |Here is (the|a summary of changes in the) user's editor context|I ran the following shell command)/;
const OWN_COMMAND =
  /^I ran the following shell command:\n```sh\n(.*?)\n```\s+This produced the following result:\n```\n(.*?)\n?```$/s;
const REFERENCED_FILES = "--- Content from referenced files ---";
/** What the person types during a turn, as Gemini CLI frames it. */
const STEERING = /^User steering update:\n<user_input>\n(.*)\n<\/user_input>/s;
const PLAN_FEEDBACK = /^Plan rejected\. User feedback: (.*?)(?:\n\nThe plan is stored at: |$)/s;
const SKILL_NAME = /^<activated_skill name="([^"]*)"|^Base directory for this skill: .*[\\/](.+)/;
const FAILED_COMMAND = /^Exit Code: -?[1-9]/m;

/** Content is a string, a part, or a list of either. */
export const readParts = (content: unknown): Json[] =>
  objects([content].flat().map((part) => (text(part) ? { text: part } : part)));

export const joinParts = (parts: Json[]): string =>
  parts.flatMap((part) => (!part.thought && text(part.text)) || []).join("\n");

const KNOWN_PART = /^(?:text|functionCall|functionResponse|inlineData|fileData)$/;

const readPartExtras = (parts: Json[]): Extras => ({
  attachments: parts.filter((part) => part.inlineData || part.fileData).map(readAttachment),
  unknown: parts.filter((part) => {
    const fields = Object.keys(part).filter((field) => !field.startsWith("thought"));
    return fields.length > 0 && !fields.some((field) => KNOWN_PART.test(field));
  }),
});

/** Without an id, the API pairs a call with its result by name. */
export const readCall = ({ id, name, args }: Json): ToolCall => ({
  id: text(id) || text(name),
  name: text(name),
  args,
});

export const readCalls = (parts: Json[]): ToolCall[] => objects(parts.map((part) => part.functionCall)).map(readCall);

export const replyEntry = (place: EntryPlace, parts: Json[], toolCalls = readCalls(parts)): Entry =>
  makeEntryWith({ ...place, role: "assistant", content: joinParts(parts), toolCalls }, readPartExtras(parts));

export function promptEntry(place: EntryPlace, parts: Json[]): Entry {
  const content = joinParts(parts);
  const extras = readPartExtras(parts);
  const [said = "", referenced = ""] = content.split(REFERENCED_FILES);
  const own = withoutBlocks(said, INJECTED_BLOCKS).trim();
  const fields = { ...place, role: "user", content } as const;
  const [, command, output = ""] = OWN_COMMAND.exec(own) ?? [];
  if (command) return makeEntryWith({ ...fields, endings: [{ command, status: "succeeded", output }] }, extras);
  const envelope = findEnvelope(own);
  if (envelope && !isWrapped(own))
    return makeEntryWith({ ...fields, ...(readNotifications(own) ?? { kind: "unknown", name: envelope }) }, extras);
  const typed = INJECTED_MESSAGE.test(own)
    ? undefined
    : (STEERING.exec(own)?.[1] ?? withoutPastedSummary(own)) || (extras.attachments?.length ? "" : undefined);
  for (const [, location] of referenced.matchAll(/^Content from @?(.+):$/gm))
    extras.attachments?.push({ kind: "document", location });
  return makeEntryWith({ ...fields, typed }, extras);
}

/** An entry for each tool result. Parts that follow a result, such as an image that was read, belong to it. */
export function resultEntries({ id, line, time }: EntryPlace, parts: Json[]): Entry[] {
  const starts = parts.flatMap((part, index) => (isObject(part.functionResponse) ? index : []));
  return starts.map((start, index) => {
    const result = object(parts[start]?.functionResponse);
    const more = [...readParts(result.parts), ...parts.slice(index ? start : 0, starts[index + 1])];
    const { output, error } = object(result.response);
    const said = argumentText({ id, name: "", args: error ?? output ?? result.response });
    const content = [said, joinParts(more)].filter(Boolean).join("\n");
    const isError = !!error || (result.name === "run_shell_command" && FAILED_COMMAND.test(said));
    const toolCallId = readCall(result).id;
    const feedback = result.name === "exit_plan_mode" ? PLAN_FEEDBACK.exec(said)?.[1] : undefined;
    // Text after a result can be a file that was read, so only what precedes the results counts.
    const typed = feedback ?? (index ? undefined : STEERING.exec(joinParts(parts.slice(0, start)))?.[1]);
    const isSkill = !error && /^(?:activate_)?skill$/.test(text(result.name));
    const skill = isSkill
      ? ({ kind: "instructions", name: SKILL_NAME.exec(said)?.slice(1).find(Boolean) } as const)
      : {};
    return makeEntryWith(
      { id: index ? `${id}:${index}` : id, line, time, role: "tool", content, toolCallId, isError, typed, ...skill },
      readPartExtras(more),
    );
  });
}

export const asSummary = (entry: Entry): Entry =>
  Object.assign(entry, { isSummary: true, typed: undefined, kind: undefined });
