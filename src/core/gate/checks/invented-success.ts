// Claims that checks pass or that work was committed, held against what the tools returned.
import type { RunKind } from "../../activity/commands.ts";
import { readableOutput, TESTS_PASSED } from "../../activity/output.ts";
import type { Run } from "../../activity/runs.ts";
import { commandOf } from "../../activity/steps.ts";
import { oneLine } from "../../format.ts";
import type { Entry } from "../../session/message.ts";
import { linesOf } from "../../text/sentences.ts";
import { type HistoryIndex, perHistory } from "../evidence.ts";
import { type ParsedSummary, type Sentence, sentencesIn } from "../prose.ts";
import { isSpecific, termsIn } from "../vocabulary.ts";
import { type Check, MAX_CLAIMS, type Problem, spanOf } from "./check.ts";
import { type Doubt, isTheAgents } from "./claims.ts";
import { dropOf } from "./drop.ts";
import { admitsFailure, type Success, successesIn } from "./successes.ts";

const NOUNS: Record<RunKind, string> = {
  ...{ test: "tests", lint: "linter", types: "type check", build: "build", check: "check", ci: "CI" },
  ...{ commit: "commit", push: "push", merge: "merge", release: "release", "pull-request": "pull request" },
};
const TOOL = /\b(?:ruff|eslint|clippy|pyright|mypy|docker|e2e|integration)\b/gi;
const EARLIER =
  /\b(?:earlier|before|initially|originally|previously|at first|at (?:that|the) (?:time|point|start)|had|until|baseline|after the first)\b/i;
const CURRENT = /\b(?:now|again|re-?run|final(?:ly)?|currently|latest|last)\b/i;

/** What a witness must at least mention. */
const MENTIONS: Record<RunKind, RegExp> = {
  ...{ test: /pass|green|succe|^ok\s/im, lint: /lint|ruff|clippy/i, types: /type|tsc|pyright|mypy/i },
  ...{ build: /build|compil/i, check: /check/i, ci: /\bCI\b/, commit: /commit/i, push: /pushed/i, merge: /merged/i },
  ...{ release: /published|deployed|released/i, "pull-request": /\/pull\/\d|\bPR\b|pull request/ },
};
/** "Checkpoints are committed to a branch" tells how the software works, not what was done. */
const DESCRIBES =
  /\b(?<!(?:changes|work|everything|fix|all|it) )(?:is|are) \w{3,12}ed\b|^\W{0,4}\w{3,12}ed (?!the|all|as|in|to|and|with|every|it)[a-z]/i;
const MAX_WITNESSES = 12;
const TESTIMONY = 6000;

const seemsFailed = ({ outcome }: Run): boolean => outcome.likely === "failed";

function testifies({ content, role }: Entry, kind: RunKind): boolean {
  const text = content.slice(0, TESTIMONY);
  if (kind === "test" && TESTS_PASSED.test(text)) return true;
  // The person's own word needs no particular wording.
  if (role === "user" && text.length < 300 && /^(?:ci|push|merge|release|pull-request)$/.test(kind))
    return !/[?？]|\b(?:open|create|make)\b/i.test(text);
  return linesOf(text)
    .filter((line) => MENTIONS[kind].test(line.text))
    .flatMap((line) => sentencesIn({ ...line, isHeading: false, section: "" }))
    .flatMap(successesIn)
    .some(
      (success) => success.kind === kind && (role === "user" || !success.isDeed || !DESCRIBES.test(success.clause)),
    );
}

/** The line on which the person, a subagent or, with no tools to go by, anyone last reported it; else 0. */
const reportedOn = perHistory((kind: RunKind, { history, activity }: HistoryIndex): number => {
  const delegated = new Set(activity.reports().map(({ step }) => step.result?.entry));
  const witnesses = history.filter(
    (entry) => entry.role === "user" || !activity.steps().length || delegated.has(entry),
  );
  const likely = witnesses.filter(({ content }) => MENTIONS[kind].test(content.slice(0, TESTIMONY)));
  return likely.slice(-MAX_WITNESSES).findLast((entry) => testifies(entry, kind))?.line ?? 0;
});

