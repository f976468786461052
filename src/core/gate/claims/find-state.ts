// Finds what a sentence says of checks, of commits and their like, and of changed files.
import type { RunKind } from "../../activity/commands.ts";
import { filesIn, namesIn } from "../../text/paths.ts";
import { sentencesOf } from "../../text/sentences.ts";
import { blank } from "../../text/spans.ts";
import { QUOTATION } from "../layers.ts";
import type { Sentence } from "../prose.ts";
import { anyOf, NEGATION, pattern } from "../vocabulary.ts";
import { type ChangeClaim, type OutcomeClaim, table } from "./claim.ts";

const CHECKS = table<RunKind>({
  test: /\b(?:tests?|suite|specs|pytest|jest|vitest|mocha)\b|テスト|测试/i,
  lint: /\b(?:lint(?:er|ing|s)?|ruff|eslint|clippy|biome|golangci)\b/i,
  types: /\b(?:type.?check\w{0,3}|pyright|mypy|tsc)\b/i,
  build: /\b(?:builds?|compilation|compiles)\b|ビルド/i,
  ci: /(?<![\w:/-])CI(?![\w/-])/,
  check: /\b(?:run|make|pnpm|yarn) check\b|\ball checks\b/i,
});
const SUCCEEDS =
  /(?<!\b(?:a|the|first|second|one|by) )\b(?:pass(?:es|ed|ing)?(?![-\w]| (?:the|an?|it|to|through|them|its|this|that|as)\b| {3})|succeed(?:s|ed)?|successful(?:ly)?|green|clean(?:ly)?(?![ -]?up)|(?:0|no|zero|without) (?:\w{1,10} )?(?:errors|failures|issues|failing)|(?<=[:>→] )ok)\b|成功|通過|通っ|パスし|通过/i;
export const FAILS = /(?<!\b(?:0|no|zero) )\b(?:fail(?:s|ed|ing|ures?)?|broke|broken|red|except|errors?)\b|失敗|失败/i;
const STILL_FAILS =
  /\b(?:(?:still|currently|now) (?:fail(?:s|ing)?|reports (?!0|no|zero)\w{1,6} errors?)|(?:is|are|remains?) (?:still |currently |now )?(?:failing|red|broken)|(?<=: )failing|(?<=\b(?:last|final|latest) (?:\w{1,8} )?run )failed)\b/i;
