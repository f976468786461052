// The ways in which programs wrap a message and name its author, and new messages in each of those ways.
import { randomUUID } from "node:crypto";
import { isObject, type Json, list, object, objects, text } from "../../core/json.ts";
import type { Message } from "../../core/session/message.ts";

type Role = Message["role"];

const ROLE_NAMES: Record<Role, string[]> = {
  system: ["system", "developer"],
  user: ["user", "human"],
  assistant: ["assistant", "ai", "bot", "chatbot", "model", "gpt", "agent"],
  tool: ["tool", "function", "ipython", "toolresult", "tool_result", "observation"],
};
const ROLES = new Map(Object.entries(ROLE_NAMES).flatMap(([role, names]) => names.map((name) => [name, role as Role])));
const LANGCHAIN_TYPES = { system: "system", user: "human", assistant: "ai", tool: "tool" };
const LANGCHAIN_CLASSES = { system: "System", user: "Human", assistant: "AI", tool: "Tool" };
/** The items of OpenAI's Responses API that are not messages. */
const RESPONSES_ITEM = /^(?:\w+_call(?:_output)?|tool_search_output|reasoning|mcp_\w+|item_reference|compaction)$/;

export interface Shaped {
  /** `kwargs` and `data` are LangChain's two serialised forms, and `message` is an application's own envelope. */
  envelope?: "kwargs" | "data" | "message";
  body: Json;
  /** The author as the log names them. Empty for a Responses item that is not a message. */
  author: string;
  /** Absent if the author is unknown. */
  role?: Role;
}

const roleNamed = (name: unknown): Role | undefined => ROLES.get(text(name).trim().toLowerCase());

export const readResultId = (body: Json): string => text(body.toolCallId ?? body.tool_call_id);

function shaped(body: Json, name: unknown, envelope?: Shaped["envelope"]): Shaped {
  const role = roleNamed(name);
  const isResult = readResultId(body) && (role === "user" || !role);
  return { envelope, body, author: String(name), role: isResult ? "tool" : role };
}

function bare(item: Json): Shaped | undefined {
  if (Array.isArray(item.id) && isObject(item.kwargs)) {
    const name = text(list(item.id).at(-1)).replace(/Message(?:Chunk)?$/, "");
    return shaped(item.kwargs, item.kwargs.role ?? name, "kwargs");
  }
  if (item.role) return shaped(item, item.role);
  // LangChain's older classes tell their type only through a method.
  const type = typeof item._getType === "function" ? item._getType() : text(item.type).replace(/MessageChunk$/, "");
  if (isObject(item.data) && "content" in item.data && (item.data.role || type)) {
    return shaped(item.data, item.data.role || type, "data");
  }
  if (RESPONSES_ITEM.test(type) || (type && item.call_id)) return { body: item, author: "", role: "assistant" };
  const isMessage = roleNamed(type) || item.tool_calls || item.additional_kwargs || readResultId(item);
  if (isMessage && "content" in item) return shaped(item, type);
  if (type && type !== "message") return undefined;
  // Gemini takes parts with no role for the user's.
  if (Array.isArray(item.parts)) return shaped(item, "user");
  return item.content ? shaped(item, "") : undefined;
}

/** The message in a log's item. A record of any other kind has none. */
export function messageIn(item: Json): Shaped | undefined {
  const own = bare(item);
  const inner = own?.role ? undefined : bare(object(item.message));
  return inner ? { ...inner, envelope: inner.envelope ?? "message" } : own;
}

/** What tells one shape from another: a program that reads one cannot be given the other. */
export function shapeOf(item: Json): { isNested: boolean; form: string } {
  const isNested = !bare(item)?.role && !!bare(object(item.message));
  const { envelope, body } = bare(isNested ? object(item.message) : item) ?? { body: item };
  const parts = objects(body.parts).some((part) => part.type) ? "typed parts" : "parts";
  return { isNested, form: envelope ?? (body.parts ? parts : body.role ? contentKey(body) : "type") };
}

const contentKey = (body: Json): string =>
  ["content", "text", "message"].find((key) => key in body && (key === "content" || text(body[key]))) ?? "content";

/** The same envelope around another message. */
export function nested({ usage: _, ...envelope }: Json, message: Json): Json {
  return { ...envelope, message };
}

/** A message of text alone, in the shape of `like`, which is best one of the same role. */
export function messageLike(like: Json, role: Role, content: string): Json {
  const { isNested, form } = shapeOf(like);
  if (isNested) return nested(like, messageLike(object(like.message), role, content));
  const type = LANGCHAIN_TYPES[role];
  if (form === "kwargs") {
    const id = [...list(like.id).slice(0, -1), `${LANGCHAIN_CLASSES[role]}Message`];
    return { lc: 1, type: "constructor", id, kwargs: { content } };
  }
  if (form === "data") return { type, data: { content, additional_kwargs: {} } };
  const isSameRole = bare(like)?.role === role;
  if (isSameRole && typeof like._getType === "function") return Reflect.construct(like.constructor, [{ content }]);
  if (form === "type" && roleNamed(like.type)) return { type: isSameRole ? like.type : type, content };

  const message: Json = { role: (isSameRole && like.role) || role };
  if (like.type === "message") message.type = "message";
  if (form === "parts") {
    const part = typeof list(like.parts)[0] === "string" ? content : { text: content };
    return { role: role === "assistant" ? "model" : role, parts: [part] };
  }
  if (form === "typed parts") {
    const parts = [{ type: "text", text: content }];
    return { id: randomUUID(), ...message, ...(typeof like.content === "string" && { content }), parts };
  }
  // The Responses API takes only ids that it has issued.
  if (typeof like.id === "string" && !like.type) message.id = randomUUID();
  const block = objects(like.content).find((each) => text(each.text));
  const blocks = isSameRole && block && [{ ...(!!block.type && { type: block.type }), text: content }];
  return { ...message, [contentKey(like)]: blocks || content };
}

/** The message that holds a summary, in the shape of the messages that it replaces. */
export function summaryLike(replaced: readonly Json[], summary: string): Json {
  const messages = replaced.filter((item) => messageIn(item)?.author);
  return messageLike(
    messages.findLast((item) => messageIn(item)?.role === "user") ?? messages[0] ?? {},
    "user",
    summary,
  );
}

/** The field in which a document keeps its messages. A request to Gemini or the Responses API has its own name for it. */
export const listKeyOf = (document: Json): string | undefined =>
  Array.isArray(document.messages)
    ? "messages"
    : ["contents", "input", "history", "items"].find((key) => objects(document[key]).some((item) => messageIn(item)));

/** Where a message that has calls keeps them. Several SDKs write text alike and differ only in this. */
export function callShapeOf(item: Json): string {
  const body = messageIn(item)?.body ?? {};
  const field = ["toolCalls", "tool_calls", "function_call"].find((key) => body[key]);
  return field ?? text([body, ...objects(body.content)].find(({ type }) => /call|use/.test(text(type)))?.type);
}