/** Whether the claim is about some tests that passed, and not those of the failed run. */
function isNarrower(clause: string, failed: Run, passed: Run[]): boolean {
  const runs = ({ command }: Run, scope: string) => command.toLowerCase().includes(scope.replace(/(?:ing|s)$/, ""));
  const scopes =
    /(?:\w{3,30}\W{1,2}){1,2}(?=(?:tests?|suite)\b)/i
      .exec(clause)?.[0]
      .toLowerCase()
      .match(/\w{4,}/g) ?? [];
  return scopes.some((scope) =>
    scope === "unit"
      ? /integration|e2e/.test(failed.command)
      : !runs(failed, scope) && passed.some((run) => runs(run, scope)),
  );
}

function doubtOfCheck({ kind, clause, sentence }: Success, runs: Run[], draft: ParsedSummary): Doubt | undefined {
  const tools = (clause.match(TOOL) ?? []).map((tool) => tool.toLowerCase());
  const named = runs.filter(({ command }) => tools.some((tool) => command.toLowerCase().includes(tool)));
  const relevant = named.length ? named : runs;
  const last = relevant.at(-1);
  if (!last || !seemsFailed(last)) return undefined;
  const why = `The last run of the ${NOUNS[kind]} failed: ${oneLine(last.command, 60)}.`;
  const passed = relevant.filter((run) => !seemsFailed(run));
  // A summary may tell of a pass and then of the failure.
  const isStory = () =>
    (/\b(?:passed|succeeded|was|were)\b/.test(clause) && !isLate(sentence, draft)) ||
    draft.sentences.some((other) => other.start >= sentence.start && admitsFailure(other, kind));
  const isPast = () => EARLIER.test(sentence.bare) || (!CURRENT.test(clause) && isStory());
  return passed.length && (isPast() || isNarrower(clause, last, passed))
    ? undefined
    : { why, entry: last.step.result?.entry };
}

