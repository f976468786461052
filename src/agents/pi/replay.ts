// Rebuilds history and context from Pi's tree of entries, as Pi does on load.
import { count, type Json, object, text } from "../../core/json.ts";
import { lazy } from "../../core/memo.ts";
import type { Entry } from "../../core/session/message.ts";
import { type Mark, readMark, Timeline, type Transcript } from "../../core/session/transcript.ts";
import { makeEntryWith, readExtras, textOf } from "../content.ts";
import { readEntry } from "./entries.ts";
import { readSystemMessage } from "./system-prompt.ts";

export interface PiNode {
  id: string;
  parent: string;
  line: number;
  entry?: Entry;
  compaction?: { firstKept: string; mark?: Mark };
  system?: Json;
  edit?: { target: string; replacement: unknown };
}

/** `index` counts records, the header being 0. Format 1 has no ids, so there an entry's id is its index. */
export function toNode(record: Json, index: number, line: number, hasIds: boolean): PiNode {
  const id = hasIds ? text(record.id) : String(index);
  const parent = hasIds ? text(record.parentId) : index > 1 ? String(index - 1) : "";
  const node: PiNode = { id, parent, line, entry: readEntry(record, id, line), system: readSystemMessage(record) };
  if (record.type === "compaction") {
    const firstKept = hasIds ? text(record.firstKeptEntryId) : String(count(record.firstKeptEntryIndex));
    node.compaction = { firstKept, mark: readMark(record.foldcheck ?? object(record.details).foldcheck) };
  } else if (record.type === "context_edit") {
    node.edit = { target: text(record.targetId), replacement: record.replacement };
  }
  return node;
}

export function replay(path: PiNode[]): Transcript {
  const timeline = new Timeline();
  const indexOf = lazy(() => new Map(path.map((node, index) => [node.id, index])));
  const edits = new Map<string, unknown>();
  const edited = (entries: Entry[]) =>
    entries.flatMap((entry) => (edits.has(entry.id) ? replaced(entry, edits.get(entry.id)) : entry));

  path.forEach(({ id, parent, entry, compaction, edit }, index) => {
    // A session that continues another opens with a compaction that replaced nothing.
    const isOpening = !parent && compaction?.firstKept === id;
    if (edit) {
      edits.set(edit.target, edit.replacement);
      timeline.edit(edited(timeline.context));
    } else if (entry && compaction && !isOpening) {
      const { firstKept, mark } = compaction;
      const kept = path
        .slice(indexOf().get(firstKept) ?? index, index)
        .flatMap((node) => (node.entry && !node.compaction ? node.entry : []));
      // An undo repeats the summary that was in force before, or holds a placeholder if none was.
      const undone = mark?.undoes ? timeline.compactionWithId(mark.undoes) : undefined;
      const summary = undone
        ? undone.before.filter((old) => old.isSummary && !kept.some(({ id }) => id === old.id))
        : [entry];
      const record = { id, line: entry.line, time: entry.time, summary: entry.content, mark };
      timeline.replace(record, edited([...summary, ...kept]));
    } else if (entry) {
      timeline.add(entry);
    }
  });
  return timeline.finish(!!path[0]?.parent);
}

function replaced(entry: Entry, replacement: unknown): Entry[] {
  if (!replacement) return [];
  const { content } = object(replacement);
  return [
    makeEntryWith(
      { ...entry, content: textOf(content), attachments: undefined, thinkingTokens: undefined },
      readExtras(content),
    ),
  ];
}
