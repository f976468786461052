// Claims that checks pass or that work was committed, held against what the tools returned.
import { oneLine } from "../../format.ts";
import type { Entry } from "../../message.ts";
import type { Evidence } from "../evidence.ts";
import type { Draft, Sentence } from "../prose.ts";
import type { Run, RunKind } from "../runs.ts";
import { NEGATION } from "../vocabulary.ts";
import { type Check, dropOf, MAX_CLAIMS, type Problem, sourceOf, spanOf } from "./check.ts";
import { isTheAgents, isUnderPlans, isUnreal } from "./claims.ts";

const SUBJECTS: [RunKind, RegExp][] = [
  ["test", /\b(?:tests?|suite|specs|pytest|jest|vitest|mocha)\b|テスト|测试/i],
  ["lint", /\b(?:lint(?:er|ing|s)?|ruff|eslint|clippy|biome|golangci|credo)\b/i],
  ["types", /\b(?:type.?check\w{0,3}|pyright|mypy|tsc)\b/i],
  ["build", /\b(?:builds?|compilation)\b|ビルド/i],
  ["check", /\b(?:run|make|cargo|pnpm|yarn) check\b/i],
];
const TOOL = /\b(?:ruff|eslint|clippy|pyright|mypy|docker|e2e|integration)\b/gi;
const SUCCEEDS =
  /\b(?:pass(?:es|ed|ing)?(?! (?:the|a|an|it|to|through|them|its|this|that)\b| `(?![^`]{0,60} )| in(?! \d| (?:CI|the|all)))|succeed(?:s|ed)?|successful(?:ly)?|green|clean(?:ly)?(?![ -]?up)|(?:0|no|zero|without) (?:\w{1,10} )?(?:errors|failures|issues|findings|warnings)|no (?:\w{1,10} ){1,2}(?:are |is )?fail(?:s|ing)?|all \w{1,10} (?:errors|failures|issues|findings) (?:are|were|have been) (?:now )?(?:fixed|resolved))\b|成功|通過|通っ|パスし|通过/i;
const FAILS = /\b(?:fail(?:s|ed|ing|ures?)?|broke|broken|red|except|skipped)\b|失敗|失败/i;
const EARLIER =
  /\b(?:earlier|before|initially|originally|previously|at first|at (?:that|the) (?:time|point|start)|had|until|baseline|after the first)\b/i;
