import { basename, dirname, join } from "node:path";
import { count, type Json, object, text, tryParse } from "../../core/json.ts";
import { tokensIn } from "../../core/session/message.ts";
import type { PrefixPart } from "../../core/session/transcript.ts";
import { readText } from "../../files/documents.ts";
import { scanRecords } from "../../files/records.ts";
import type { Identity, Session, Source } from "../agent.ts";
import { currentFolder } from "../discovery.ts";
import { withTools } from "../tools/reader.ts";
import { describeUnknownShape, describeUntested } from "../versions.ts";
import { FORMAT_VERSION, isSubagents, PROMPT, REPLY, strangeShape, TESTED_VERSION, toEvent } from "./events.ts";
import { WORKSPACE_FILE } from "./home.ts";
import { EventReplay, type RecordedUsage } from "./replay.ts";
import { copilotTools } from "./tools.ts";
import { foldRecords, undoRecords } from "./write.ts";

/** After one of these, no reply is still to come for a usage record. */
const SETTLES_USAGE = new Set([REPLY, PROMPT, "assistant.turn_end", "session.shutdown", "session.resume"]);

export async function read({ file, head, start, stop }: Source): Promise<Session> {
  const opening = head.records.find(({ type }) => type === "session.start");
  const header = object(opening?.data);
  const firstCwd = text(object(header.context).cwd);
  const replay = new EventReplay();
  const known: Pick<Identity, "model" | "window" | "cwd"> = {};
  let lastId: string | null = null;
  let strange: string | undefined;
  // A call's usage is stored before its reply. Until that has come, the next read has to start from the usage.
  let waiting: { recorded: RecordedUsage; offset: number } | undefined;
  let offset = start;
  let prefixParts: PrefixPart[] = [];

  function take(record: Json, line: number, end: number): void {
    const event = toEvent(record, line);
    const { type, data } = event;
    lastId = text(record.id) || lastId;
    if (event.id && !isSubagents(record)) {
      strange ??= strangeShape(event);
      replay.take(event, record, waiting?.recorded);
      const usage = object(type === "session.usage_record" && data.usage);
      if (usage.interactionType === "conversation-agent") {
        waiting = { recorded: readUsage(usage), offset };
        known.window = count(usage.maxPromptTokens) || undefined;
      } else if (SETTLES_USAGE.has(type)) waiting = undefined;
      const model = type === REPLY && !record.foldcheckCopyOf ? data.model : (data.newModel ?? data.selectedModel);
      known.model = text(model) || known.model;
      if (type === "system.message")
        prefixParts = [{ name: "System prompt", tokens: tokensIn(text(data.content)), line }];
      if (type === "session.resume") known.cwd = text(object(data.context).cwd);
    }
    offset = end;
  }

  const { end, broken } = await scanRecords(file, take, start, stop);
  replay.endRewrite();
  if (start && replay.needsStart) return read({ file, head, start: 0 });
  return {
    ...withTools(replay.timeline.finish(false), copilotTools, firstCwd || undefined),
    ...known,
    prefixParts,
    file,
    id: text(header.sessionId) || basename(dirname(file)),
    cwd: await currentFolder(firstCwd, known.cwd),
    title: await readName(join(dirname(file), WORKSPACE_FILE)),
    span: { start, end: waiting?.offset ?? end },
    broken,
    torn: replay.isTorn,
    readOnly: whyReadOnly(header),
    untested: describeUntested("Copilot CLI", text(header.copilotVersion), TESTED_VERSION),
    unknownShape: describeUnknownShape("Copilot CLI", strange),
    fold: async (fold) => ({ append: foldRecords(replay, lastId, fold) }),
    undo: async (compaction, mark) => ({ append: undoRecords(replay, lastId, compaction, mark) }),
  };
}

function readUsage({ model, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Json): RecordedUsage {
  const cache = { cacheRead: count(cacheReadTokens), cacheWrite: count(cacheWriteTokens) };
  return {
    promptTokens: count(inputTokens) || undefined,
    usage:
      cacheReadTokens === undefined
        ? undefined
        : { model: text(model) || undefined, ...cache, output: count(outputTokens) },
  };
}

function whyReadOnly({ vscodeVersion, context, version }: Json): string | undefined {
  if (vscodeVersion) return "This is a transcript that Copilot Chat keeps for hooks, and no agent resumes from it.";
  if (!context) return "This file does not start as a Copilot CLI session does, so it may be another program's.";
  if (count(version) <= FORMAT_VERSION) return undefined;
  return `This session is in version ${count(version)} of Copilot CLI's format, which needs a newer Foldcheck.`;
}

/** A name of several lines is a first prompt, which the session itself has. */
async function readName(workspaceFile: string): Promise<string | undefined> {
  const value = /^name: ([^|>].*?)\r?$/m.exec(await readText(workspaceFile).catch(() => ""))?.[1];
  if (value?.startsWith('"')) return text(tryParse(value)) || undefined;
  return value?.startsWith("'") ? value.slice(1, -1).replaceAll("''", "'") : value;
}
