// Puts OpenCode 2's messages into the form of version 1, so that one replay serves both.
import { count, type Json, object, objects, text } from "../../core/json.ts";
import { textOf } from "../content.ts";
import { endedResult } from "../tools/reader.ts";
import type { MessageRow } from "./messages.ts";

/** After a compaction, the kept messages are sent as text, with this much of each result. */
const KEPT_OUTPUT = 1250;

const UNSENT = /^(?:idle|\w+-switched)$/;

type Message = Pick<MessageRow, "info" | "parts">;

const said = (content: unknown): Json => ({ type: "text", text: content });
const injected = (content: unknown): Json => ({ ...said(content), synthetic: true });
const skillPart = ({ text, name, id }: Json): Json => ({ ...injected(text), skill: name ?? id });
const fromUser = (...parts: Json[]): Message => ({ info: { role: "user" }, parts });

function toPart(item: Json): Json {
  if (item.type !== "tool") return item;
  const { content, error, ...state } = object(item.state);
  const attachments = objects(content).filter(({ mime }) => mime);
  return {
    type: "tool",
    callID: item.id,
    tool: item.name,
    state: { ...state, output: error ? "" : textOf(content), error: object(error).message, attachments },
  };
}

/** Here one message is both the marker and the summary. A provider's own summary is encrypted. */
function compaction({ id, status, summary, metadata, native }: Json): Message {
  const marker = { type: "compaction", tail_start_id: object(metadata).keepID, outputLimit: KEPT_OUTPUT };
  const isEncrypted = !!object(native).messages;
  return {
    info: { role: "assistant", summary: true, parentID: id, finish: status === "completed", isEncrypted },
    parts: [marker, said(summary)],
  };
}

/** A command that the person ran. */
function shellRun({ command, output, exit }: Json): Message {
  const shown = text(object(output).output);
  const ending = typeof exit === "number" ? { command, ...endedResult(shown, exit !== 0, exit) } : undefined;
  return { info: { role: "user", ending }, parts: [injected(command), injected(shown)] };
}

function convert(message: Json): Message {
  switch (message.type) {
    case "user":
      return fromUser(
        ...objects(message.skills).map((skill) => skillPart(skill)),
        said(message.text),
        ...objects(message.files).map((file) => ({ ...file, type: "file" })),
      );
    case "assistant": {
      const { id: modelID, providerID } = object(message.model);
      const info = {
        role: "assistant",
        modelID,
        providerID,
        tokens: message.tokens,
        error: message.error,
        time: message.time,
      };
      return { info, parts: objects(message.content).map(toPart) };
    }
    case "compaction":
      return compaction(message);
    case "shell":
      if (object(message.metadata).background) return fromUser();
      return shellRun(message);
    case "synthetic":
      return fromUser(injected(message.text));
    case "skill":
      return fromUser(skillPart(message));
    // A change of the agent's own instructions.
    case "system":
      return { info: { role: "user", isSystem: true }, parts: [injected(message.text)] };
    default:
      return UNSENT.test(text(message.type)) ? fromUser() : fromUser(message);
  }
}

/** Every message has a time, so one without is damaged, and gets no role. */
export const toRow = (message: Json): MessageRow => ({
  id: text(message.id),
  time: count(object(message.time).created),
  ...(message.time ? convert(message) : { info: {}, parts: [] }),
});
