import { InputError } from "../../core/errors.ts";
import { count, object, objects, text, tryParse } from "../../core/json.ts";
import { contextWithout, type Mark } from "../../core/session/transcript.ts";
import { readText } from "../../files/documents.ts";
import { canonical, storageOf } from "../../files/paths.ts";
import type { Session, Source } from "../agent.ts";
import { withTools } from "../tools/reader.ts";
import { querySession, type StoredSession } from "./queries.ts";
import { isExport } from "./recognise.ts";
import { replay } from "./replay.ts";
import { hasAttachments, planRewrite, type Rewrite } from "./rewrite.ts";
import { extendSideFile, NO_CHANGES, readSideFile, type SideFile, type StoredChange } from "./side-file.ts";
import { opencodeTools } from "./tools.ts";
import { hasPluginFile, isOwnDatabase, type Variant } from "./variants.ts";
import { toRow } from "./version-2.ts";

export interface OpenCodeSession extends Session {
  side: SideFile;
  /** What the plug-in has to change in the next request. */
  rewrite(): Rewrite;
}

async function readExport(file: string): Promise<StoredSession> {
  const document = object(tryParse(await readText(file)));
  if (!document.info) throw new InputError(`${file} starts like an OpenCode export, but is not valid JSON.`);
  const session = object(document.info);
  const rows = objects(document.messages).map((message) => {
    if (message.type) return toRow(message);
    const info = object(message.info);
    return { id: text(info.id), time: count(object(info.time).created), info, parts: objects(message.parts) };
  });
  return { session: { ...session, ...object(session.location) }, rows };
}

/** Without the plug-in, nothing would ever follow the side file. */
function explainReadOnly(variant: Variant, storage: string): string | undefined {
  const { id, name } = variant;
  if (!isOwnDatabase(variant, storage)) return `${name} does not use this file, so only a preview is possible here.`;
  if (hasPluginFile(variant)) return undefined;
  return `${name} takes a compaction only through Foldcheck's plug-in. Run "Connect agent", or: foldcheck companion install ${id}`;
}

export async function read(variant: Variant, { file, head }: Source): Promise<OpenCodeSession> {
  const storage = storageOf(file);
  const isExported = isExport(head.text);
  const stored = isExported ? await readExport(storage) : await querySession(storage, file.slice(storage.length + 1));
  const { session } = stored;
  const id = text(session.id);
  // Messages that the person has undone stay until the next prompt.
  const undoneAt = stored.rows.findIndex((row) => row.id === object(session.revert).messageID);
  const rows = undoneAt < 0 ? stored.rows : stored.rows.slice(0, undoneAt);
  const newest = rows.findLast(({ info }) => info.modelID && info.summary !== true)?.info;
  const side = isExported ? { path: "", ...NO_CHANGES } : await readSideFile(await canonical(storage), id);
  const readOnly = explainReadOnly(variant, storage);
  const { transcript, own } = replay(rows, side, !readOnly);
  const { context } = transcript;

  function store(foldcheck: Mark, fields: Partial<StoredChange> = {}) {
    if (readOnly) throw new InputError(readOnly);
    const unanswered = context.at(-1)?.role === "assistant" ? undefined : rows.at(-1)?.id;
    return extendSideFile(side, {
      changes: [{ foldcheck: { ...foldcheck }, time: Date.now(), unanswered, ...fields }],
    });
  }

  return {
    ...withTools(transcript, opencodeTools, text(session.directory)),
    file: isExported ? file : `${storage}#${id}`,
    id,
    cwd: text(session.directory) || undefined,
    title: text(session.title) || undefined,
    model: text(newest?.modelID) || undefined,
    provider: text(newest?.providerID) || undefined,
    // Nothing is ever appended, so every read is of the whole session.
    span: { start: 0, end: 0 },
    broken: rows.flatMap(({ info }, index) => (info.role ? [] : index + 1)),
    readOnly,
    side,
    rewrite: () => planRewrite(context, own),
    async fold({ cut, summary, mark }) {
      // A reply that is still arriving stays, since the summary cannot know its end.
      const last = rows.at(-1);
      const isArriving = last?.info.role === "assistant" && !object(last.info.time).completed;
      const folded = context.slice(0, cut).filter((entry) => !isArriving || entry.line < rows.length);
      return store(mark, { summary, through: folded.at(-1)?.id });
    },
    async undo(compaction, mark) {
      if (stored.generation === 2 && hasAttachments(planRewrite(contextWithout(transcript, compaction), own))) {
        throw new InputError(
          "OpenCode 2 lets no plug-in bring back the images and documents that its compaction removed.",
        );
      }
      return store(mark);
    },
  };
}
