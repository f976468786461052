// Reads what a message holds, in any SDK's shape, as one list of pieces.

import { isObject, type Json, list, object, objects, text, tryParse } from "../../core/json.ts";
import { type Attachment, IMAGE_TOKENS, type ToolCall, tokensIn } from "../../core/session/message.ts";
import { argumentText } from "../../core/text/call-text.ts";
import { readAttachment } from "../content.ts";
import { readResultId, type Shaped } from "./shapes.ts";

export interface LoggedResult {
  /** Empty where the shape pairs a result with its call by name or by order. */
  id: string;
  name?: string;
  pieces: ContentPart[];
  isError?: boolean;
  exitCode?: number;
}

export interface ContentPart {
  text?: string;
  /** Text that the author attached but did not write. */
  attached?: string;
  /** The size of what is not text, such as an image or reasoning. */
  tokens?: number;
  isThinking?: boolean;
  attachment?: Attachment;
  call?: ToolCall;
  result?: LoggedResult;
  /** A name for something that we cannot read. */
  unreadable?: string;
}

const MEDIA =
  /image|audio|video|screenshot|^(?:input_|reasoning-)?file(?:-\w+)?$|^(?:media|document|container_upload)$/;
const REASONING = /^(?:redacted[-_])?(?:thinking|reasoning)(?:_content|_text)?$/;
/** These are shown or acted on by the application, and are not sent to the model as content. */
const UNSENT = /^(?:step-start|source(?:-url|-document)?|data-.+|tool-approval-(?:request|response))$/;
const CALL = /^(?:(?:server_|mcp_)?tool_use|(?:server_|invalid_)?tool_call|tool-call|toolCall)$/;
const OTHER_KEYS = /^(?:role|id|type|name|status|ts|timestamp|tool_?calls)$/i;
const CONTENT_KEYS = ["content", "parts", "text", "message", "refusal"];

const written = (value: unknown): string => argumentText({ name: "", args: value ?? "" });
const unreadable = (name: string, value: unknown): ContentPart[] => [
  { unreadable: name, tokens: tokensIn(written(value)) },
];

const media = (block: Json): ContentPart => ({ tokens: IMAGE_TOKENS, attachment: readAttachment(block) });
const thinking = (thought: string): ContentPart => ({ tokens: tokensIn(thought), isThinking: true });

function call(id: unknown, name: unknown, args: unknown): ContentPart {
  return { call: { id: text(id), name: text(name), args } };
}

const decoded = (args: unknown): unknown => tryParse(text(args)) ?? args;

/** A tool may return any value, so what is not content in a known shape counts as its JSON. */
function output(value: unknown): ContentPart[] {
  const { type, value: inner, reason } = object(value);
  if (/^(?:(?:error-)?(?:text|json)|content)$/.test(text(type)) && inner !== undefined) return output(inner);
  if (type === "execution-denied") return [{ text: `The user denied this call. ${text(reason)}`.trim() }];
  if (!Array.isArray(value) && !MEDIA.test(text(type))) return [{ text: written(value) }];
  return [value].flat().flatMap((block) => {
    const pieces = blockPieces(block);
    const isContent = pieces.length && pieces.every((piece) => !piece.unreadable && !piece.call && !piece.result);
    return isContent && (object(block).type || Object.keys(object(block)).length < 2)
      ? pieces
      : { text: written(block) };
  });
}

function result(id: unknown, name: unknown, value: unknown, isError?: unknown): ContentPart {
  const failed = !!isError || /^(?:error-|execution-denied)/.test(text(object(value).type));
  return { result: { id: text(id), name: text(name), pieces: output(value), isError: failed } };
}

/** The AI SDK's UI messages keep a call and its result in one part. */
function invocation(part: Json, name: unknown): ContentPart[] {
  const { toolCallId: id, state } = part;
  const made = call(id, name, part.input ?? part.args ?? part.rawInput);
  if (state === "output-error") return [made, result(id, name, part.errorText, true)];
  if (state === "output-denied")
    return [made, result(id, name, { ...object(part.approval), type: "execution-denied" })];
  return "output" in part || "result" in part ? [made, result(id, name, part.output ?? part.result)] : [made];
}

/** Gemini's parts have no type. Its Python SDK saves them in snake case, with null for what is absent. */
function geminiPieces(part: Json): ContentPart[] {
  const called = part.functionCall ?? part.function_call;
  const answered = part.functionResponse ?? part.function_response;
  const code = part.executableCode ?? part.executable_code;
  const ran = part.codeExecutionResult ?? part.code_execution_result;
  if (isObject(called)) return [call(called.id, called.name, called.args)];
  if (isObject(answered)) {
    const response = object(answered.response);
    const values = Object.values(response);
    const value = values.length === 1 ? values[0] : answered.response;
    return [result(answered.id, answered.name, value, response.error), ...contentPieces(answered.parts)];
  }
  if (isObject(code)) return [call("", "code_execution", code)];
  if (isObject(ran)) return [result("", "code_execution", ran.output, ran.outcome !== "OUTCOME_OK")];
  if (part.inlineData ?? part.inline_data ?? part.fileData ?? part.file_data) return [media(part)];
  if (typeof part.text === "string") return [part.thought ? thinking(part.text) : { text: part.text }];
  const keys = Object.keys(part).filter((key) => part[key] !== null && !key.startsWith("thought"));
  return keys.length ? unreadable(`a part with the field "${keys[0]}"`, part) : [];
}

