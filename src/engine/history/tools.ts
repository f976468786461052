// Answers `recall` and `read` for every front end, and decides which sessions a caller may reach.
import { joinOpening } from "../../agents/open.ts";
import { InputError } from "../../core/errors.ts";
import { oneLine } from "../../core/format.ts";
import { oncePer } from "../../core/memo.ts";
import { answerFromHistory, type HistoryAnswer, type HistoryQuestion } from "../../core/session/history-tools.ts";
import type { Entry } from "../../core/session/message.ts";
import { canonical } from "../../files/paths.ts";
import type { Config } from "../config.ts";
import { readConfig } from "../stored-config.ts";
import { type History, readHistory } from "./cache.ts";
import { findInWorkspace } from "./workspace.ts";

export interface ToolOptions {
  /** Overrides the person's setting. */
  reach?: Config["historyReach"];
  /** The session is not the caller's own, so it is masked. */
  isForeign?: boolean;
}

const maskOnce = oncePer(async (history: Entry[]) =>
  (await import("../../core/secrets/mask-history.ts")).maskHistory(history),
);

/**
 * The name of the source that `wanted` stands for, `undefined` for the session itself, and `null` for neither.
 * Throws if it is a source that is gone.
 */
export function resolveSource({ id, file, continues }: Pick<History, "id" | "file" | "continues">, wanted = "") {
  const sources = continues?.sources ?? [];
  const isNamed = (each: { id: string; file: string }) => each.file === wanted || each.id.startsWith(wanted);
  if (!wanted) return undefined;
  const source = sources.find(({ name }) => name === wanted) ?? (isNamed({ id, file }) || sources.find(isNamed));
  if (source === true) return undefined;
  if (source?.isGone) throw new InputError(`Session ${source.name} is gone: it was in ${source.file}.`);
  return source?.name ?? null;
}

/** The first line of the answer says which session it is about. */
export async function answerHistoryTool(
  own: History,
  question: HistoryQuestion,
  { reach, isForeign }: ToolOptions = {},
): Promise<HistoryAnswer> {
  const wanted = question.session?.trim();
  const source = resolveSource(own, wanted);
  if (source !== null) return answerAbout(own, question, source, isForeign);
  if ((reach ?? (await readConfig()).historyReach) !== "workspace" || !own.cwd) {
    const names = own.continues?.sources.map(({ name }) => name).join(", ");
    throw new InputError(
      `"${wanted}" is neither this session nor one that it continues${names ? ` (${names})` : ""}. Leave out \`session\` for its own history. Only the user can allow more, with the setting foldcheck.historyReach.`,
    );
  }
  const other = await readHistory(await findInWorkspace(await canonical(own.cwd), wanted ?? ""));
  return answerAbout(other, question, undefined, true);
}

/** For a new chat that its editor has not saved yet. It reaches only the sessions that its opening continues. */
export async function answerForOpening(opening: string, question: HistoryQuestion): Promise<HistoryAnswer> {
  const { history, continues } = await joinOpening(opening);
  const source = resolveSource({ id: "", file: "", continues }, question.session?.trim());
  if (!source)
    throw new InputError("This chat has not been saved yet, so only the session that it continues can be read.");
  return answerFromHistory(history, question, source);
}

async function answerAbout(session: History, question: HistoryQuestion, source?: string, isMasked = false) {
  const { agent, id, file, title, history } = session;
  const { text, attachments } = answerFromHistory(isMasked ? await maskOnce(history) : history, question, source);
  // A title can hold a secret too.
  const about = isMasked
    ? ", with secrets masked"
    : title
      ? `, "${oneLine(title, 60).replace(/\p{Surrogate}/gu, "")}"`
      : "";
  const heading = source
    ? `Session ${source}, which this one continues`
    : `Session ${id} (${agent.name}${about}), in ${file}`;
  return { text: `${heading}\n\n${text}`, attachments };
}