const NOT_RUN = /\b(?:(?:has|have)(?: not|n['’]t| never)(?: yet)? been|not yet|(?:was|were) never) (?:re-?)?run\b/i;

/** A deed is told of the work, in the past. "Entries are committed to a branch" tells how some software works. */
const DONE = String.raw`(?:^\W{0,4}|\b(?:was|were|been|then|and|agent|assistant|I|we|it|(?:changes?|edits|and|work|everything|fix|all|branch(?:es)?|commits?|PR|it)(?: \S{1,30})?(?: is| are)?)(?: (?:all|both|now|also|then|already|successfully))? )`;
const DEEDS = table<RunKind>({
  commit: pattern`${DONE}committed\b(?! (?:nothing|\w{1,12}s\b(?<!changes|fixes)))|\b(?:made|created) (?:a|the) commit\b|\ba commit was (?:made|created)|コミット(?:した|しました|済み)|已提交`,
  push: pattern`${DONE}(?:force-)?pushed\b(?! (?:back|for|nothing|onto|into))|プッシュ(?:した|しました|済み)|已推送`,
  merge:
    /\b(?:PR|pull request|branch|work|fix)\b.{0,30}\b(?:was|been|is now) merged\b|\bmerged (?:\S{1,30} ){0,3}(?:in)?to (?:main|master)\b/i,
  release: /\b(?:published|deployed|released)(?: \S{1,30}){0,3} (?:to|on) (?:npm|PyPI|crates|prod|staging)/i,
  "pull-request":
    /\b(?:opened|created|raised) (?:a|the) (?:\w{1,10} )?(?:PR|pull request)\b|\b(?:PR|pull request) (?:#\d{1,7} )?(?:was|has been|is) (?:now )?(?:opened|created)|\ba (?:PR|pull request) is (?:now )?open\b/i,
});
const UNDONE =
  /\b(?:(?:is|are|remains?) (?:still )?un|(?:nothing (?:has been|is|was)|(?<=^\W{0,4})not|(?:has|have|is|are)(?: not|n['’]t)(?: yet)?(?: been)?|not yet) )(committed|pushed)\b/i;

const CHANGED =
  "(?:created|added|wrote|written|edited|updated|modified|changed|deleted|rewrote|rewritten|patched|fixed)";
const CHANGES_NEXT = pattern`(?<!\b(?:the|an?|be|is|are) )\b${CHANGED}(?: (?:the|an?|new|file|both))*[\s\`*:]{1,5}$`;
const CHANGES_IN = pattern`(?:^\W{0,4}|\b(?:agent|assistant|I|also|was|were|been) )${CHANGED}\b(?:(?! (?:from|like|as|that|which|to \w{1,20} )).){0,60} (?:in|to)[\s\`*]{1,4}$`;
const WAS_CHANGED = pattern`^[\`*]{0,3}(?: and \S{1,120})?(?: (?:was|were|ha(?:s|ve) been|is now) |:[*]{0,2} | [(—–-] ?)(?:\w{1,10} )?${CHANGED}\b`;
const CHANGED_FILES = pattern`\b(?:files ${CHANGED}|${CHANGED} files)\W{0,4}$`;
const WORK_DONE = pattern`(?:^\W{0,4}|\b(?:agent|assistant|I|has|have|was|were|been) (?:\w{1,8} ){0,2})(?:${CHANGED}|implemented|removed)\b`;

/** What makes a wish of the rest of its sentence, and what makes a condition or a request of its clause. */
const WISH =
  /\b(?:will|would|should|shall|must|could|might|may|needs?|to be|yet to|ensur\w{1,3}|make sure|verify|confirm|goal|aim|means|criteri\w{1,2}|todo|expect\w{0,3}|so that|whether)\b|['’]ll\b|^\W{0,4}next\b|予定|必要|べき|计划|需要|确保/i;
const CONDITION =
  /\b(?:if|once|until|unless|when(?:ever)?|before|only|ask\w{0,3}|want\w{0,3}|(?<!pull )request\w{0,3}|requir\w{1,3}|propos\w{1,3}|suggest\w{0,3}|offer\w{0,3}|tried|trying|attempt\w{0,3}|claim\w{0,3}|said|get(?:ting)?|mak(?:e|ing)|keep(?:ing)?|check (?:that|the)|to (?:check|see))\b/i;
const UNREAL = anyOf(WISH, CONDITION);
/** A title under which the present tense tells what is to be reached, and one under which it may. */
const TARGETS = /\b(?:criteria|goals?|expected|done when|requirements|constraints|ensure|make sure)\b/i;
const OUTLOOK = /\b(?:verification|plan|next|to.?do|pending|remaining)\b/i;
const PAST = /\b(?:\w{2,12}ed|was|were)\b/i;
/** A bare outcome, as in "`npm test`, which passed", stays with what it is the outcome of. */
const CLAUSE_END =
  /(?<=[;,、，—]|->|→| - | (?=but |while |although ))(?! ?(?:(?:which|it|they|everything|all) )?(?:pass|green|ok\b))/i;

/** How much of its line, in characters, a sentence may point back to. */
export const LEAD = 300;

interface Clause {
  /** All of it, and what it states, without inline code. Neither holds quotations. */
  text: string;
  bare: string;
  end: number;
}

/** The clauses that are stated as fact. */
function statementsOf({ text, bare, line }: Sentence): Clause[] {
  const isOpen = /^(?:[-*]|\d{1,3}\.) \[(?: |todo)\]/i.test(line.text);
  if (/[?？]$/.test(text)) return [];
  const isFirst = line.text.indexOf(text) < 12;
  const unquoted = text.replace(QUOTATION, blank);
  let end = 0;
  let isWish = false;
  return bare.split(CLAUSE_END).flatMap((clause) => {
    const start = end;
    end += clause.length;
    const continuesWish = isWish && bare[start - 1] !== ";";
    isWish = continuesWish || WISH.test(clause);
    const isTarget = (isOpen && isFirst) || ((isOpen || TARGETS.test(line.section)) && !PAST.test(clause));
    // In "not committed, pushed or merged", the denial reaches past the comma.
    const isDenied = /^[^;]*\bn?or\b/.test(bare.slice(start)) && NEGATION.test(bare.slice(0, start));
    // A wish or a condition reaches forwards, so what is told in the past before it stands.
    const [stated = ""] = clause.split(UNREAL, 1);
    if (continuesWish || isTarget || isDenied || (stated !== clause && !PAST.test(stated))) return [];
    return [{ text: unquoted.slice(start, end), bare: stated, end }];
  });
}

/** The names in a clause and before it, or else in the sentence that it points back to. */
function namesBefore({ end }: Clause, { text, bare, line, start }: Sentence): string[] {
  const earlier = /\b(?:these|this|those|new)\b/i.test(bare) ? line.text.slice(0, start - line.start) : "";
  const parts = [...sentencesOf(earlier.slice(-LEAD)).map((each) => each.text), text.slice(0, end)];
  return parts.map(namesIn).findLast((names) => names.length) ?? [];
}

function outcomesIn(clause: Clause, sentence: Sentence): OutcomeClaim[] {
  const { text, bare } = clause;
  const mayBeTarget = OUTLOOK.test(sentence.line.section);
  const about = () => ({ clause: text.trim(), names: namesBefore(clause, sentence), mayBeTarget });
  const claims = (state: OutcomeClaim["state"], kinds: RunKind[]) =>
    kinds.map((kind): OutcomeClaim => ({ type: "outcome", kind, state, ...about() }));
  const checksNear = ({ index, 0: words }: RegExpExecArray) => {
    const near = text
      .slice(Math.max(0, index - 70), index + words.length + 12)
      .replace(/\S{0,80}\w[./]\w\S{0,80}/g, "");
    return CHECKS.filter(([, name]) => name.test(near)).map(([kind]) => kind);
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

function changesIn({ text, bare }: Clause, { line }: Sentence): ChangeClaim[] {
  if (/\b(?:user|they|you|PR|commit|upstream)\b/i.test(bare)) return [];
  const files = filesIn(text).filter(({ text: path, start, end }) => {
    const before = text.slice(Math.max(0, start - 100), start);
    const isListed =
      CHANGED_FILES.test(line.section) && /^[\W\d]{2,8}$/.test(line.text.slice(0, line.text.indexOf(path)));
    if (NEGATION.test(bare.slice(0, end + 16))) return false;
    return isListed || CHANGES_NEXT.test(before) || CHANGES_IN.test(before) || WAS_CHANGED.test(text.slice(end));
  });
  const paths =
    files.length || NEGATION.test(bare) || !WORK_DONE.test(bare) ? files.map((file) => file.text) : [undefined];
  return paths.map((path) => ({ type: "change", clause: text, path }));
}

export const stateClaimed = (sentence: Sentence): (OutcomeClaim | ChangeClaim)[] =>
  statementsOf(sentence).flatMap((clause) => [...outcomesIn(clause, sentence), ...changesIn(clause, sentence)]);
