// `recall` and `show`: the history, folded or not.
import { InputError } from "../core/errors.ts";
import type { Entry } from "../core/session/message.ts";
import * as search from "../core/session/recall.ts";
import { authorOf, nothingAt, storedAt, storedText } from "../core/session/stored.ts";
import { locateSession, openSession } from "../engine/status.ts";
import { type RunCommand, warnOfReading } from "./command.ts";

const roleOf = (entry: Entry) => (entry.isSummary ? "summary" : entry.role);

/** The text is indented, so that none of it can pose as a heading of ours. */
const block = (entry: Entry, text: string): string =>
  `Line ${entry.line}, ${authorOf(entry)}:\n${text.replace(/^/gm, "  ")}`;

export const recall: RunCommand = async ([file = "", ...words], flags) => {
  const query = words.join(" ").trim();
  if (!query) throw new InputError("The query is empty.");
  const { session } = await openSession(await locateSession(file));
  const hits = search.recall(session.history, query, flags.limit ?? 10);
  const json = hits.map(({ entry, excerpt }) => ({ line: entry.line, role: roleOf(entry), text: excerpt }));
  const lines = hits.map(({ entry, excerpt }) => block(entry, excerpt));
  return { json, lines: lines.length ? lines : ["No message matches."] };
};

export const show: RunCommand = async ([file = ".", line], flags) => {
  const { around } = flags;
  if (line !== undefined && !/^0*[1-9]\d*$/.test(line))
    throw new InputError(`LINE counts from 1, so "${line}" is none.`);
  if (line === undefined && around !== undefined) throw new InputError("--around needs a LINE.");
  const { session } = await openSession(await locateSession(file));
  warnOfReading(session);
  const { history } = session;
  const entries = line ? storedAt(history, Number(line), around) : history;
  if (line && !entries.length) throw new InputError(nothingAt(history, Number(line)));
  return {
    json: entries.map((entry) => ({
      line: entry.line,
      role: roleOf(entry),
      text: storedText(entry),
      typed: entry.typed,
    })),
    lines: flags.json ? [] : entries.map((entry) => block(entry, storedText(entry))),
  };
};
