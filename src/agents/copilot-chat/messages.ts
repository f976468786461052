// A request of a chat as messages: the prompt, and then each round, which is one reply with the results of its calls.

import { count, instant, type Json, object, objects, text, tryParse } from "../../core/json.ts";
import { type Attachment, type Entry, makeEntry, type ToolCall, tokensIn } from "../../core/session/message.ts";
import { blockText, withoutPastedSummary } from "../../core/session/wrapper.ts";
import { readAttachment, textOf } from "../content.ts";
import { noteHandIn } from "../hand-in.ts";
import { noteAnswers } from "../questions.ts";
import { endedResult } from "../tools/reader.ts";

export const metadataOf = (request: Json): Json => object(object(request.result).metadata);
export const roundsOf = (request: Json): Json[] => objects(metadataOf(request).toolCallRounds);

export const isCompactCommand = (request: Json): boolean =>
  (object(request.slashCommand).name ?? metadataOf(request).command) === "compact";

/** A line is a message's number in its chat, since VS Code rewrites the file and puts many messages on one line. */
export type NextLine = () => number;

export function readPrompt(request: Json, id: string, nextLine: NextLine): Entry {
  const words = text(object(request.message).text);
  const sent = textOf(metadataOf(request).renderedUserMessage);
  const record = words.includes("<foldcheck-record>") ? "" : blockText(sent, "foldcheck-record");
  const content = record ? `<foldcheck-record>${record}</foldcheck-record>\n${words}` : words;
  // VS Code words a request itself for a button such as Continue, and when a command ends in the background.
  const typed = request.isSystemInitiated || request.confirmation ? undefined : withoutPastedSummary(words);
  const fields = { id, line: nextLine(), time: instant(request.timestamp), role: "user" as const, content, typed };
  const attached = objects(object(request.variableData).variables);
  const entry = makeEntry(
    { ...fields, ...(typed === undefined ? readNotification(words) : readPromptFile(attached, sent)) },
    Math.max(0, tokensIn(sent) - tokensIn(content)),
  );
  const attachments = attached.flatMap(readVariable);
  return attachments.length ? { ...entry, attachments } : entry;
}

const TERMINAL_NEWS =
  /^\[Terminal (\S+) notification: (command completed(?: with exit code (-?\d+))?)?[^\]]*\]\s*(?:Terminal output:\n)?/;

function readNotification(said: string): Partial<Entry> {
  const [heading, handle, ended, exit] = TERMINAL_NEWS.exec(said) ?? [];
  if (!heading) return {};
  const ending = { ...endedResult(said.slice(heading.length), false, exit), handle };
  return { kind: "notification", endings: ended ? [ending] : undefined };
}

/** The instructions of a slash command that a prompt file defines, which are sent as an attachment. */
function readPromptFile(attached: Json[], sent: string): Partial<Entry> {
  const file = attached.find(({ kind, id }) => kind === "promptFile" && text(id).startsWith("vscode.prompt.file"));
  const body = file && /<attachment id="prompt:[^>]*>(.*?)<\/attachment>/s.exec(sent)?.[1]?.trim();
  return body ? { kind: "instructions", name: text(file.name).replace(/^prompt:/, ""), body } : {};
}

/** An image's bytes are stored in base 64, or as an object with a key for each. */
function readVariable({ kind, name, mimeType, value }: Json): Attachment[] {
  if (kind === "file")
    return [{ kind: "document", name: text(name), location: text(object(object(value).uri ?? value).path) }];
  if (kind !== "image") return [];
  const bytes = Object.values(object(value)).filter((byte) => typeof byte === "number");
  const data = text(object(value).$base64) || Buffer.from(bytes).toString("base64");
  return [readAttachment({ type: "image", name, mimeType, data })];
}

/** A tool's output is a string, or the tree that Copilot renders it from. */
function readOutput(value: unknown): string {
  let output = "";
  for (const waiting = [object(value).node ?? value]; waiting.length; ) {
    const node = waiting.pop();
    const { text: leaf, lineBreakBefore, children } = object(node);
    if (lineBreakBefore && output && !output.endsWith("\n")) output += "\n";
    output += text(node) || text(leaf);
    for (const each of objects(children).toReversed()) waiting.push(each);
  }
  return output;
}

/** What the chat shows of a reply. It is all that is stored of one that ran no rounds. */
export function shownReply({ response }: Json): string {
  const shown = ({ kind, value, inlineReference }: Json) => (kind ? text(object(inlineReference).path) : text(value));
  return objects(response).map(shown).join("");
}

const readCall = ({ id, name, arguments: given }: Json): ToolCall => ({
  id: text(id),
  name: text(name),
  args: tryParse(text(given)) ?? given,
});

/** `results` are by the id of their call. */
export function entriesOf(round: Json, id: string, results: Map<string, unknown>, nextLine: NextLine): Entry[] {
  const time = instant(round.timestamp);
  const calls = objects(round.toolCalls).map(readCall);
  const toolCalls = calls.length ? calls : undefined;
  const reply = makeEntry({ id, line: nextLine(), time, role: "assistant", content: text(round.response), toolCalls });
  const answers = calls.flatMap((call, index) => {
    // Every call takes a line, so that a result which is stored late moves no other.
    const line = nextLine();
    if (!results.has(call.id)) return [];
    const parts = objects(object(results.get(call.id)).content).map(({ value }) => readOutput(value));
    const content = parts.filter(Boolean).join("\n");
    const result = makeEntry({ id: `${id}:${index}`, line, time, role: "tool", content, toolCallId: call.id });
    noteAnswers(result, { ...call, name: call.name.replace(/^vscode_askQuestions$/, "ask_questions") });
    noteHandIn(result, call);
    return result;
  });
  return [reply, ...answers];
}

/** The size of the prompt of the request's last round. 0 in versions that record none. */
export const readPromptTokens = (request: Json): number =>
  count(metadataOf(request).promptTokens ?? request.promptTokens ?? object(object(request.result).usage).promptTokens);
