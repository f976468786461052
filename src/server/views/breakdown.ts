// What fills a context, as the inspector lists it.
import { oneLine } from "../../core/format.ts";
import { object, strings } from "../../core/json.ts";
import {
  breakDownContext,
  type ContextPart,
  listActions,
  listFiles,
  relativePaths,
} from "../../core/session/breakdown.ts";
import type { Calibration } from "../../core/session/gauge.ts";
import type { Entry } from "../../core/session/message.ts";
import type { Session } from "../../engine/status.ts";
import type { MessageView, PartView } from "../../protocol/view.ts";
import { canChoose } from "./labels.ts";

/** How many of a part's messages are listed. */
const LARGEST = 12;

export function listParts(
  { prefixParts }: Session,
  context: Entry[],
  calibration: Calibration,
  total: number,
): PartView[] {
  return breakDownContext(context, calibration, total, prefixParts).map(({ kind, name, tokens, messages }) => {
    // No summary holds thinking or an image, and their ids are those of the words beside them.
    const choosable = kind === "thinking" || kind === "image" ? [] : messages;
    const ids = [...new Set(choosable.flatMap(({ entry }) => (canChoose(entry) ? entry.id : [])))];
    // Of a file, the agent needs only what it read last.
    const reads = messages.filter(
      ({ entry, call }) => kind === "file" && call && entry.tools?.action(call).kind === "read",
    );
    const newest = reads.sort((a, b) => b.entry.line - a.entry.line)[0]?.entry.id;
    return {
      kind,
      name,
      tokens,
      count: messages.length,
      choice: { keep: newest ? [newest] : ids, drop: ids },
      largest: messages.slice(0, LARGEST).map(toMessageView),
    };
  });
}

export function toMessageView(message: ContextPart["messages"][number]): MessageView {
  const { id, line } = message.entry;
  return { entryId: id, line, label: describeMessage(message), tokens: message.tokens };
}

function describeMessage({ entry, call }: ContextPart["messages"][number]): string {
  if (!call) return oneLine(entry.typed || entry.body || entry.content || "(no text)", 120);
  const subjects = listActions(entry, call).flatMap((action) =>
    action.kind === "command" && !action.patch
      ? action.command
      : listFiles(action).map((path) => `${call.name} ${path}`),
  );
  const args = typeof call.args === "string" ? [call.args] : strings(Object.values(object(call.args)));
  const text = subjects.join("; ") || [call.name, ...args].join(" ");
  return oneLine(relativePaths(text.slice(0, 1000), entry.tools?.project), 120);
}
