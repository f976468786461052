// A request often only points at the task: "fix issue 412", "follow PLAN.md". This finds the text that it pointed at.
import { readableOutput } from "../activity/output.ts";
import { commandOf, hasSucceeded, type Step } from "../activity/steps.ts";
import { readsAsWriting } from "../record/quote.ts";
import { type Entry, isPrompt } from "../session/message.ts";

const FIRST_STEPS = 20;
const RECENT_STEPS = 200;
const MOST_RECENT = 2;
const SHORTEST = 400;
/** A number, a path, an address or a ticket's key. */
const REFERENCE = /(?<![\w./-])(?:\w+(?:(?:[./-]|:\/\/)\w+){1,20}|\d{2,})/g;

/** The steps that fetched the newest such texts and the first, each text once. */
export function sourceSteps(history: readonly Entry[], steps: readonly Step[]): Step[] {
  const references = [history.find(isPrompt), history.findLast(isPrompt)].flatMap(
    (entry) => entry?.typed?.slice(0, 600).match(REFERENCE) ?? [],
  );
  const isSource = (step: Step) =>
    references.some((reference) => targetOf(step).includes(reference)) &&
    hasSucceeded(step) &&
    readableOutput(step).length >= SHORTEST &&
    readsAsWriting(readableOutput(step));
  const startOf = (step: Step) => readableOutput(step).slice(0, SHORTEST);
  const first = steps.slice(0, FIRST_STEPS).filter(isSource).slice(0, 1);
  const newest = steps.slice(-RECENT_STEPS).filter(isSource).slice(-MOST_RECENT).reverse();
  const found = [...newest, ...first];
  return found.filter((step) => found.find((other) => startOf(other) === startOf(step)) === step);
}

/** What a call fetches: a document, an address, or a short command's output. Code can be read again. */
function targetOf(step: Step): string {
  const [path = ""] = step.action.kind === "read" ? step.action.paths : [];
  const command = commandOf(step);
  const fetches = command.length <= 200 && /\b(?:show|view|curl)\b|\b(?:cat|sed) .*\.(?:md|txt|rst)\b/.test(command);
  if (/^https?:|\.(?:md|txt|rst)$/.test(path)) return path;
  return fetches && !/\bgit show\b/.test(command) ? command : "";
}
