// Rebuilds history and context from the active chain, as Qwen Code does on resume.
import { describeOriginal, type Entry } from "../../core/session/message.ts";
import { type Mark, Timeline, type Transcript } from "../../core/session/transcript.ts";
import { isOnlySummary, withoutBlocks } from "../../core/session/wrapper.ts";
import { originalsOf } from "../copies.ts";
import { ACKNOWLEDGEMENT, asSummary, OWN_ACKNOWLEDGEMENT } from "../parts.ts";
import { noteAnswers } from "../questions.ts";
import { type QwenMessage, type QwenNode, readMessage } from "./nodes.ts";

interface Around {
  before: QwenMessage[];
  after: QwenMessage[];
}

export interface QwenReplay {
  transcript: Transcript;
  /** The current context. */
  units: QwenMessage[];
  /** The context around each compaction, by its id. */
  around: Map<string, Around>;
}

const entriesOf = (units: QwenMessage[]): Entry[] => units.flatMap(({ entries }) => entries);

/** The context as it would be without the compaction. */
export function restored({ before, after }: Around, units: QwenMessage[]): QwenMessage[] {
  const known = new Set(entriesOf([...before, ...after]).map(({ id }) => id));
  return [...before, ...units.filter(({ entries }) => !entries.some(({ id }) => known.has(id)))];
}

export function replay(chain: QwenNode[]): QwenReplay {
  const timeline = new Timeline();
  const around = new Map<string, Around>();
  let units: QwenMessage[] = [];
  let reply: Entry | undefined;

  for (const [index, node] of chain.entries()) {
    const { id, line, time, unit, compression } = node;
    if (compression) {
      const { messages, mark } = compression;
      const undone = around.get(mark?.undoes ?? "");
      const after = messages.map((message, at) => readMessage(message, { id: `${id}:copy:${at}`, line, time }));
      const summary = adopt(entriesOf(after), entriesOf(undone ? restored(undone, units) : units), mark);
      if (summary || mark) {
        around.set(mark?.id ?? id, { before: units, after });
        timeline.replace({ id, line, time, summary: summary?.content ?? "", mark }, entriesOf(after));
      } else {
        // It also uses this record to clear old tool output, with no summary.
        timeline.edit(entriesOf(after));
      }
      units = [...after];
    } else if (unit && !isRetracted(unit, chain, index)) {
      units.push(unit);
      for (const entry of unit.entries) {
        if (entry.role === "assistant") reply = entry;
        else if (entry.role === "tool")
          noteAnswers(
            entry,
            reply?.toolCalls?.find((call) => call.id === entry.toolCallId),
          );
        timeline.add(entry);
      }
    }
  }
  const startsFolded = !!chain.find((node) => node.unit || node.compression)?.compression;
  return { transcript: timeline.finish(!!chain[0]?.parent || startsFolded), units, around };
}

function isRetracted({ entries: [entry] }: QwenMessage, chain: QwenNode[], index: number): boolean {
  if (!entry?.typed?.startsWith("/")) return false;
  return chain.find((node, at) => at > index && (node.unit || node.retracts))?.retracts === entry.content;
}

/** A prompt's copy has reminders that the original lacks, and a reply's may have lost its text. */
const identifyEntry = ({ role, content, toolCalls, toolCallId }: Entry): string =>
  `${role} ${toolCallId ?? toolCalls?.[0]?.id ?? withoutBlocks(content, ["system-reminder"]).trim()}`;

/** Gives each copy the identity of its original, and finds the summary that is new, if there is one. */
function adopt(copies: Entry[], originals: Entry[], mark: Mark | undefined): Entry | undefined {
  const isFold = !!mark && !mark.undoes;
  copies.forEach((entry, index) => {
    const opens =
      isOnlySummary(entry.content) || copies[index + 1]?.content === OWN_ACKNOWLEDGEMENT || (isFold && !index);
    const isStock = [ACKNOWLEDGEMENT, OWN_ACKNOWLEDGEMENT].includes(entry.content) && !entry.toolCalls?.length;
    if (entry.role === "user" ? opens : isStock && copies[index - 1]?.isSummary) asSummary(entry);
  });
  const summary = copies.find((entry) => entry.isSummary);
  const isRepeated = originals.some((entry) => entry.isSummary && entry.content === summary?.content);
  const isNew = isFold || (!mark && (!isRepeated || copies.length < originals.length));
  const pairs = originalsOf(isNew ? copies.filter((entry) => !entry.isSummary) : copies, originals, identifyEntry);
  for (const copy of copies) {
    const original = pairs.get(copy);
    // What has no original, such as files that it attaches again, the person did not type.
    copy.typed = original?.typed;
    if (original) Object.assign(copy, { id: original.id, line: original.line }, describeOriginal(original));
  }
  return isNew ? summary : undefined;
}