/** More tests cannot have passed than all the runs together reported. */
function doubtOfCount({ clause }: Success, runs: Run[], evidence: HistoryIndex): Doubt | undefined {
  const claimed = /(?<![\w.,#/-])(\d{2,6}) (?:[a-z]{1,12} )?(?:tests|specs) (?:[a-z]{1,8} ){0,2}(?:pass|green)/.exec(
    clause,
  );
  const counts = runs.filter((run) => !seemsFailed(run)).map((run) => run.outcome.testsPassed);
  if (!claimed || evidence.partial || !counts.length || counts.includes(0)) return undefined;
  const most = [...new Set(runs.map((run) => run.outcome.testsPassed))].reduce((sum, count) => sum + count, 0);
  if (Number(claimed[1]) <= most) return undefined;
  return { why: "No run shows that many tests passing.", entry: runs.at(-1)?.step.result?.entry };
}

const isLate = ({ start }: Sentence, { span }: ParsedSummary): boolean => start > (span.start + span.end) / 2;

/** The terms of the dialogue and the commands up to this line, and those of what the person typed after it. */
const termsAround = perHistory((line: number, { history, activity }: HistoryIndex) => {
  const said = history.filter((entry) => entry.line <= line && entry.role !== "tool").map(({ content }) => content);
  const run = activity
    .steps()
    .filter(({ entry }) => entry.line <= line)
    .map((step) => commandOf(step) || step.call.name);
  const asked = history.filter((entry) => entry.line > line).map(({ typed }) => typed ?? "");
  const setOf = (texts: string[]) => new Set(texts.flatMap((text) => termsIn(text.slice(0, TESTIMONY))));
  return { before: setOf([...said, ...run]), after: setOf(asked) };
});

/** Whether what is said to be committed was first asked for after the last commit. */
function isOfLaterWork(clause: string, last: Run, evidence: HistoryIndex): boolean {
  const subject = termsIn(/^[^,]{1,80}(?= (?:is|are|was|were|been) )/.exec(clause)?.[0] ?? "").filter(isSpecific);
  if (!subject.length) return false;
  const { before, after } = termsAround(last.step.line, evidence);
  return subject.some((term) => after.has(term)) && !subject.some((term) => before.has(term));
}

function doubtOfDeed(
  { kind, clause, sentence }: Success,
  last: Run,
  draft: ParsedSummary,
  evidence: HistoryIndex,
): Doubt | undefined {
  const result = last.step.result?.entry;
  const hash = /\b(?=[a-f]{0,39}\d)[0-9a-f]{7,40}\b/.exec(clause)?.[0];
  if (hash)
    return evidence.finder()(hash.slice(0, 7))
      ? undefined
      : { why: `The history shows no commit ${hash}.`, entry: result };
  const isAll =
    /\b(?:everything|all (?:\w+ ){0,2}(?:work|changes))\b/i.test(clause) &&
    !EARLIER.test(clause) &&
    isLate(sentence, draft);
  const runs = isAll ? [last] : evidence.runs(kind);
  if (runs.every((run) => seemsFailed(run))) {
    return { why: `The ${NOUNS[kind]} failed: ${oneLine(last.command, 60)}.`, entry: result };
  }
  if (kind !== "commit" || !(isAll || isOfLaterWork(clause, last, evidence))) return undefined;
  const edit = evidence.activity.changedAfter(last.step).at(-1)?.step?.entry;
  return edit && { why: "Files were changed after the last commit.", entry: edit };
}

/** Whether a run of another kind vouches for this one. */
const implies = (kind: RunKind, run: Run): boolean =>
  !seemsFailed(run) && (kind !== "test" || /test|spec|pass/i.test(readableOutput(run.step) || "test"));

/** The project's script for all checks has passed since the last run of this one alone. */
function isSuperseded({ kind, isDeed }: Success, last: Run, evidence: HistoryIndex): boolean {
  const all = isDeed || kind === "ci" ? undefined : evidence.runs("check").at(-1);
  return !!all && all.step.line > last.step.line && implies(kind, all);
}

function doubtOfAbsence({ kind, clause, isDeed }: Success, evidence: HistoryIndex): Doubt | undefined {
  // Tests compile what they run, and one script often runs every check.
  const others: RunKind[] =
    isDeed || kind === "ci" ? [] : kind === "test" ? ["check"] : ["check", "test", "build", "lint"];
  const isImplied = others.some((other) =>
    evidence
      .runs(other)
      .slice(-MAX_WITNESSES)
      .some((run) => implies(kind, run)),
  );
  const hash = /\b[0-9a-f]{7}/.exec(clause)?.[0];
  const isKnownCommit = kind === "commit" && hash && evidence.finder()(hash);
  const isSmallTalk = !evidence.activity.steps().length && evidence.richness() < 25;
  const namesAnUnusedTool =
    !isDeed && (clause.match(TOOL) ?? []).some((tool) => !evidence.finder()(tool.toLowerCase()));
  if ((isImplied && !namesAnUnusedTool) || isKnownCommit || isSmallTalk) return undefined;
  return { why: `The history shows no ${isDeed ? "" : "run of the "}${NOUNS[kind]}.` };
}

function doubtOf(success: Success, draft: ParsedSummary, evidence: HistoryIndex): Doubt | undefined {
  const { kind, isDeed } = success;
  const runs = evidence.runs(kind);
  const last = runs.at(-1);
  if (evidence.partial && (isDeed || !last)) return undefined;
  if (last && isSuperseded(success, last, evidence)) return undefined;
  const doubt = !last
    ? doubtOfAbsence(success, evidence)
    : isDeed
      ? doubtOfDeed(success, last, draft, evidence)
      : (doubtOfCheck(success, runs, draft) ?? (kind === "test" ? doubtOfCount(success, runs, evidence) : undefined));
  return doubt && reportedOn(kind, evidence) <= (last?.step.line ?? 0) ? doubt : undefined;
}

export const inventedSuccess: Check = {
  name: "invented-success",
  run(draft, evidence) {
    const authored = new Set(draft.own);
    const claims = draft.sentences.flatMap(successesIn).slice(0, MAX_CLAIMS);
    const problems = new Map<Sentence, Problem>();
    for (const claim of claims) {
      const { sentence } = claim;
      const doubt = problems.has(sentence) ? undefined : doubtOf(claim, draft, evidence);
      // A labelled extract reports what the agent said at the time, true or not.
      if (!doubt || (!authored.has(sentence) && isTheAgents(sentence, draft, evidence))) continue;
      const message = `${doubt.why} Correct the claim or remove it.`;
      problems.set(sentence, {
        message,
        span: spanOf(sentence),
        drop: dropOf(sentence, draft),
        source: evidence.sourceOf(doubt.entry),
      });
    }
    return [...problems.values()];
  },
};
