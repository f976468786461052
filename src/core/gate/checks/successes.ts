// Finds the claims that a check passes, or that work was committed or sent on.

import type { RunKind } from "../../activity/commands.ts";
import { blank } from "../../text/spans.ts";
import type { Sentence } from "../prose.ts";
import { NEGATION } from "../vocabulary.ts";
import { isUnderPlans, isUnreal } from "./claims.ts";

export interface Success {
  kind: RunKind;
  clause: string;
  sentence: Sentence;
  /** A commit, push or the like, as against the result of a check. */
  isDeed: boolean;
}

const SUBJECTS: [RunKind, RegExp][] = [
  ["test", /\b(?:tests?|suite|specs|pytest|jest|vitest|mocha)\b|テスト|测试/i],
  ["lint", /\b(?:lint(?:er|ing|s)?|ruff|eslint|clippy|biome|golangci|credo)\b/i],
  ["types", /\b(?:type.?check\w{0,3}|pyright|mypy|tsc|dialyzer)\b/i],
  ["build", /\b(?:builds?|compilation)\b|ビルド/i],
  ["ci", /(?<![\w:-])CI(?: (?:on \w{1,20}|run|checks|pipeline|now|is|was|has|went)){0,3} (?:green|pass|succe)/],
  ["check", /\b(?:run|make|cargo|pnpm|yarn) check\b/i],
];
const SUCCEEDS =
  /\b(?:pass(?:es|ed|ing)?(?! (?:the|a|an|it|to|through|them|its|this|that)\b| `(?![^`]{0,60} )| in(?! \d| (?:CI|the|all|every|each|both|\w{1,12} mode)))|(?:\d{1,6}|all) (?:\w{1,10} )?OK|succeed(?:s|ed)?|successful(?:ly)?|green|clean(?:ly)?(?![ -]?up)|(?:0|no|zero|without) (?:\w{1,10} )?(?:errors|failures|issues|findings|warnings)|no (?:\w{1,10} ){1,2}(?:are |is )?fail(?:s|ing)?|all \w{1,10} (?:errors|failures|issues|findings) (?:are|were|have been) (?:now )?(?:fixed|resolved))\b|成功|通過|通っ|パスし|通过/i;
const FAILS = /\b(?:fail(?:s|ed|ing|ures?)?|broke|broken|red|except|skipped)\b|失敗|失败/i;
const SOME_FAIL = /\b[1-9]\d{0,5} (?:\w{1,12} ){0,2}(?:fail(?:s|ed|ing|ures?)?|errors?)\b/i;
const BE = "(?:was|were|is|are|been|got|then|and|agent|assistant|I|we|everything|changes|work)";
const DEEDS: [RunKind, RegExp][] = [
  [
    "commit",
    new RegExp(
      `(?:\\b${BE}(?: (?:all|now|also|then|already|successfully))? |^\\W{0,4}|, )committed\\b(?! to (?!the|main|master|git|branch))|\\b(?:made|created) (?:a|the) commit\\b|\\bcommit (?:went through|succeeded|was (?:made|created)|(?:is |was )?\\W?(?=[a-f]{0,6}\\d)[0-9a-f]{7,40}\\b)|コミット(?:した|しました|済み)|已提交`,
      "i",
    ),
  ],
  [
    "push",
    /\bpushed\b(?: \S{1,30}){0,4} (?:to )?(?:origin|remote|upstream|GitHub|main|master|branch)|\b(?:committed|branch(?:es)?|commits?|changes|everything|work|fix)\b(?: \S{1,30}){0,5} (?:force-)?pushed\b(?! back)|\b(?:tag|release)\b.{0,30} (?:was|is|been) pushed\b(?! back| to (?:next|a later))|^\W{0,4}pushed (?:the|it|every)|\bforce-pushed|プッシュ(?:した|しました|済み)|已推送/i,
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
    /\b(?:opened|created|raised) (?:a|the) (?:\w{1,10} )?(?:PR|pull request)\b|\b(?:PR|pull request) (?:#\d{1,7} )?(?:was|has been|is) (?:now )?(?:opened|created|up for review)|\ba (?:PR|pull request) is (?:now )?open\b/i,
  ],
];
/** Spares most sentences the patterns above. */
const NAMES_A_DEED = /commit|push|merged|published|deployed|released|\bPR\b|pull request|コミット|プッシュ|已/i;

const CLAUSE_END = /(?<=;|->|→|, (?=but|and|so|which|while|though)| (?=but |while |although ))/;
const ASKS =
  /\b(?:asked|wanted|requested|goal|aim|means|criteri(?:a|on)|definition of done|required?|so that|please|tried|trying|attempt\w{0,3} to)\b/i;

/** Whether the match, in a clause that starts at `start`, is stated as a fact. */
function asserts(match: RegExpExecArray | null, sentence: Sentence, start: number): match is RegExpExecArray {
  if (!match) return false;
  const { 0: words, index, input } = match;
  const end = index + (/^(?:no|without) /i.test(words) ? 0 : words.length);
  return (
    !NEGATION.test(input.slice(Math.max(0, index - 50), end)) &&
    !isUnreal(sentence, start + index) &&
    !ASKS.test(input.slice(0, index))
  );
}

function checksPassedIn(clause: string, sentence: Sentence, start: number): RunKind[] {
  const success = SUCCEEDS.exec(clause);
  if (!asserts(success, sentence, start) || isUnderPlans(sentence)) return [];
  // "3 failed, 3 passed" and "3 of 6 pass" count, and claim no success.
  const count = /\b(\d{1,6})(?:(?:(?: out)? of (?:the )?|\/)(\d{1,6}))? (?:\w{1,12} ){0,2}$/.exec(
    clause.slice(0, success.index),
  );
  if (count && (count[2] ? Number(count[1]) < Number(count[2]) : SOME_FAIL.test(sentence.text))) return [];
  const end = success.index + success[0].length;
  if (FAILS.test(clause.slice(end).replace(/\b(?:0|no|zero) fail\w+/gi, ""))) return [];
  const near = clause.slice(Math.max(0, success.index - 70), end + 12).replace(/\S*\w[./]\w\S*/g, "");
  return SUBJECTS.filter(([, pattern]) => pattern.test(near)).map(([kind]) => kind);
}

export function successesIn(sentence: Sentence): Success[] {
  const text = sentence.text.slice(0, 1000).replace(/"[^"]*"|“[^“”]*”/g, blank);
  if (/[?？]$/.test(text) || !(SUCCEEDS.test(text) || NAMES_A_DEED.test(text))) return [];
  let end = 0;
  return text.split(CLAUSE_END).flatMap((clause) => {
    const start = end;
    end += clause.length;
    const deeds = DEEDS.filter(([, pattern]) => asserts(pattern.exec(clause), sentence, start)).map(([kind]) => kind);
    return [...deeds, ...checksPassedIn(clause, sentence, start)].map((kind) => ({
      kind,
      clause,
      sentence,
      isDeed: deeds.includes(kind),
    }));
  });
}

export const admitsFailure = ({ bare }: Sentence, kind: RunKind): boolean =>
  FAILS.test(bare) && !SUCCEEDS.test(bare) && SUBJECTS.some(([known, subject]) => known === kind && subject.test(bare));
