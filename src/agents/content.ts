// Reads the blocks of a message, in the shapes that the providers' APIs and the agents share.

import { isObject, type Json, objects, text } from "../core/json.ts";
import {
  type Attachment,
  CHARS_PER_TOKEN,
  type Entry,
  IMAGE_TOKENS,
  makeEntry,
  tokensIn,
} from "../core/session/message.ts";
import { withoutBlocks } from "../core/session/wrapper.ts";

/** The text of a message's content, which is a string or a list of blocks. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return text(content);
  return content
    .map((block) => (isObject(block) ? text(block.text) : text(block)))
    .filter(Boolean)
    .join("\n");
}

const DATA_URL = /^data:([^;,]*)[^,]*;base64,/;
const MEDIA_BLOCK = /image|audio|video|screenshot|document|^(?:input_|reasoning-)?file(?:-\w+)?$|^media$/;
/** Calls and their results, which each reader takes in its own way. */
const TOOL_BLOCK = /^(?:tool_use|tool_result|toolCall)$/;
const THINKING_BLOCK = /thinking$/;
/** A value as long as this, with no space in it, is encoded or encrypted and says nothing to a reader. */
const OPAQUE = /^[\w+/=-]{400,}$/;

/** Each API has its own names for the fields of an image or a document, and some put them one level down. */
export function readAttachment(block: Json): Attachment {
  const nested = [
    block.source,
    block.image_url,
    block.file,
    block.inlineData,
    block.inline_data,
    block.fileData,
    block.file_data,
  ];
  const fields: Json = Object.assign({}, block, ...nested.filter(isObject));
  const first = (...names: string[]) => names.map((name) => text(fields[name])).find(Boolean);
  const given = first("data", "image", "image_url", "file_data", "url", "fileUri", "file_uri", "path");
  const encoded = DATA_URL.exec(given ?? "");
  const plain = fields.type === "text" ? given : first("content");
  const isInline = given && (given === fields.data || given === fields.image) && !/^\w+:\/\//.test(given);
  const data = plain
    ? Buffer.from(plain).toString("base64")
    : encoded
      ? given?.slice(encoded[0].length)
      : isInline
        ? given
        : undefined;
  const mediaType =
    first("media_type", "mediaType", "mimeType", "mime_type") ?? encoded?.[1] ?? (plain && "text/plain");
  return {
    kind: /image|screenshot/.test(`${text(block.type)} ${mediaType}`) ? "image" : "document",
    name: first("title", "filename", "displayName", "name", "path"),
    mediaType,
    bytes: data ? Buffer.byteLength(data, "base64") : undefined,
    data,
    location: data ? undefined : given,
  };
}

/** The size of a PDF's pages cannot be told from its bytes, so it counts as an image does. A path alone counts as nothing. */
function attachmentTokens({ kind, mediaType, bytes = 0 }: Attachment): number {
  if (mediaType?.startsWith("text/")) return Math.ceil(bytes / CHARS_PER_TOKEN);
  return kind === "image" || mediaType || bytes ? IMAGE_TOKENS : 0;
}

/** A record or block of an unknown shape, as text. */
export const describeUnknown = (value: unknown): string =>
  JSON.stringify(value, (_, field) => (OPAQUE.test(text(field)) ? `[${field.length} encoded characters]` : field));

/** What a message holds beside its text and its calls. */
export interface Extras {
  attachments?: Attachment[];
  thinkingTokens?: number;
  unknown?: Json[];
}

/** Newer models store only the signature, which is the reasoning encrypted and in base 64. */
const countThinking = (block: Json): number =>
  tokensIn(text(block.thinking)) || Math.round(tokensIn(text(block.signature)) * 0.75);

