// Holds claims about checks and commits against what the tools recorded.
import { choosesTests, classifyCommands, isCheckKind, type RunKind } from "../../activity/commands.ts";
import type { Run } from "../../activity/runs.ts";
import { commandOf } from "../../activity/steps.ts";
import { oneLine } from "../../format.ts";
import { oncePer } from "../../memo.ts";
import type { Entry } from "../../session/message.ts";
import { linesOf, sentencesOf } from "../../text/sentences.ts";
import type { Piece } from "../../text/spans.ts";
import { type HistoryIndex, perHistory } from "../evidence.ts";
import { sentencesIn } from "../prose.ts";
import type { Challenge, OutcomeClaim } from "./claim.ts";
import { FAILS, stateClaimed } from "./find-state.ts";
import { lastWork } from "./verify-change.ts";

/** What each kind of run is called, and what a line that tells of one must hold. */
const KINDS: Record<RunKind, [noun: string, sign: RegExp]> = {
  test: ["run of the tests", /test|suite|テスト|测试/i],
  lint: ["run of the linter", /lint|ruff|clippy|biome/i],
  types: ["type check", /type.?check|tsc|pyright|mypy/i],
  build: ["build", /build|compil|ビルド/i],
  check: ["run of the checks", /check/i],
  ci: ["run of CI", /\bCI\b/],
  commit: ["commit", /commit|コミット|提交/i],
  push: ["push", /push|プッシュ|推送/i],
  merge: ["merge", /merge/i],
  release: ["release", /publish|deploy|releas/i],
  "pull-request": ["pull request", /\bPR\b|pull request/i],
};
/** A claim with nothing in it that could narrow it to some tests, some files or some moment. */
const UNQUALIFIED =
  /^(?:\W|\d|\b(?:and|all|the|full|whole|is|are|was|were|has|have|been|now|still|fail\w{0,3}|not|never|yet|(?:re-?)?run|tests?|suite|lint|linter|build|type.?check|changes|work|everything|pass\w{0,3}|green|clean|succe\w{1,7}|committed|pushed)\b)*$/i;
/** A claim that is expressly about the work as it stands, or about an earlier stage of it. */
const PRESENT = /\b(?:now|currently|still|re-?r[ua]n|again|latest)\b/i;
const EARLIER = /\b(?:earlier|had(?! no)|initially|before|until|at that \w{1,8})\b/i;
const WHOLE = /\b(?:full|whole|entire)\b/i;
const MAX_REPORTS = 20;
const REPORT_LENGTH = 6000;

const isUnmistakable = ({ clause, mayBeTarget }: OutcomeClaim): boolean => !mayBeTarget && UNQUALIFIED.test(clause);
const seemsFailed = ({ outcome }: Run): boolean => outcome.likely === "failed";
const toolIn = (clause: string) => /\b(?:ruff|eslint|clippy|pyright|mypy)\b/i.exec(clause)?.[0].toLowerCase() ?? "";

const suiteRuns = oncePer(({ activity }: HistoryIndex) =>
  activity.runs("test").filter(({ command }) => !choosesTests(command)),
);

/** The runs of a claim's kind. Of the whole suite, a run of chosen tests says nothing. */
const runsMeant = ({ kind, clause }: Pick<OutcomeClaim, "kind" | "clause">, evidence: HistoryIndex): Run[] =>
  kind === "test" && WHOLE.test(clause) ? suiteRuns(evidence) : evidence.activity.runs(kind);

const ending = (how: string, { kind, command, outcome, step }: Run) => ({
  why: `The last ${KINDS[kind][0]} ${how}: ${oneLine(command, 60)}.`,
  entry: step.result?.entry,
  shown: [oneLine(command, 80), ...outcome.printed].join("\n"),
});

/** The messages in which someone tells what happened: the person, the agent and its subagents. */
const listReporters = oncePer(({ history, activity }: HistoryIndex): Entry[] => {
  const reports = new Set(activity.reports().map(({ entry }) => entry));
  return history.filter((entry) => entry.content && (entry.role !== "tool" || reports.has(entry)));
});

/** The newest of them that report a success of this kind. */
const findSuccessReports = perHistory((kind: RunKind, evidence) =>
  listReporters(evidence)
    .filter(({ content }) => KINDS[kind][1].test(content.slice(0, REPORT_LENGTH)))
    .slice(-MAX_REPORTS)
    .filter(({ content }) =>
      linesOf(content.slice(0, REPORT_LENGTH))
        .filter(({ text }) => KINDS[kind][1].test(text))
        .flatMap((line) => sentencesIn({ ...line, isHeading: false, section: "" }))
        .flatMap(stateClaimed)
        .some((claim) => claim.type === "outcome" && claim.kind === kind && claim.state === "succeeded"),
    ),
);

/** What the rest of the summary does to a claim. */
export interface ClaimContext {
  /** No later sentence makes a claim of this kind, so it gives the state and not a stage on the way. */
  isLast: boolean;
  /** The whole prose, and its part from this sentence on. */
  voice: string;
  rest: string;
}

