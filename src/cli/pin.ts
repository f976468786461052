import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../core/errors.ts";
import { type Pin, readFolderPins, readPins, setPin } from "../engine/compact.ts";
import { DEFAULT_CONFIG } from "../engine/config.ts";
import { canonical, findCurrentSession, locateSession, readFromEnd } from "../engine/status.ts";
import type { RunCommand } from "./command.ts";

/** One word that is shaped like a path, a session's file or the start of an id. */
const LIKE_A_SESSION = /^(?:\S*[\\/]\S*|\S+\.(?:jsonl?|zst|db#\S+)|[\da-f][\da-f-]{5,}|ses_\w+)$/i;

/** A lone operand is the text, unless it names a session. One that only looks like a session is reported as missing. */
async function splitOperands([first = ".", second]: string[]): Promise<[place: string, text?: string]> {
  if (second !== undefined || existsSync(first) || LIKE_A_SESSION.test(first)) return [first, second];
  const file = /^[\w-]{4,}$/.test(first) && (await locateSession(first).catch(() => undefined));
  return file ? [file] : [".", first];
}

/** Whose pins these are. A folder can have pins before it has a session. */
async function findOwner(place: string, isForWorkspace?: boolean) {
  if (
    isForWorkspace &&
    statSync(place, { throwIfNoEntry: false })?.isDirectory() &&
    !(await findCurrentSession(place))
  ) {
    const folder = await canonical(place);
    return { owner: folder, read: () => readFolderPins([folder]) };
  }
  const file = await locateSession(place);
  const { identity } = await readFromEnd(file, DEFAULT_CONFIG);
  const owner = isForWorkspace ? await canonical(identity.cwd ?? dirname(file)) : file;
  return { owner, file, read: (): Promise<Pin[]> => readPins(identity) };
}

export const pin: RunCommand = async (operands, flags) => {
  const [place, text] = await splitOperands(operands);
  if (text === undefined && flags.remove) throw new InputError("--remove needs the text of the pin.");
  const { owner, file, read } = await findOwner(place, flags.workspace);
  if (text !== undefined) {
    if (!text.trim()) throw new InputError("A pin needs text.");
    const existing = (await read()).find((each) => each.text === text.trim());
    if (flags.remove && !existing) throw new InputError("This session has no such pin.");
    await setPin((flags.remove && existing) || { owner, text }, !flags.remove);
  }
  const json = (await read()).map((each) => ({
    text: each.text,
    scope: each.owner === file ? "session" : "workspace",
  }));
  return { json, lines: json.length ? json.map(({ text, scope }) => `${scope}: ${text}`) : ["Nothing is pinned."] };
};
