// A request often only points at the task: "fix issue 412", "follow PLAN.md". This finds the text that it pointed at.
import { readableOutput } from "../activity/output.ts";
import { commandOf, hasSucceeded, readSteps, type Step } from "../activity/steps.ts";
import { clip, quoteLine, readsAsWriting } from "../record/quote.ts";
import { bullet } from "../record/sections.ts";
import { type Entry, isPrompt } from "../session/message.ts";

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
  const isSource = (step: Step) =>
    references.some((reference) => targetOf(step).includes(reference)) &&
    hasSucceeded(step) &&
    readableOutput(step).length >= SHORTEST &&
    readsAsWriting(readableOutput(step));
  const found = [
    readSteps(history.slice(0, FIRST_ENTRIES)).find(isSource),
    readSteps(history.slice(-RECENT_ENTRIES)).findLast(isSource),
  ];
  const [first, newest] = found.map((step) => step && readableOutput(step).slice(0, SHORTEST));
  if (first === newest) found.pop();
  const sources = new Map(
    found.flatMap((step) => (step ? [[quoteLine(targetOf(step), 120), readableOutput(step)]] : [])),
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
function targetOf(step: Step): string {
  const [path = ""] = step.action.kind === "read" ? step.action.paths : [];
  const command = commandOf(step);
  const fetches = command.length <= 200 && /\b(?:show|view|curl)\b|\b(?:cat|sed) .*\.(?:md|txt|rst)\b/.test(command);
  if (/^https?:|\.(?:md|txt|rst)$/.test(path)) return path;
  return fetches && !/\bgit show\b/.test(command) ? command : "";
}