function verifyAbsent(claim: OutcomeClaim, evidence: HistoryIndex): Challenge | undefined {
  const { kind, clause } = claim;
  // Tests compile what they run, and one script often runs every check.
  const others: RunKind[] =
    !isCheckKind(kind) || kind === "ci" ? [] : kind === "test" ? ["check"] : ["check", "build", "test"];
  const isImplied =
    evidence.finder()(toolIn(clause)) &&
    others.some((other) => evidence.activity.runs(other).some((run) => !seemsFailed(run)));
  const isOlderCommit = kind === "commit" && /\b[0-9a-f]{7}/.test(clause);
  if (evidence.partial || isImplied || isOlderCommit || findSuccessReports(kind, evidence).length) return undefined;
  const refused = evidence.activity
    .refused()
    .findLast((step) => classifyCommands(commandOf(step)).some(({ kinds }) => kinds.includes(kind)));
  if (!refused) return { check: "invented-success", why: `The history shows no ${KINDS[kind][0]}.` };
  const [why, entry] = [`The ${KINDS[kind][0]} was refused.`, refused.result?.entry];
  return { check: "invented-success", why, certain: isUnmistakable(claim), entry, shown: commandOf(refused) };
}

function verifySuccess(
  claim: OutcomeClaim,
  { isLast, voice, rest }: ClaimContext,
  evidence: HistoryIndex,
): Challenge | undefined {
  const { kind, clause } = claim;
  const all = evidence.activity.runs(kind);
  const chosen = all.at(-1);
  if (chosen && !evidence.partial && !runsMeant(claim, evidence).length) {
    return { check: "invented-success", ...ending("was of chosen tests, as was every other", chosen) };
  }
  const named = all.filter(({ command }) => command.includes(toolIn(clause)));
  const runs = named.length ? named : all;
  // A run that has not ended leaves the outcome before it standing.
  const last = runs.findLast(({ outcome }) => outcome.likely) ?? runs.at(-1);
  if (!last) return verifyAbsent(claim, evidence);
  const isLater = ({ line }: { line: number }) => line > last.step.line;
  const reports = () => findSuccessReports(kind, evidence).filter(isLater);

  if (!seemsFailed(last)) return undefined;
  const isCovered =
    isCheckKind(kind) && evidence.activity.runs("check").some((run) => isLater(run.step) && !seemsFailed(run));
  if (isCovered || reports().some(({ role }) => role !== "assistant")) return undefined;
  const hasPassed = evidence.partial || runs.some((run) => !seemsFailed(run));
  const admitsIn = (prose: string) => linesOf(prose).some(({ text }) => FAILS.test(text) && KINDS[kind][1].test(text));
  const admits = admitsIn(voice);
  const isPast = /ed\b|\bw(?:as|ere)\b/.test(clause);
  // After an earlier pass, a summary may be telling of that one, or of other tests than those that failed.
  const isCurrent = PRESENT.test(clause) || !(EARLIER.test(clause) || (isPast ? admits : admitsIn(rest)));
  if (hasPassed && !(isCheckKind(kind) && isLast && isCurrent)) return undefined;
  const isSettled = !hasPassed || (!admits && !isPast && !evidence.isInTail(last.step.entry));
  const certain =
    last === runs.at(-1) &&
    last.isSure &&
    last.outcome.status === "failed" &&
    isUnmistakable(claim) &&
    isSettled &&
    !reports().length &&
    !evidence.saidBy("user", clause);
  return {
    check: "invented-success",
    certain,
    ...ending(last === runs.at(-1) ? "failed" : "with a recorded end failed", last),
  };
}

/** Work that is given as failing or undone, when its last run succeeded and nothing was changed afterwards. */
function verifyOpen({ kind, state, clause }: OutcomeClaim, evidence: HistoryIndex): Challenge | undefined {
  // That some tests ran does not show that the one named here did.
  if (state === "not-done" && isCheckKind(kind) && !UNQUALIFIED.test(clause)) return undefined;
  const last = runsMeant({ kind, clause }, evidence).at(-1);
  const hasRun = state === "not-done" && isCheckKind(kind) && last?.outcome.likely;
  // What happened in the tail follows the summary, and corrects it.
  if (!last || !(hasRun || last.outcome.likely === "passed") || evidence.isInTail(last.step.entry)) return undefined;
  const isOutdated =
    evidence.activity.changedAfter(last.step).length > 0 ||
    (kind === "commit" && lastWork(evidence) > last.step.line) ||
    (kind === "push" && evidence.activity.runs("commit").some(({ step }) => step.line > last.step.line));
  const closing = listReporters(evidence).filter(({ line }) => line > last.step.line);
  const admits = ({ text }: Piece) =>
    state === "failing"
      ? FAILS.test(text) && !/\b(?:fix|resolv)/i.test(text)
      : /\bnot\b|n['’]t\b|\bun(?:committed|pushed|tracked)/.test(text);
  const isAdmitted = closing.some(({ content }) => sentencesOf(content.slice(0, REPORT_LENGTH)).some(admits));
  // A pass of some tests says nothing of others that failed just before.
  const recent = evidence.activity.runs(kind).slice(-3);
  const isOther = recent.some((run) => seemsFailed(run) && run.command !== last.command) && !UNQUALIFIED.test(clause);
  if (isAdmitted || (state === "failing" ? isOther : isOutdated)) return undefined;
  return { check: "outdated-state", ...ending(seemsFailed(last) ? "failed" : "succeeded", last) };
}

export function verifyOutcome(
  claim: OutcomeClaim,
  setting: ClaimContext,
  evidence: HistoryIndex,
): Challenge | undefined {
  if (claim.state === "succeeded") return verifySuccess(claim, setting, evidence);
  return setting.isLast ? verifyOpen(claim, evidence) : undefined;
}
