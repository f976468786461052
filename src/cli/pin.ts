import { dirname } from "node:path";
import { InputError } from "../core/errors.ts";
import { readPins, setPin } from "../engine/compact.ts";
import { canonical, DEFAULT_SETTINGS, locateSession, readFromEnd } from "../engine/status.ts";
import type { RunCommand } from "./command.ts";

export const pin: RunCommand = async ([given = ".", text], flags) => {
  if (text === undefined && flags.remove) throw new InputError("--remove needs the text of the pin.");
  const file = await locateSession(given);
  const { identity } = await readFromEnd(file, DEFAULT_SETTINGS);
  if (text !== undefined) {
    if (!text.trim()) throw new InputError("A pin needs text.");
    const owner = flags.workspace ? await canonical(identity.cwd ?? dirname(file)) : file;
    const existing = (await readPins(identity)).find((each) => each.text === text.trim());
    if (flags.remove && !existing) throw new InputError("This session has no such pin.");
    await setPin((flags.remove && existing) || { owner, text }, !flags.remove);
  }
  const json = (await readPins(identity)).map(({ text, owner }) => ({
    text,
    scope: owner === file ? "session" : "workspace",
  }));
  return { json, lines: json.length ? json.map(({ text, scope }) => `${scope}: ${text}`) : ["Nothing is pinned."] };
};
