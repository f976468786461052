// Changes all the text that a message holds, as masking and striking out do.
import { isObject } from "../json.ts";
import type { Entry } from "./message.ts";
import { isTextDocument } from "./stored.ts";

/** Fields that hold no session text. Every other string is changed, so a new field cannot be forgotten. */
const STRUCTURAL = new Set(["id", "role", "kind", "session", "toolCallId", "tools", "attachments"]);

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((each) => mapStrings(each, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, mapStrings(each, change)]));
}

/** The entry with each of its texts changed, those of its calls and of its attached text documents included. */
export function mapEntryText(entry: Entry, change: (text: string) => string): Entry {
  const fields = Object.entries(entry).map(([key, value]) => [
    key,
    STRUCTURAL.has(key) || key === "toolCalls" ? value : mapStrings(value, change),
  ]);
  return {
    ...Object.fromEntries(fields),
    toolCalls: entry.toolCalls?.map((call) => ({ ...call, args: mapStrings(call.args, change) })),
    attachments: entry.attachments?.map((attachment) => {
      const { name, location, data = "" } = attachment;
      const named = { ...attachment, name: name && change(name), location: location && change(location) };
      if (!isTextDocument(attachment)) return named;
      return { ...named, data: Buffer.from(change(Buffer.from(data, "base64").toString())).toString("base64") };
    }),
  };
}
