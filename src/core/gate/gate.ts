import type { Fact, FoldedHistory } from "../facts/fact.ts";
import type { Entry } from "../session/message.ts";
import { type Check, MIN_PROSE } from "./checks/check.ts";
import { continuation } from "./checks/continuation.ts";
import { cutOff } from "./checks/cut-off.ts";
import { language, speaksEnglish } from "./checks/language.ts";
import { loop } from "./checks/loop.ts";
import { NON_ANSWERS } from "./checks/non-answers.ts";
import { record } from "./checks/record.ts";
import { subject } from "./checks/subject.ts";
import { empty, fileList, reasoningOnly } from "./checks/substance.ts";
import { replay, toolMarkup } from "./checks/voice.ts";
import { checkClaims } from "./claims/claims.ts";
import { gatherEvidence, type HistoryIndex, type Sources } from "./evidence.ts";
import { type FactCheck, type Finding, type Judgement, verdictOf } from "./judgement.ts";
import { describeLoss, prepareFactChecks } from "./kept.ts";
import { type ParsedSummary, parseSummary } from "./prose.ts";
import { checkSaving, checkTail } from "./structure.ts";

interface GateOptions {
  material: FoldedHistory;
  facts: Fact[];
  /** Removes the fixed text that agents put around their summaries. */
  unwrap(summary: string): string;
  /** The uncalibrated size of the context that the summary replaces. */
  replacedTokens: number;
  /** The tail that is kept. */
  contextAfter?: readonly Entry[];
  sources?: Sources;
}

/** Each says that the text is no summary. Only one is reported: the first that is certain, else the first. */
const DIAGNOSES: Check[] = [reasoningOnly, replay, toolMarkup, fileList, empty, loop, ...NON_ANSWERS];
/** The same, but they compare words, and so say nothing of a text in another language. */
const IN_ONE_LANGUAGE: Check[] = [continuation, subject];
/** Faults in what is otherwise a summary. All are reported. */
const FAULTS: Check[] = [cutOff, record];

/** Returns the judge of summaries of this material. What it learns of the history is kept between calls. */
export function prepareGate(input: GateOptions): (summary: string) => Judgement {
  const { material, facts, unwrap, replacedTokens, contextAfter = [], sources = {} } = input;
  const evidence = gatherEvidence(material, facts, contextAfter, sources);
  const checkFacts = prepareFactChecks(facts);
  const tail = checkTail(contextAfter, material.history);

  return (summary) => {
    const draft = parseSummary(summary, unwrap);
    const checked = checkFacts(draft);
    const faults = [...checkProse(draft, evidence), ...tail, ...checkSaving(summary, replacedTokens)];
    const losses = checked.filter(({ fact, status }) => fact.mustKeep && status === "missing").map(lossOf);
    return {
      verdict: verdictOf([...faults, ...losses]),
      findings: [...faults, ...losses],
      facts: checked,
      unchecked: describeUnchecked(evidence),
      committable: draft.length >= MIN_PROSE && !tail.length,
    };
  };
}

function describeUnchecked(evidence: HistoryIndex): string | undefined {
  if (evidence.hasUnseenStart) {
    return "Names, quotations, approvals and changes were not checked, since this history starts in mid-conversation.";
  }
  if (evidence.partial) return "Claims of changes were not checked, since the older steps were not at hand.";
  return speaksEnglish(evidence) ? undefined : "Approvals were not checked, since that check knows only English.";
}

function checkProse(draft: ParsedSummary, evidence: HistoryIndex): Finding[] {
  const run = ({ name, run }: Check): Finding[] =>
    [run(draft, evidence) || []].flat().map(({ certain, ...problem }) => ({
      check: name,
      severity: certain ? "error" : "warning",
      span: draft.span,
      ...problem,
    }));
  let doubt: Finding | undefined;
  const foreign = run(language);
  for (const check of foreign.length ? DIAGNOSES : [...DIAGNOSES, ...IN_ONE_LANGUAGE]) {
    const [finding] = run(check);
    if (finding?.severity === "error") return [finding];
    doubt ??= finding;
  }
  // Beside a doubt about the whole prose, doubts about its sentences would only be noise.
  const faults = [...foreign, ...FAULTS.flatMap(run), ...checkClaims(draft, evidence)];
  const errors = faults.filter(({ severity }) => severity === "error");
  return [...errors, ...(doubt ? [doubt] : faults.filter((fault) => !errors.includes(fault)))];
}

function lossOf({ fact }: FactCheck): Finding {
  const message = describeLoss(fact);
  const advice = "Restore it, or accept the loss.";
  return { check: "missing-fact", severity: "warning", message, advice, factId: fact.id, source: fact.source };
}
