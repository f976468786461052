// Holds claims that something was changed against the edits that the tools recorded.
import { classifyCommands } from "../../activity/commands.ts";
import { commandOf, hasFailed, type Step, wasRefused } from "../../activity/steps.ts";
import { oncePer } from "../../memo.ts";
import { editOf } from "../../session/tool-use.ts";
import { argumentText } from "../../text/call-text.ts";
import { baseName } from "../../text/paths.ts";
import { type HistoryIndex, perHistory } from "../evidence.ts";
import { covers } from "../exchanges.ts";
import { isSpecific, termsIn } from "../vocabulary.ts";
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
  const mayHave = (step: Step) =>
    ((argumentText(step.call).includes(name) || (step.action.kind === "subagent" && prints(step))) &&
      mayChange(step)) ||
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

/** Work that was asked for after the last change, and had not come up before, cannot be done yet. */
function verifyWork(clause: string, evidence: HistoryIndex): Challenge | undefined {
  const terms = termsIn(clause).filter(isSpecific);
  const { all } = evidence.exchanges();
  const isLate = (line: number) => line > lastWork(evidence);
  const asked = terms.length > 1 && all.find(({ said, line }) => isLate(line) && covers(terms, [said]) >= 0.5);
  if (!asked || !evidence.activity.steps().length) return undefined;
  const earlier = all.flatMap(({ said, offer, line }) =>
    isLate(line) ? (line <= asked.line ? [[offer]] : []) : [[said, offer]],
  );
  if (earlier.some((passages) => covers(terms, passages) >= covers(terms, [asked.said]))) return undefined;
  return { check, why: "Nothing has been changed since the person asked for this.", entry: asked.said.entry };
}

const REFUSED = /\b(?:refus|reject|denied|declin|interrupt|revert)/i;

/** `voice` is the whole prose, which may tell in another sentence that the change did not come about. */
export function verifyChange(claim: ChangeClaim, sentence: string, voice: string, evidence: HistoryIndex) {
  if (evidence.partial || FAILS.test(sentence) || REFUSED.test(sentence)) return undefined;
  const { path, mentioned, clause } = claim;
  if (path) {
    const challenge = verifyFile(baseName(path), evidence);
    return challenge?.certain && REFUSED.test(voice) ? { ...challenge, certain: false } : challenge;
  }
  // Only a claim that says outright that a file was changed can be certainly false.
  const [first, ...others] = mentioned.map((file) => verifyFile(baseName(file), evidence));
  return first && others.every(Boolean) ? { ...first, certain: false } : verifyWork(clause, evidence);
}
