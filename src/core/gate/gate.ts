import type { Fact, FactKind, FoldedHistory } from "../facts/fact.ts";
import { oneLine } from "../format.ts";
import type { Entry } from "../session/message.ts";
import { type Check, MIN_PROSE } from "./checks/check.ts";
import { continuation } from "./checks/continuation.ts";
import { inventedApproval } from "./checks/invented-approval.ts";
import { inventedChange } from "./checks/invented-change.ts";
import { inventedFile } from "./checks/invented-file.ts";
import { inventedInstruction } from "./checks/invented-instruction.ts";
import { inventedSuccess } from "./checks/invented-success.ts";
import { inventedWords } from "./checks/invented-words.ts";
import { language } from "./checks/language.ts";
import { cutOff, loop } from "./checks/mechanics.ts";
import { noConversation, providerError, refusal } from "./checks/non-answers.ts";
import { recordedFiles, recordedWords } from "./checks/record.ts";
import { aboutItself, generic, otherSession } from "./checks/subject.ts";
import { empty, fileList, reasoningOnly } from "./checks/substance.ts";
import { replay, toolMarkup } from "./checks/voice.ts";
import { gatherEvidence, type HistoryIndex } from "./evidence.ts";
import type { FactCheck, Finding, Judgement } from "./judgement.ts";
import { prepareFactChecks } from "./kept.ts";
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
}

/** Each says that the text is no summary of this history. The first to apply is the diagnosis, so the most telling lead. */
const DIAGNOSES: Check[] = [
  ...[reasoningOnly, replay, toolMarkup, fileList, empty, loop, providerError, refusal, noConversation],
  ...[language, continuation, aboutItself, otherSession, generic],
];
/** Faults in what is otherwise a summary. All are reported. */
const FAULTS: Check[] = [
  cutOff,
  inventedFile,
  inventedChange,
  inventedWords,
  inventedInstruction,
  inventedApproval,
  inventedSuccess,
  recordedWords,
  recordedFiles,
];

/** Returns the judge of summaries of this material. What it learns of the history is kept between calls. */
export function prepareGate(input: GateOptions): (summary: string) => Judgement {
  const { material, facts, unwrap, replacedTokens, contextAfter = [] } = input;
  const evidence = gatherEvidence(material, facts);
  const checkFacts = prepareFactChecks(facts);
  const tail = checkTail(contextAfter, material.history);

  return (summary) => {
    const draft = parseSummary(summary, unwrap, evidence);
    const checked = checkFacts(draft);
    const errors = [...checkProse(draft, evidence), ...tail, ...checkSaving(summary, replacedTokens)];
    const losses = checked.filter(({ fact, status }) => fact.mustKeep && status === "missing").map(lossOf);
    return {
      verdict: errors.length ? "fail" : losses.length ? "lossy" : "pass",
      findings: [...errors, ...losses],
      facts: checked,
      committable: draft.length >= MIN_PROSE && !tail.length,
    };
  };
}

function checkProse(draft: ParsedSummary, evidence: HistoryIndex): Finding[] {
  const run = ({ name, run }: Check): Finding[] =>
    [run(draft, evidence) || []]
      .flat()
      .map((problem) => ({ check: name, severity: "error", span: draft.span, ...problem }));
  for (const check of DIAGNOSES) {
    const findings = run(check);
    if (findings.length) return findings;
  }
  return FAULTS.flatMap(run);
}

const LOSSES: Record<FactKind, string> = {
  pin: "A pin is not quoted",
  note: "A line that you added to an earlier summary is missing",
  supplied: "A line that a summary file added is missing",
  words: "Your words are missing",
  plan: "The approved plan is missing",
  file: "A changed file is missing",
  task: "An open task is missing",
  failure: "An unresolved failure is missing",
  decision: "A decision is missing",
};

function lossOf({ fact }: FactCheck): Finding {
  const message = `${LOSSES[fact.kind]}: "${oneLine(fact.text, 120)}".`;
  const advice = "Restore it, or accept the loss.";
  return { check: "missing-fact", severity: "warning", message, advice, factId: fact.id, source: fact.source };
}
