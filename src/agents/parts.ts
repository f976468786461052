// Messages made of Gemini API parts, which Gemini CLI and Qwen Code both store.
import { isObject, type Json, object, objects, text } from "../core/json.ts";
import { type Entry, type EntryPlace, IMAGE_TOKENS, makeEntry, type ToolCall } from "../core/session/message.ts";
import { withoutBlocks, withoutPastedSummary } from "../core/session/wrapper.ts";
import { argumentText } from "../core/text/call-text.ts";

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
const REFERENCED_FILES = "--- Content from referenced files ---";
/** What the person types during a turn, as Gemini CLI frames it. */
const STEERING = /^User steering update:\n<user_input>\n(.*)\n<\/user_input>/s;
const PLAN_FEEDBACK = /^Plan rejected\. User feedback: (.*?)(?:\n\nThe plan is stored at: |$)/s;
const FAILED_COMMAND = /^Exit Code: -?[1-9]/m;

/** Content is a string, a part, or a list of either. */
export const partsOf = (content: unknown): Json[] =>
  objects([content].flat().map((part) => (text(part) ? { text: part } : part)));

export const textIn = (parts: Json[]): string =>
  parts.flatMap((part) => (!part.thought && text(part.text)) || []).join("\n");

const mediaTokens = (parts: Json[]): number =>
  IMAGE_TOKENS * parts.filter((part) => part.inlineData || part.fileData).length;

/** Without an id, the API pairs a call with its result by name. */
export const callOf = ({ id, name, args }: Json): ToolCall => ({ id: text(id) || text(name), name: text(name), args });

export const callsIn = (parts: Json[]): ToolCall[] => objects(parts.map((part) => part.functionCall)).map(callOf);

export const replyEntry = (place: EntryPlace, parts: Json[], toolCalls = callsIn(parts)): Entry =>
  makeEntry({ ...place, role: "assistant", content: textIn(parts), toolCalls }, mediaTokens(parts));

export function promptEntry(place: EntryPlace, parts: Json[]): Entry {
  const content = textIn(parts);
  const media = mediaTokens(parts);
  const own = withoutBlocks(content.split(REFERENCED_FILES, 1)[0] ?? "", INJECTED_BLOCKS).trim();
  const typed = INJECTED_MESSAGE.test(own)
    ? undefined
    : (STEERING.exec(own)?.[1] ?? withoutPastedSummary(own)) || (media ? "" : undefined);
  return makeEntry({ ...place, role: "user", content, typed }, media);
}

/** An entry for each tool result. Parts that follow a result, such as an image that was read, belong to it. */
export function resultEntries({ id, line, time }: EntryPlace, parts: Json[]): Entry[] {
  const starts = parts.flatMap((part, index) => (isObject(part.functionResponse) ? index : []));
  return starts.map((start, index) => {
    const result = object(parts[start]?.functionResponse);
    const more = [...partsOf(result.parts), ...parts.slice(index ? start : 0, starts[index + 1])];
    const { output, error } = object(result.response);
    const said = argumentText({ id, name: "", args: error ?? output ?? result.response });
    const content = [said, textIn(more)].filter(Boolean).join("\n");
    const isError = !!error || (result.name === "run_shell_command" && FAILED_COMMAND.test(said));
    const toolCallId = callOf(result).id;
    const feedback = result.name === "exit_plan_mode" ? PLAN_FEEDBACK.exec(said)?.[1] : undefined;
    // Text after a result can be a file that was read, so only what precedes the results counts.
    const typed = feedback ?? (index ? undefined : STEERING.exec(textIn(parts.slice(0, start)))?.[1]);
    return makeEntry(
      { id: index ? `${id}:${index}` : id, line, time, role: "tool", content, toolCallId, isError, typed },
      mediaTokens(more),
    );
  });
}

export const asSummary = (entry: Entry): Entry => Object.assign(entry, { isSummary: true, typed: undefined });
