// Holds claims about checks, commits and changed files against what the tools recorded.
import { classifyCommands, isCheckKind, type RunKind } from "../../activity/commands.ts";
import type { Run } from "../../activity/runs.ts";
import { commandOf, hasFailed, type Step, wasRefused } from "../../activity/steps.ts";
import { oneLine } from "../../format.ts";
import { oncePer } from "../../memo.ts";
import type { Entry } from "../../session/message.ts";
import { editOf } from "../../session/tool-use.ts";
import { baseName } from "../../text/paths.ts";
import { linesOf } from "../../text/sentences.ts";
import { type HistoryIndex, perHistory } from "../evidence.ts";
import { sentencesIn } from "../prose.ts";
import { isSpecific, termsIn } from "../vocabulary.ts";
import type { Challenge, ChangeClaim, OutcomeClaim } from "./claim.ts";
import { FAILS, stateClaimed } from "./find-state.ts";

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
  /^(?:\W|\d|\b(?:and|all|the|full|whole|is|are|was|were|has|have|been|now|not|never|yet|(?:re-?)?run|tests?|suite|lint|linter|build|type.?check|changes|work|everything|pass\w{0,3}|green|clean|succe\w{1,7}|committed|pushed)\b)*$/i;
const MAX_WITNESSES = 20;
const TESTIMONY = 6000;

const isUnmistakable = ({ clause, mayBeTarget }: OutcomeClaim): boolean => !mayBeTarget && UNQUALIFIED.test(clause);
const seemsFailed = ({ outcome }: Run): boolean => outcome.likely === "failed";
const shown = ({ command, outcome, step }: Run) => ({
  entry: step.result?.entry,
  shown: [oneLine(command, 80), ...outcome.printed].join("\n"),
});

/** The messages in which someone tells what happened: the person, the agent and its subagents. */
const witnessesIn = oncePer(({ history, activity }: HistoryIndex): Entry[] => {
  const reports = new Set(activity.reports().map(({ step }) => step.result?.entry));
  return history.filter((entry) => entry.content && (entry.role !== "tool" || reports.has(entry)));
});

/** The newest of them that report a success of this kind. */
const reportsOf = perHistory((kind: RunKind, evidence) =>
  witnessesIn(evidence)
    .filter(({ content }) => KINDS[kind][1].test(content.slice(0, TESTIMONY)))
    .slice(-MAX_WITNESSES)
    .filter(({ content }) =>
      linesOf(content.slice(0, TESTIMONY))
        .filter(({ text }) => KINDS[kind][1].test(text))
        .flatMap((line) => sentencesIn({ ...line, isHeading: false, section: "" }))
        .flatMap(stateClaimed)
        .some((claim) => claim.type === "outcome" && claim.kind === kind && claim.state === "succeeded"),
    ),
);

/** What the rest of the summary does to a claim. */
export interface Setting {
  /** No later sentence makes a claim of this kind, so it gives the state and not a stage on the way. */
  isLast: boolean;
  /** The whole prose. */
  voice: string;
}

function verifyAbsent(claim: OutcomeClaim, evidence: HistoryIndex): Challenge | undefined {
  const { kind, clause } = claim;
  // Tests compile what they run, and one script often runs every check.
  const others: RunKind[] =
    !isCheckKind(kind) || kind === "ci" ? [] : kind === "test" ? ["check"] : ["check", "build", "test"];
  const tool = /\b(?:ruff|eslint|clippy|pyright|mypy)\b/i.exec(clause)?.[0];
  const isImplied =
    (!tool || evidence.finder()(tool)) && others.some((other) => evidence.runs(other).some((run) => !seemsFailed(run)));
  const isOlderCommit = kind === "commit" && /\b[0-9a-f]{7}/.test(clause);
  if (evidence.partial || isImplied || isOlderCommit || reportsOf(kind, evidence).length) return undefined;
  const refused = evidence.activity
    .refused()
    .findLast((step) => classifyCommands(commandOf(step)).some(({ kinds }) => kinds.includes(kind)));
  if (!refused) return { check: "invented-success", why: `The history shows no ${KINDS[kind][0]}.` };
  const why = `The ${KINDS[kind][0]} was refused.`;
  return {
    check: "invented-success",
    why,
    certain: isUnmistakable(claim),
    entry: refused.result?.entry,
    shown: commandOf(refused),
  };
}

