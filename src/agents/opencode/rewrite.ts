// What our plug-in has to change in a request, so that the agent sends the context that the reader gives.
import type { Attachment, Entry, ToolCall } from "../../core/session/message.ts";
import type { OwnMessage } from "./replay.ts";

/** A message of ours, or one that the agent no longer hands to its plug-ins. */
export interface AddedMessage {
  id: string;
  role: "user" | "assistant";
  text: string;
  attachments: Attachment[];
  calls: (ToolCall & { output: string; attachments: Attachment[] })[];
}

export interface Rewrite {
  /** The ids of the messages to leave out, which are the oldest. */
  dropped: string[];
  /** What goes in their place. */
  added: AddedMessage[];
}

function groupMessages(entries: Entry[]): AddedMessage[] {
  const messages: AddedMessage[] = [];
  for (const { id, role, content: text, attachments = [], toolCalls = [], toolCallId } of entries) {
    if (role === "tool") {
      const call = messages.at(-1)?.calls.find((each) => each.id === toolCallId);
      if (call) Object.assign(call, { output: text, attachments });
    } else if (text || toolCalls.length || attachments.length) {
      const calls = toolCalls.map((call) => ({ ...call, output: "[Tool execution was interrupted]", attachments: [] }));
      messages.push({ id, role: role === "assistant" ? role : "user", text, attachments, calls });
    }
  }
  return messages;
}

/** The newest messages that both have in common stay as the agent has them, and so do its own instructions. */
export function planRewrite(context: Entry[], own: OwnMessage[]): Rewrite {
  const wanted = context.filter(({ isPrefix }) => !isPrefix);
  const given = own.filter(({ entries }) => !entries[0]?.isPrefix);
  let end = wanted.length;
  const lastDropped = given.findLastIndex(({ entries }) => {
    const start = end - entries.length;
    if (!entries.every(({ id }, at) => wanted[start + at]?.id === id)) return true;
    end = start;
    return false;
  });
  return { dropped: given.slice(0, lastDropped + 1).map(({ id }) => id), added: groupMessages(wanted.slice(0, end)) };
}

export const hasAttachments = ({ added }: Rewrite): boolean =>
  added.some((message) => [message, ...message.calls].some(({ attachments }) => attachments.length));