function blockPieces(block: unknown): ContentPart[] {
  if (typeof block === "string") return [{ text: block }];
  if (!isObject(block))
    return block === null || block === undefined ? [] : unreadable("a part that is no object", block);
  const type = text(block.type);
  if (!type) return geminiPieces(block);
  if (UNSENT.test(type)) return [];
  if (REASONING.test(type)) {
    const thought = block.thinking ?? block.text ?? block.reasoning ?? block.summary ?? block.data;
    return [thinking(written(thought))];
  }
  if (CALL.test(type)) {
    const args = block.input ?? block.args ?? decoded(block.arguments);
    return [call(block.toolCallId ?? block.id, block.toolName ?? block.name, args)];
  }
  if (/tool[-_]result$/.test(type)) {
    const isError = block.is_error || block.isError || text(object(block.content).type).endsWith("_error");
    const value = block.output ?? block.result ?? block.content;
    return [result(block.tool_use_id ?? readResultId(block), block.toolName, value, isError)];
  }
  if (isObject(block.toolInvocation)) return invocation(block.toolInvocation, block.toolInvocation.toolName);
  if (type === "dynamic-tool") return invocation(block, block.toolName);
  if (type.startsWith("tool-") && block.toolCallId) return invocation(block, type.slice("tool-".length));
  const source = object(block.source);
  if (type === "search_result" || type === "text-plain" || source.type === "text" || source.type === "content") {
    const pieces = contentPieces(source.data ?? source.content ?? block.content ?? block.text);
    const attachment: Attachment = { kind: "document", name: text(block.title) || undefined };
    return [...pieces.map(({ text: attached, ...rest }) => ({ attached, ...rest })), { attachment }];
  }
  if (MEDIA.test(type)) return [media(block)];
  const said = object(block.text).value ?? block.text ?? block.refusal;
  return typeof said === "string" ? [{ text: said }] : unreadable(`a part of type "${type}"`, block);
}

function contentPieces(content: unknown): ContentPart[] {
  if (Array.isArray(content)) return content.flatMap(blockPieces);
  if (!isObject(content)) return [{ text: written(content) }];
  if (Array.isArray(content.parts)) return contentPieces(content.parts);
  return content.type === "text" ? blockPieces(content) : [{ text: written(content) }];
}

/** An item of the Responses API that is not a message. */
function itemPieces(item: Json): ContentPart[] {
  const type = text(item.type);
  const id = item.call_id ?? item.id;
  if (type === "reasoning") {
    const thoughts = objects([item.summary, item.content].flat()).map((part) => text(part.text));
    return [thinking(thoughts.join(""))];
  }
  if (type.startsWith("mcp_") && type !== "mcp_call")
    return [{ tokens: tokensIn(written(item.tools ?? item.arguments)) }];
  const isError = item.error || item.status === "failed";
  if (type === "shell_call_output") {
    const runs = objects(item.output);
    const pieces = runs.flatMap((run) => [{ text: text(run.stdout) }, { text: text(run.stderr) }]);
    const exitCode = runs.map((run) => Number(object(run.outcome).exit_code ?? 1)).find(Boolean) ?? 0;
    return [{ result: { id: text(id), pieces, exitCode, isError: exitCode !== 0 } }];
  }
  if (type.endsWith("_output")) return [result(id, item.name, item.output ?? item.tools, isError)];
  if (!type.endsWith("_call"))
    return unreadable(`an item of type "${type}", whose content only its provider has`, item);

  const action = object(item.action ?? item.operation);
  const name = item.name ?? (item.operation ? action.type : type.replace(/_call$/, ""));
  const given = action.commands ? { command: list(action.commands).join("\n") } : (item.action ?? item.operation);
  const made = call(id, name, decoded(item.arguments) ?? item.input ?? given ?? item.code ?? item.queries);
  if (item.call_id || type === "function_call") return [made];
  // The provider ran this tool itself, and the item holds the outcome too.
  const outcome = type === "image_generation_call" ? { type: "image" } : (item.output ?? item.outputs ?? item.results);
  return [made, result(id, name, item.error ?? outcome, isError)];
}

/** The calls that a message lists beside its content. LangChain repeats those of its content here. */
function listedCalls(body: Json): ContentPart[] {
  const extra = object(body.additional_kwargs);
  const lists = [body.toolCalls, body.tool_calls, extra.tool_calls, [body.function_call ?? extra.function_call]];
  const listed = lists.map(objects).find((each) => each.length) ?? [];
  return listed.map((each) => {
    const { name, args, input, arguments: encoded } = object(each.function ?? each.custom ?? each);
    return call(each.id, name, args ?? input ?? decoded(encoded));
  });
}

export function readPieces({ body, author, role }: Shaped): ContentPart[] {
  if (!role) return unreadable(author ? `the role "${author}"` : "no role", body);
  if (!author && role === "assistant") return itemPieces(body);
  const content = list(body.parts).length ? body.parts : CONTENT_KEYS.map((key) => body[key]).find((each) => each);
  const pieces = contentPieces(content);
  if (role === "tool" && !pieces.some((piece) => piece.result) && !objects(content).some((part) => part.approvalId)) {
    return [result(readResultId(body), body.name, content ?? body.output ?? body.result, body.status === "error")];
  }
  const inline = new Set(pieces.map((piece) => piece.call?.id));
  const invocations = objects(body.toolInvocations).flatMap((each) => invocation(each, each.toolName));
  const listed = [...listedCalls(body), ...invocations].filter((each) => !inline.has((each.call ?? each.result)?.id));
  const other = Object.keys(body).find((key) => !OTHER_KEYS.test(key) && body[key]);
  if (other && !listed.length && !CONTENT_KEYS.some((key) => key in body)) {
    return unreadable(`no content, but the field "${other}"`, body);
  }
  const attachments = list(body.experimental_attachments ?? body.images).map((each) =>
    media(isObject(each) ? { mediaType: each.contentType, ...each } : { type: "image", data: each }),
  );
  return [...pieces, ...attachments, ...listed];
}