function verifySuccess(claim: OutcomeClaim, { isLast, voice }: Setting, evidence: HistoryIndex): Challenge | undefined {
  const { kind, clause } = claim;
  const all = evidence.runs(kind);
  const tool = /\b(?:ruff|eslint|clippy|pyright|mypy)\b/i.exec(clause)?.[0].toLowerCase() ?? "";
  const named = all.filter(({ command }) => command.includes(tool));
  const runs = named.length ? named : all;
  const last = runs.at(-1);
  if (!last) return verifyAbsent(claim, evidence);
  const isLater = ({ line }: { line: number }) => line > last.step.line;
  const reports = () => reportsOf(kind, evidence).filter(isLater);

  if (!seemsFailed(last)) {
    const isAll = /\b(?:everything|all (?:\w+ ){0,2}(?:work|changes)) (?:is|are|ha)/i.test(clause);
    const cameUpLater = (term: string) => isLater(evidence.exchanges().about([term])[0]?.said.entry ?? last.step);
    const isOfLaterWork = () => isAll || termsIn(clause).filter(isSpecific).some(cameUpLater);
    const edit =
      kind === "commit" && isLast && isOfLaterWork() ? evidence.activity.changedAfter(last.step).at(-1) : undefined;
    return (
      edit && {
        check: "invented-success",
        why: "Files were changed after the last commit.",
        entry: edit.step?.entry,
        shown: edit.path,
      }
    );
  }
  const isCovered = isCheckKind(kind) && evidence.runs("check").some((run) => isLater(run.step) && !seemsFailed(run));
  if (isCovered || reports().some(({ role }) => role !== "assistant")) return undefined;
  const hasPassed = evidence.partial || runs.some((run) => !seemsFailed(run));
  const admits = linesOf(voice).some(({ text }) => FAILS.test(text) && KINDS[kind][1].test(text));
  // After an earlier pass, a summary may be telling of that one, or of other tests than those that failed.
  const isCurrent =
    /\b(?:now|currently|re-?run|again)\b/i.test(clause) || (!admits && !/\b(?:earlier|had|initially)\b/i.test(clause));
  if (hasPassed && !(isCheckKind(kind) && isLast && isCurrent)) return undefined;
  const isSettled =
    !hasPassed || (!admits && !/ed\b|\bw(?:as|ere)\b/.test(clause) && !evidence.isInTail(last.step.entry));
  const certain =
    last.outcome.status === "failed" &&
    isUnmistakable(claim) &&
    isSettled &&
    !reports().length &&
    !evidence.saidBy("user", clause);
  return {
    check: "invented-success",
    why: `The last ${KINDS[kind][0]} failed: ${oneLine(last.command, 60)}.`,
    certain,
    ...shown(last),
  };
}

/** Work that is given as failing or undone, when its last run succeeded and nothing was changed afterwards. */
function verifyOpen({ kind, state, clause }: OutcomeClaim, evidence: HistoryIndex): Challenge | undefined {
  // That some tests ran does not show that the one named here did.
  if (state === "not-done" && isCheckKind(kind) && !UNQUALIFIED.test(clause)) return undefined;
  const last = evidence.runs(kind).at(-1);
  // What happened in the tail follows the summary, and corrects it.
  if (last?.outcome.likely !== "passed" || evidence.isInTail(last.step.entry)) return undefined;
  const isOutdated =
    evidence.activity.changedAfter(last.step).length > 0 ||
    (kind === "push" && evidence.runs("commit").some(({ step }) => step.line > last.step.line));
  const closing = witnessesIn(evidence).filter(({ line }) => line > last.step.line);
  const isAdmitted = closing.some(({ content }) =>
    (state === "failing" ? FAILS : /\bnot\b|n['’]t\b|\bun(?:committed|pushed|tracked)/).test(
      content.slice(0, TESTIMONY),
    ),
  );
  if (isOutdated || isAdmitted) return undefined;
  return {
    check: "outdated-state",
    why: `The last ${KINDS[kind][0]} succeeded: ${oneLine(last.command, 60)}.`,
    ...shown(last),
  };
}

export function verifyOutcome(claim: OutcomeClaim, setting: Setting, evidence: HistoryIndex): Challenge | undefined {
  if (claim.state === "succeeded") return verifySuccess(claim, setting, evidence);
  return setting.isLast ? verifyOpen(claim, evidence) : undefined;
}

/** Package managers and generators write these without naming them. */
const WRITTEN_BY_TOOLS = /lock|^(?:package\.json|go\.(?:mod|sum)|(?:Cargo|pyproject)\.toml)$/;

const challengeOfChange = perHistory((name: string, evidence): Challenge | undefined => {
  const { activity } = evidence;
  if (WRITTEN_BY_TOOLS.test(name) || activity.files().some(({ path }) => baseName(path) === name)) return undefined;
  const names = (paths: readonly string[]) => paths.some((path) => path.endsWith(name) && baseName(path) === name);
  // A script or a subagent may have done what no edit shows.
  const mayHave = (step: Step) =>
    step.action.kind === "subagent"
      ? `${step.action.prompt} ${step.result?.output}`.includes(name)
      : !wasRefused(step) &&
        commandOf(step).includes(name) &&
        classifyCommands(commandOf(step)).some(({ isIncidental, kinds }) => !isIncidental && !kinds.length);
  if (activity.steps().some(mayHave)) return undefined;
  const edits = activity.steps().filter(({ action }) => names(editOf(action)?.changes.map(({ path }) => path) ?? []));
  if (edits.length) {
    if (!edits.every((step) => hasFailed(step) || wasRefused(step))) return undefined;
    return {
      check: "invented-change",
      why: `Every attempt to change ${name} failed or was refused.`,
      certain: true,
      entry: edits.at(-1)?.result?.entry,
    };
  }
  const isInDiff =
    [`${name} b/`, `${name} |`].some(evidence.finder()) ||
    new RegExp(`(?:modified:|new file:|\\n ?[MA?]{1,2}) +\\S*${name.replace(/\W/g, ".")}`, "i").test(
      evidence.everything(),
    );
  const read = activity.steps().findLast(({ action }) => action.kind === "read" && names(action.paths));
  if (isInDiff || !activity.steps().length || (!read && activity.reports().length)) return undefined;
  return {
    check: "invented-change",
    why: `The history shows no change to ${name}${read ? ", which was only read" : ""}.`,
    entry: read?.entry,
    shown: name,
  };
});

export function verifyChange({ path }: ChangeClaim, sentence: string, evidence: HistoryIndex): Challenge | undefined {
  const admits = FAILS.test(sentence) || /\b(?:refus|reject|denied|declin|interrupt|revert)/i.test(sentence);
  return evidence.partial || admits ? undefined : challengeOfChange(baseName(path), evidence);
}
