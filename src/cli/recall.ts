import { InputError } from "../core/errors.ts";
import * as search from "../core/session/recall.ts";
import { openSession, resolveAddress } from "../engine/status.ts";
import { numberFlag, type RunCommand } from "./command.ts";

export const recall: RunCommand = async ([file = "", ...words], flags) => {
  const query = words.join(" ").trim();
  if (!query) throw new InputError("The query is empty.");
  const { session } = await openSession(await resolveAddress(file));
  const hits = search.recall(session.history, query, numberFlag(flags, "limit", 1) ?? 10);
  const json = hits.map(({ entry: { line, role }, excerpt }) => ({ line, role, text: excerpt }));
  const lines = json.map(({ line, role, text }) => `Line ${line}, ${role}:\n${text.replace(/^/gm, "  ")}`);
  return { json, lines: lines.length ? lines : ["No message matches."] };
};