export function readExtras(content: unknown): Extras {
  const extras: Required<Extras> = { attachments: [], thinkingTokens: 0, unknown: [] };
  for (const block of objects(content)) {
    const type = text(block.type);
    if (THINKING_BLOCK.test(type)) extras.thinkingTokens += countThinking(block);
    else if (MEDIA_BLOCK.test(type)) extras.attachments.push(readAttachment(block));
    else if (typeof block.text !== "string" && !TOOL_BLOCK.test(type)) extras.unknown.push(block);
  }
  return extras;
}

/** An entry that accounts for its extras. Unknown blocks join a result's output, but are nobody's words. */
export function makeEntryWith(
  fields: Omit<Entry, "tokens">,
  { attachments = [], thinkingTokens = 0, unknown = [] }: Extras,
): Entry {
  const entry = makeEntry(fields, thinkingTokens);
  if (thinkingTokens) entry.thinkingTokens = thinkingTokens;
  if (attachments.length) entry.attachments = attachments;
  for (const attachment of attachments) entry.tokens += attachmentTokens(attachment);
  if (!unknown[0]) return entry;
  const described = unknown.map(describeUnknown).join("\n");
  entry.tokens += tokensIn(described);
  if (entry.role === "tool") entry.content = textOf([entry.content, described]);
  else if (entry.kind) entry.body = textOf([entry.body ?? entry.content, described]);
  else
    Object.assign(entry, {
      kind: "unknown",
      name: text(unknown[0].type) || Object.keys(unknown[0])[0],
      body: described,
    });
  return entry;
}

/** The entry for a record whose type the reader does not know. */
export function makeUnknownEntry(place: Pick<Entry, "id" | "line" | "time">, name: unknown, record: Json): Entry {
  const { content } = isObject(record.message) ? record.message : record;
  const said = textOf(content);
  const fields = { ...place, role: "user", kind: "unknown", name: text(name) } as const;
  return said
    ? makeEntryWith({ ...fields, content: said }, readExtras(content))
    : makeEntry({ ...fields, content: describeUnknown(record) });
}

/** Adds a further part to a reply that is stored in several records. */
export function extendReply(reply: Entry, part: Entry): void {
  reply.content = textOf([reply.content, part.content]);
  reply.tokens += part.tokens;
  if (part.toolCalls) reply.toolCalls = [...(reply.toolCalls ?? []), ...part.toolCalls];
  if (part.attachments) reply.attachments = [...(reply.attachments ?? []), ...part.attachments];
  if (part.thinkingTokens) reply.thinkingTokens = (reply.thinkingTokens ?? 0) + part.thinkingTokens;
  if (part.promptTokens) Object.assign(reply, { promptTokens: part.promptTokens, usage: part.usage });
  if (part.body)
    Object.assign(reply, { kind: part.kind, name: reply.name ?? part.name, body: textOf([reply.body, part.body]) });
}

/** The name of the element that makes up all of a text. Programs choose compound names, and people seldom write them. */
export function findEnvelope(said: string): string | undefined {
  const trimmed = said.trim();
  const name = /^<([a-z]\w*[-_:][\w:-]+)[\s>]/i.exec(trimmed)?.[1];
  return name && trimmed.endsWith(`</${name}>`) ? name : undefined;
}

/** The families of tags in which editors, hooks, monitors and programs that host an agent add to a prompt. */
const ADDED_BLOCK =
  /(?<=(?:^|>)<)(?:ide_\w+|system[-_](?!reminder)\w+|[a-z][\w-]{0,40}-(?:event|notification|hook))(?=[\s>])/gm;
const MOST_ADDED = 50;

/** Parts a prompt into the person's words and, if there is any, what a client added to them. */
export function splitAddedBlocks(said: string): { words: string; added?: Pick<Entry, "kind" | "name" | "body"> } {
  const names = [...new Set(said.match(ADDED_BLOCK)?.slice(0, MOST_ADDED))];
  const words = withoutBlocks(said, names);
  if (words === said) return { words };
  return { words, added: { kind: "client", name: names.join(", "), body: said.replace(words.trim(), "").trim() } };
}