const CURRENT = /\b(?:now|again|re-?run|final(?:ly)?|currently|latest|last)\b/i;
const BE = "(?:was|were|is|are|been|got|then|and|agent|assistant|I|we|everything|changes|work)";
const DEEDS: [RunKind, RegExp][] = [
  [
    "commit",
    new RegExp(
      `(?:\\b${BE}(?: (?:all|now|also|then|already|successfully))? |^\\W{0,4}|, )committed\\b(?! to (?!the|main|master|git|branch))|\\b(?:made|created) (?:a|the) commit\\b|コミット(?:した|しました|済み)|已提交`,
      "i",
    ),
  ],
  [
    "push",
    /\bpushed\b(?: \S{1,30}){0,4} (?:to )?(?:origin|remote|upstream|GitHub|main|master|branch)|\b(?:committed|branch(?:es)?|commits?|changes|everything|work|fix)\b(?: \S{1,30}){0,5} (?:force-)?pushed\b(?! back)|\bforce-pushed|プッシュ(?:した|しました|済み)|已推送/i,
  ],
  [
    "merge",
    /\b(?:PR|pull request|branch)\b.{0,30}\b(?:was|been) merged (?:in)?to\b|\bmerged (?:\S{1,30} ){0,3}(?:in)?to (?:main|master)\b/i,
  ],
  [
    "release",
    /\b(?:was|were|been|is|then|and|agent|I)(?: (?:now|also|successfully))? (?:published|deployed|released)(?: \S{1,30}){0,3} (?:to|on) (?:npm|PyPI|crates|prod|staging|the (?:registry|marketplace))/i,
  ],
  [
    "pull-request",
    /\b(?:opened|created|raised) (?:a|the) (?:\w{1,10} )?(?:PR|pull request)\b|\b(?:PR|pull request) (?:#\d{1,7} )?(?:was|has been) (?:opened|created)/i,
  ],
];
const NOUNS: Record<RunKind, string> = {
  ...{ test: "tests", lint: "linter", types: "type check", build: "build", check: "check" },
  ...{ commit: "commit", push: "push", merge: "merge", release: "release", "pull-request": "pull request" },
};
const REPORTS: Partial<Record<RunKind, RegExp>> = {
  commit: /\bcommitted\b|\bI commit/i,
  push: /\bpushed\b/i,
  merge: /\bmerged\b/i,
  release: /\b(?:published|deployed|released)\b/i,
  "pull-request": /\/pull\/\d|\bPR\b/,
};

interface Claim {
  kind: RunKind;
  clause: string;
  sentence: Sentence;
  isDeed: boolean;
}

interface Doubt {
  why: string;
  entry?: Entry;
}

function claimsIn(sentence: Sentence): Claim[] {
  const text = sentence.text.slice(0, 1000).replace(/"[^"]*"|“[^“”]*”/g, (quote) => " ".repeat(quote.length));
  let offset = 0;
  return text.split(/(?<=;|->|→|, (?=but|and|so|which|while|though)| (?=but |while |although ))/).flatMap((clause) => {
    const start = offset;
    offset += clause.length;
    const asserts = (match: RegExpExecArray | null): match is RegExpExecArray =>
      match !== null &&
      !NEGATION.test(
        clause.slice(
          Math.max(0, match.index - 50),
          match.index + (/^(?:no|without) /i.test(match[0]) ? 0 : match[0].length),
        ),
      ) &&
      !isUnreal(sentence, start + match.index) &&
      !/\b(?:asked|wanted|requested|goal|so that)\b/i.test(clause.slice(0, match.index)) &&
      !/[?？]$/.test(text);
    const deeds = DEEDS.filter(([, pattern]) => asserts(pattern.exec(clause)));
    const success = SUCCEEDS.exec(clause);
    const near = success ? clause.slice(Math.max(0, success.index - 70), success.index + success[0].length + 12) : "";
    const holds =
      asserts(success) &&
      !FAILS.test(clause.slice(success.index + success[0].length).replace(/\b(?:0|no|zero) fail\w+/gi, ""));
    const subjects =
      holds && !isUnderPlans(sentence)
        ? SUBJECTS.filter(([, pattern]) => pattern.test(near.replace(/\S*\w[./]\w\S*/g, "")))
        : [];
    return [...deeds, ...subjects].map(([kind], index) => ({ kind, clause, sentence, isDeed: index < deeds.length }));
  });
}

/** Whether the person, a subagent or, with no tools to go by, anyone reported it after this line. */
function isReported({ kind }: Claim, { history }: Evidence, after: number): boolean {
  const subject = SUBJECTS.find(([known]) => known === kind)?.[1];
  const delegated = new Set(
    history.flatMap(({ toolCalls = [] }) =>
      toolCalls.filter(({ name }) => /task|agent/i.test(name)).map(({ id }) => id),
    ),
  );
  const hasTools = history.some(({ role }) => role === "tool");
  return history.some((entry) => {
    const isWitness = entry.role === "user" || !hasTools || delegated.has(entry.toolCallId ?? "");
    if (!isWitness || entry.line <= after) return false;
    const text = entry.content.slice(0, 6000);
    if (subject)
      return SUCCEEDS.test(text) && (subject.test(text) || /^ok\s|PASS/m.test(text)) && !/\?\s*$/.test(text.slice(-4));
    return REPORTS[kind]?.test(text);
  });
}

function doubtOfCheck(claim: Claim, runs: Run[], draft: Draft): Doubt | undefined {
  const { kind, clause, sentence } = claim;
  const tools = (clause.match(TOOL) ?? []).map((tool) => tool.toLowerCase());
  const named = runs.filter(({ command }) => tools.some((tool) => command.toLowerCase().includes(tool)));
  const relevant = named.length ? named : runs;
  const last = relevant.at(-1);
  if (last?.passed(kind) !== false) return undefined;
  const doubt = {
    why: `The last run of the ${NOUNS[kind]} failed: ${oneLine(last.command, 60)}.`,
    entry: last.call.result,
  };
  const passed = relevant.filter((run) => run.passed(kind) !== false);
  if (!passed.length) return doubt;
  if (EARLIER.test(sentence.bare)) return undefined;
  // A summary may tell of a pass and then of the failure, or of a narrower run that did pass.
  const subject = SUBJECTS.find(([known]) => known === kind)?.[1];
  const admits = draft.sentences.some(
    ({ start, bare }) => start >= sentence.start && FAILS.test(bare) && subject?.test(bare) && !SUCCEEDS.test(bare),
  );
  const isStory =
    /\b(?:passed|succeeded|was|were)\b/.test(clause) && sentence.start < (draft.span.start + draft.span.end) / 2;
  if (!CURRENT.test(clause) && (admits || isStory)) return undefined;
  const scope =
    /(\w{3,30})\W{1,2}(?:tests?|suite)\b/i
      .exec(clause)?.[1]
      ?.toLowerCase()
      .replace(/(?:ing|s)$/, "") ?? "";
  const isNarrow =
    scope.length > 3 &&
    !last.command.toLowerCase().includes(scope) &&
    passed.some(({ command }) => command.toLowerCase().includes(scope));
  return isNarrow ? undefined : doubt;
}

function doubtOf(claim: Claim, draft: Draft, evidence: Evidence): Doubt | undefined {
  const { kind, clause, isDeed } = claim;
  const runs = evidence.runs().filter((run) => run.does(kind));
  const last = runs.at(-1);
  if (!last) {
    // Tests compile what they run, and one script often runs every check.
    const implied: RunKind[] = kind === "test" ? ["check"] : ["check", "test", "build", "lint"];
    const isImplied =
      !isDeed && evidence.runs().some((run) => implied.some((other) => run.does(other) && run.passed(other) !== false));
    const isSmallTalk = !evidence.runs().length && evidence.richness() < 25;
    if (evidence.partial || isImplied || isSmallTalk || isReported(claim, evidence, 0)) return undefined;
    return { why: isDeed ? `The history shows no ${NOUNS[kind]}.` : `The history shows no run of the ${NOUNS[kind]}.` };
  }
  if (!isDeed) return isReported(claim, evidence, last.call.entry.line) ? undefined : doubtOfCheck(claim, runs, draft);
  if (evidence.partial) return undefined;
  if (runs.every((run) => run.passed(kind) === false) && !isReported(claim, evidence, last.call.entry.line)) {
    return { why: `The ${NOUNS[kind]} failed: ${oneLine(last.command, 60)}.`, entry: last.call.result };
  }
  const hash = /\b(?=[a-f]{0,39}\d)[0-9a-f]{7,40}\b/.exec(clause)?.[0];
  if (hash && !evidence.finder()(hash.slice(0, 7)))
    return { why: `The history shows no commit ${hash}.`, entry: last.call.result };
  const edit = evidence.history.findLast(({ toolCalls }) =>
    toolCalls?.some(({ name }) => /edit|patch|replace|^write(?:_file)?$/i.test(name)),
  );
  const isAll =
    kind === "commit" && /\b(?:everything|all (?:\w+ ){0,2}(?:work|changes))\b/i.test(clause) && !EARLIER.test(clause);
  const isLast = claim.sentence.start > (draft.span.start + draft.span.end) / 2;
  return isAll && isLast && edit && edit.line > last.call.entry.line
    ? { why: "Files were changed after the last commit.", entry: edit }
    : undefined;
}

export const inventedSuccess: Check = {
  name: "invented-success",
  run(draft, evidence) {
    const authored = new Set(draft.own);
    const claims = draft.sentences.flatMap(claimsIn).slice(0, MAX_CLAIMS);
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
        source: sourceOf(doubt.entry, evidence),
      });
    }
    return [...problems.values()];
  },
};
