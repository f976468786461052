// `recall` and `show`: the history, folded or not.
import { existsSync } from "node:fs";
import { InputError } from "../core/errors.ts";
import { explain } from "../core/explain-error.ts";
import { lineLabel } from "../core/record/labels.ts";
import { labelSpeaker } from "../core/session/history-tools.ts";
import type { Entry } from "../core/session/message.ts";
import * as search from "../core/session/recall.ts";
import { nothingAt, storedAt, storedText } from "../core/session/stored.ts";
import { DEFAULT_CONFIG } from "../engine/config.ts";
import { resolvePlace, resolveSource, type SessionHits, searchSessions } from "../engine/history.ts";
import { locateSession, openSession } from "../engine/status.ts";
import { printable, type RunCommand, warn, warnOfReading } from "./command.ts";
import type { Flags } from "./options.ts";

const USUAL_HITS = 10;

const toJson = ({ line, session, role, isSummary }: Entry, text: string) => ({
  line,
  session,
  role: isSummary ? "summary" : role,
  text,
});

/** The text is indented, so that none of it can pose as a heading of ours. */
const toBlock = (entry: Entry, text: string): string =>
  `L${lineLabel(entry).slice(1)}, ${labelSpeaker(entry)}:\n${text.replace(/^/gm, "  ")}`;

/** The session's history, and the name of the source that `--session` asks for. */
async function openHistory(given: string, flags: Flags) {
  const { session } = await openSession(await locateSession(given));
  warnOfReading(session);
  const source = resolveSource(session, flags.session);
  if (source === null) throw new InputError(`This session does not continue "${flags.session}".`);
  return { history: session.history, source };
}

export const recall: RunCommand = async (operands, flags) => {
  // With --all, the first of several words is a place only if it exists. Without, it may be a session's id.
  const [first = "", second] = operands;
  const hasPlace =
    second === undefined ? /\.jsonl?$/.test(first) && existsSync(first) : !flags.all || existsSync(first);
  const [given = ".", ...words] = hasPlace ? operands : [".", ...operands];
  const query = words.join(" ").trim();
  if (!query) throw new InputError("The query is empty.");
  if (flags.all) return recallAll(given, query, flags);
  const { history, source } = await openHistory(given, flags);
  const searched = source ? history.filter(({ session }) => session === source) : history;
  const hits = search.recall(searched, query, flags.limit ?? USUAL_HITS);
  return {
    json: hits.map(({ entry, excerpt }) => toJson(entry, excerpt)),
    lines: hits.length ? hits.map(({ entry, excerpt }) => toBlock(entry, excerpt)) : ["No message matches."],
  };
};

/** People see each session's hits as they are found. JSON has to be one value, so it holds the best of all. */
async function recallAll(given: string, query: string, flags: Flags) {
  if (flags.session) throw new InputError("Give --all or --session, not both.");
  const { folder, file } = await resolvePlace(given);
  const workspace = (file && (await openSession(file)).session.cwd) || folder;
  const scope = { workspaces: [workspace], chatGlobs: DEFAULT_CONFIG.chatGlobs };
  const report = (error: unknown, file: string) => warn(`${file} was not searched. ${explain(error)}`);
  const { limit = 5 * USUAL_HITS } = flags;
  const found: SessionHits[] = [];
  let left = limit;
  // A few of a session's hits show whether it is the one, and `recall FILE` gives more.
  for await (const each of searchSessions(scope, query, { report, enough: Math.max(100, 4 * limit) })) {
    found.push(each);
    if (flags.json) continue;
    const shown = each.hits.slice(0, Math.min(3, left));
    const heading = `${each.file} (${each.agent.name}, ${new Date(each.modified).toLocaleDateString("sv")})`;
    console.log(printable([heading, ...shown.map(({ entry, excerpt }) => toBlock(entry, excerpt)), ""].join("\n")));
    left -= shown.length;
    if (!left) return { json: [], lines: ["Older sessions were not searched. --limit asks for more hits."] };
  }
  const json = found
    .flatMap(({ file, agent, hits }) => hits.map((hit) => ({ ...hit, file, agent: agent.id })))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ entry, excerpt, file, agent }) => ({ ...toJson(entry, excerpt), file, agent }));
  return { json, lines: found.length ? [] : [`No message of a session in ${workspace} matches.`] };
}

export const show: RunCommand = async (operands, flags) => {
  const [first = "."] = operands;
  const isLine = operands.length === 1 && /^\d{1,7}$/.test(first) && !existsSync(first);
  const [given = ".", line] = isLine ? [".", first] : operands;
  const { around } = flags;
  if (line !== undefined && !/^0*[1-9]\d*$/.test(line))
    throw new InputError(`LINE counts from 1, so "${line}" is none.`);
  if (line === undefined && around !== undefined) throw new InputError("--around needs a LINE.");
  const { history, source } = await openHistory(given, flags);
  const entries = line
    ? storedAt(history, Number(line), around, source)
    : history.filter(({ session }) => !source || session === source);
  if (line && !entries.length) throw new InputError(nothingAt(history, Number(line), source));
  return {
    json: entries.map((entry) => ({
      ...toJson(entry, storedText(entry)),
      typed: entry.typed,
      attachments: entry.attachments?.map((attachment) => (line ? attachment : { ...attachment, data: undefined })),
    })),
    lines: flags.json ? [] : entries.map((entry) => toBlock(entry, storedText(entry))),
  };
};
