import { stat } from "node:fs/promises";
import { InputError } from "../core/errors.ts";
import { explain } from "../core/explain-error.ts";
import { formatAge, oneLine } from "../core/format.ts";
import {
  canonical,
  collect,
  findSessions,
  LISTED_TOGETHER,
  placesSearched,
  readListed,
  type Status,
} from "../engine/status.ts";
import { type RunCommand, settingsFrom, warn } from "./command.ts";
import { fillOf } from "./status.ts";

const SHORT_ID = 8;

export const sessions: RunCommand = async ([folder = "."], flags) => {
  if (!(await stat(folder)).isDirectory()) throw new InputError(`${folder} is not a folder.`);
  const settings = settingsFrom(flags);
  const { glob } = flags;
  const scope = { workspaces: [await canonical(folder)], chatGlobs: glob ? [glob] : settings.chatGlobs };
  const report = (error: unknown, file: string) => warn(explain(error, file));
  const json = await collect(await findSessions(scope, report), LISTED_TOGETHER, async ({ file }) => {
    try {
      return [(await readListed(file, settings)).status];
    } catch (error) {
      report(error, file);
      return [];
    }
  });
  const lines = json.length
    ? rowsOf(json)
    : [
        `No session of ${scope.workspaces[0]} was found. Looked in:`,
        ...(await placesSearched(scope)).map((p) => `  ${p}`),
      ];
  return { json, lines };
};

function rowsOf(listed: Status[]): string[] {
  const ids = shortIds(listed.map(({ id }) => id));
  const width = listed.reduce((most, { id }) => Math.max(most, ids.get(id)?.length ?? 0), 0);
  return listed.map((each) => {
    const columns = [
      fillOf(each).padEnd(22),
      oneLine(ids.get(each.id) ?? "", 80).padEnd(width),
      formatAge(each.modified, Date.now()).padEnd(14),
      each.agent.padEnd(12),
      oneLine(each.title, 80),
    ];
    return `${columns.join("  ")}\n  ${each.file.replace(/\s/g, " ")}`;
  });
}

/** Each id's shortest start that no other has. Ids that hold a time often share their first characters. */
function shortIds(all: string[]): Map<string, string> {
  const sorted = [...new Set(all)].sort();
  const shorten = (id: string, index: number) => {
    let length = SHORT_ID;
    const neighbours = [sorted[index - 1], sorted[index + 1]];
    while (length < id.length && neighbours.some((other) => other?.startsWith(id.slice(0, length)))) length++;
    return id.slice(0, length);
  };
  return new Map(sorted.map((id, index) => [id, shorten(id, index)]));
}
