import { readFileSync, writeFileSync } from "node:fs";
import { commit } from "../../../src/engine/deliver.ts";
import { accepted, assertOutcome } from "../engine/helpers.js";

export const LAYOUTS = {
  lines: (messages) => messages.map((message) => `${JSON.stringify(message)}\n`).join(""),
  array: (messages) => JSON.stringify(messages),
  indented: (messages) => JSON.stringify({ title: 'The "tills" [{', messages }, null, 2),
};

export function save({ file }, messages, layout = "lines") {
  writeFileSync(file, LAYOUTS[layout](messages));
  return { file };
}

export function load({ file }) {
  const source = readFileSync(file, "utf8");
  if (source.startsWith("[")) return JSON.parse(source);
  return source.startsWith("{\n")
    ? JSON.parse(source).messages
    : source
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
}

export const logIn = (place, messages, layout) => save({ file: `${place.workspace}/chat.json` }, messages, layout);

export async function compact(log, changes) {
  const proposal = { ...(await accepted(log)), ...changes };
  assertOutcome(await commit(proposal), "committed");
  return proposal;
}
