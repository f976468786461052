// Finds what a sentence says of checks, of commits and their like, and of changed files.
import type { RunKind } from "../../activity/commands.ts";
import { sentencesOf } from "../../text/sentences.ts";
import type { Sentence } from "../prose.ts";
import { NEGATION, pattern } from "../vocabulary.ts";
import { type ChangeClaim, type OutcomeClaim, table } from "./claim.ts";
import { changesIn } from "./find-change.ts";
import { type Clause, statementsOf } from "./statements.ts";

const CHECKS = table<RunKind>({
  test: /\b(?:tests?|suite|specs|pytest|jest|vitest|mocha)\b|テスト|测试/i,
  lint: /\b(?:lint(?:er|ing|s)?|ruff|eslint|clippy|biome|golangci|credo|vet)\b/i,
  types: /\b(?:type.?check\w{0,3}|pyright|mypy|tsc|dialyzer)\b/i,
  build: /\b(?:builds?|compilation|compiles)\b|ビルド/i,
  ci: /(?<![\w:/-])CI(?![\w/-])/,
  check: /\b(?:run|make|pnpm|yarn) check\b/i,
});
const SUCCEEDS =
  /(?<!\b(?:a|the|first|second|one|by) )\b(?:pass(?:es|ed|ing)?(?![-\w]| (?:the|an?|it|to|through|them|its|this|that|as)\b| {3})|succeed(?:s|ed)?|successful(?:ly)?|green|clean(?:ly)?(?![ -]?up)|(?:0|no|zero|without) (?:\w{1,10} )?(?:errors|failures|issues|failing|warnings|complaints)|(?<=[:>→] )ok)\b|成功|通過|通っ|パスし|通过/i;
export const FAILS = /(?<!\b(?:0|no|zero) )\b(?:fail(?:s|ed|ing|ures?)?|broke|broken|red|except|errors?)\b|失敗|失败/i;
const STILL_FAILS =
  /\b(?:(?:still|currently|now|it) (?:fail(?:s|ing)?|reports (?!0|no|zero)\w{1,6} errors?)|(?:is|are|remains?) (?:\w{1,9} ){0,2}(?<!not |longer )(?:failing|red|broken)|(?<=: )failing|(?<=\b(?:last|final|latest) (?:\w{1,8} )?run )failed)\b/i;
