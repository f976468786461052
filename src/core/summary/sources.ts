// A request often only points at the task: "fix issue 412", "follow PLAN.md". This finds the text that it pointed at.
import { type Call, callsIn, commandsOf, editedPath, hasSucceeded } from "../facts/calls.ts";
import { outputOf } from "../facts/output.ts";
import { object, text } from "../json.ts";
import { type Entry, isPrompt } from "../session/message.ts";
import { clip, quoteLine, readsAsWriting } from "./quote.ts";
import { bullet } from "./sections.ts";

const FIRST_ENTRIES = 40;
const RECENT_ENTRIES = 400;
const SHORTEST = 400;
const LONGEST = 3000;
/** A number, a path, an address or a ticket's key. */
const REFERENCE = /(?<![\w./-])(?:\w+(?:(?:[./-]|:\/\/)\w+){1,20}|\d{2,})/g;

/** Gives, for a number of characters, the first such text and the newest, as far as they fit. */
export function sourceBullets(history: readonly Entry[]): (room: number) => string[] {
  const references = [history.find(isPrompt), history.findLast(isPrompt)].flatMap(
    (entry) => entry?.typed?.slice(0, 600).match(REFERENCE) ?? [],
  );
  const isSource = (call: Call) =>
    references.some((reference) => targetOf(call).includes(reference)) &&
    hasSucceeded(call) &&
    !editedPath(call) &&
    outputOf(call.result).length >= SHORTEST &&
    readsAsWriting(outputOf(call.result));
  const found = [
    callsIn(history.slice(0, FIRST_ENTRIES)).find(isSource),
    callsIn(history.slice(-RECENT_ENTRIES)).findLast(isSource),
  ];
  const [first, newest] = found.map((call) => outputOf(call?.result).slice(0, SHORTEST));
  if (first === newest) found.pop();
  const sources = new Map(
    found.flatMap((call) => (call ? [[quoteLine(targetOf(call), 120), outputOf(call.result)]] : [])),
  );

  return (room) => {
    const shown = [...sources].slice(room < LONGEST ? -1 : 0);
    const each = Math.floor(room / shown.length);
    return shown.flatMap(([target, output]) => {
      const length = Math.min(LONGEST, each - target.length - 30);
      const item = length >= SHORTEST && bullet(`From ${target}`, clip(output, length).text);
      return item && item.length < each ? [item] : [];
    });
  };
}

/** What a call fetches: a document, an address, or a short command's output. Code can be read again. */
function targetOf(call: Call): string {
  const { url, file_path, filePath, path } = object(call.args);
  const file = text(file_path ?? filePath ?? path);
  const command = commandsOf(call).join("; ");
  const fetches = command.length <= 200 && /\b(?:show|view|curl)\b|\b(?:cat|sed) .*\.(?:md|txt|rst)\b/.test(command);
  return text(url) || (/\.(?:md|txt|rst)$/.test(file) ? file : fetches && !/\bgit show\b/.test(command) ? command : "");
}
