// Holds claims that something was changed against the edits that the tools recorded.
import { classifyCommands } from "../../activity/commands.ts";
import { commandOf, hasFailed, type Step, wasRefused } from "../../activity/steps.ts";
import { oncePer } from "../../memo.ts";
import { editOf } from "../../session/tool-use.ts";
import { argumentText } from "../../text/call-text.ts";
import { baseName } from "../../text/paths.ts";
import { type HistoryIndex, perHistory } from "../evidence.ts";
import type { Challenge, ChangeClaim } from "./claim.ts";
import { FAILS } from "./find-state.ts";

const check = "invented-change";
/** Package managers and generators write these without naming them. */
const WRITTEN_BY_TOOLS = /lock|^(?:package\.json|go\.(?:mod|sum)|(?:Cargo|pyproject)\.toml)$/;

/** Whether a step can have changed what no edit shows. */
const mayChange = (step: Step): boolean =>
  step.action.kind === "subagent" ||
  step.action.kind === "other" ||
  (!wasRefused(step) &&
    classifyCommands(commandOf(step)).some(({ isIncidental, kinds }) => !isIncidental && !kinds.length));

const verifyFile = perHistory((name: string, { activity }): Challenge | undefined => {
  const steps = activity.steps();
  const isNamed = (path: string) => path.endsWith(name) && baseName(path) === name;
  if (!steps.length || WRITTEN_BY_TOOLS.test(name) || activity.files().some(({ path }) => isNamed(path)))
    return undefined;
  const prints = ({ result }: Step) => result?.output.includes(name);
  // A document can hold files of its own, as listings.
  const editsAnother = ({ action }: Step) => editOf(action)?.changes.every(({ path }) => !isNamed(path));
  const mayHave = (step: Step) =>
    ((argumentText(step.call).includes(name) || (step.action.kind === "subagent" && prints(step))) &&
      (mayChange(step) || editsAnother(step))) ||
    (/\bgit (?:status|diff|commit|show)\b/.test(commandOf(step)) && prints(step));
  if (steps.some(mayHave)) return undefined;
  const edits = steps.filter(({ action }) => editOf(action)?.changes.some(({ path }) => isNamed(path)));
  if (edits.some((step) => !hasFailed(step) && !wasRefused(step))) return undefined;
  const entry = edits.at(-1)?.result?.entry;
  if (entry) return { check, why: `Every attempt to change ${name} failed or was refused.`, certain: true, entry };
  const read = steps.findLast(({ action }) => action.kind === "read" && action.paths.some(isNamed))?.entry;
  return {
    check,
    why: `The history shows no change to ${name}${read ? ", which was only read" : ""}.`,
    entry: read,
    shown: name,
  };
});

/** The line after which the agent only looked and talked. */
export const lastWork = oncePer(({ activity }: HistoryIndex): number => {
  const last = activity.steps().findLast((step) => editOf(step.action) || mayChange(step));
  return Math.max(
    last?.line ?? 0,
    ...activity
      .files()
      .slice(-1000)
      .map(({ step }) => step?.line ?? 0),
  );
});

const REFUSED = /\b(?:refus|reject|denied|declin|interrupt|revert)/i;

/** `voice` is the whole prose, which may tell in another sentence that the change did not come about. */
export function verifyChange(claim: ChangeClaim, sentence: string, voice: string, evidence: HistoryIndex) {
  if (evidence.partial || FAILS.test(sentence) || REFUSED.test(sentence)) return undefined;
  const challenge = verifyFile(baseName(claim.path), evidence);
  return challenge?.certain && REFUSED.test(voice) ? { ...challenge, certain: false } : challenge;
}