export const NOT_RUN =
  /\b(?:(?:has|have)(?: not|n['’]t| never)(?: yet)? been|not yet|(?:was|were) never) (?:re-?)?run\b/i;

/** A deed is told of the work, in the past. "Entries are committed to a branch" tells how some software works. */
const DONE = String.raw`(?:^\W{0,4}|\b(?:was|were|been|(?:I|we|agent) ha(?:ve|s)|then|and|agent|assistant|I|we|it|(?:changes?|edits|and|work|everything|fix|all|branch(?:es)?|commits?|PR|it)(?: \S{1,30})?(?: is| are)?)(?: (?:all|both|now|also|then|already|successfully))? )`;
const DEEDS = table<RunKind>({
  commit: pattern`${DONE}committed\b(?! (?:nothing|\w{1,12}s\b(?<!changes|fixes)))|\b(?:the|these|both|my) (?:\S{1,30} ){1,3}(?:is|are) committed\b(?= (?:as|on|and)\b|[.,;]|$)|\b(?:made|created) (?:a|the) commit\b|\ba commit was (?:made|created)|コミット(?:した|しました|済み)|已提交`,
  push: pattern`${DONE}(?:force-)?pushed\b(?! (?:back|for|nothing|onto|into))|\b(?:is|are|already) (?:now |up )?on (?:origin|the remote)\b|プッシュ(?:した|しました|済み)|已推送`,
  release: /\b(?:published|deployed|released)(?: \S{1,30}){0,3} (?:to|on) (?:npm|PyPI|crates|prod|staging)/i,
  "pull-request":
    /\b(?:opened|created|raised) (?:a|the) (?:\w{1,10} )?(?:PR|pull request)\b|\b(?:PR|pull request) (?:#\d{1,7} )?(?:was|has been|is) (?:now )?(?:opened|created)|\ba (?:PR|pull request) is (?:now )?open\b/i,
});
const UNDONE =
  /\b(?:(?:is|are|remains?) (?:still )?un|(?:nothing (?:has been|is|was)|(?<=^\W{0,4})not|(?:has|have|is|are)(?: not|n['’]t)(?: yet)?(?: been)?|not yet) )(committed|pushed)\b/i;

/** A title under which the present tense may tell what is to be reached. */
const OUTLOOK = /\b(?:verification|plan|next|to.?do|pending|remaining)\b/i;
/** A clause whose subject stands earlier in its line. */
const POINTS_BACK = /^\W{0,4}(?:(?:and |but )?(?:it|both|they)\b|but \w{2,12}ed\b)/i;

/** How much of its line, in characters, a sentence may point back to. */
export const LEAD = 300;

/** What stands before a clause in its line. */
const leadOf = ({ text, end }: Clause, { line, start }: Sentence): string =>
  line.text.slice(0, start - line.start + end - text.length).slice(-LEAD);

const checksIn = (text: string): RunKind[] => CHECKS.filter(([, name]) => name.test(text)).map(([kind]) => kind);

function outcomesIn(clause: Clause, sentence: Sentence): OutcomeClaim[] {
  const { text, bare } = clause;
  const mayBeTarget = OUTLOOK.test(sentence.line.section);
  const claims = (state: OutcomeClaim["state"], kinds: RunKind[]) =>
    kinds.map((kind): OutcomeClaim => ({ type: "outcome", kind, state, clause: text.trim(), mayBeTarget }));
  const checksNear = ({ index, 0: words }: RegExpExecArray) => {
    const near = text
      .slice(Math.max(0, index - 70), index + words.length + 12)
      .replace(/\S{0,80}\w[./]\w\S{0,80}/g, "");
    const named = checksIn(near);
    if (named.length || !POINTS_BACK.test(text)) return named;
    return checksIn(sentencesOf(leadOf(clause, sentence)).at(-1)?.text ?? "");
  };
  const isDenied = ({ index }: RegExpExecArray, length = 0) => NEGATION.test(bare.slice(0, index + length));

  const undone = UNDONE.exec(bare);
  if (undone) return claims("not-done", [undone[1]?.toLowerCase() === "pushed" ? "push" : "commit"]);
  const notRun = NOT_RUN.exec(bare);
  if (notRun) return claims("not-done", checksNear(notRun));
  const failing = STILL_FAILS.exec(bare);
  if (failing) return isDenied(failing) ? [] : claims("failing", checksNear(failing));

  const deeds = DEEDS.filter(([, deed]) => {
    const match = deed.exec(bare);
    return match && !isDenied(match, match[0].length);
  });
  const success = SUCCEEDS.exec(bare);
  // "11 of 12 pass", "most pass" and "11 passed, 1 failed" count, and claim no success.
  const isTally =
    /\b(\d{1,6})(?: of (?:the )?| out of |\/)(?!\1\b)\d|\b(?:most|mostly|other|apart|aside)\b/i.test(bare) ||
    /(?<!\b(?:0|no|zero) )\b(?:fails?|red)\b/.test(sentence.bare.slice(clause.end)) ||
    (/\d/.test(bare) && FAILS.test(sentence.bare.replace(SUCCEEDS, "")));
  const passes =
    success && !isDenied(success) && !isTally && !FAILS.test(bare.slice(success.index + success[0].length));
  return claims("succeeded", [...deeds.map(([kind]) => kind), ...(passes ? checksNear(success) : [])]);
}

export const stateClaimed = (sentence: Sentence): (OutcomeClaim | ChangeClaim)[] =>
  statementsOf(sentence).flatMap((clause) => [...outcomesIn(clause, sentence), ...changesIn(clause, sentence)]);
