// Which words say something. The lists only discount words: a word that they lack counts as meaningful.
import { cached } from "../memo.ts";
import { isUnspaced, stem, wordsOf } from "../text/words.ts";

/** A pattern that ignores case, written as a template so that it can share parts with others. */
export const pattern = (text: TemplateStringsArray, ...parts: string[]) => new RegExp(String.raw(text, ...parts), "i");
export const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "im");

const listed = (words: string): string[] => words.trim().split(/\s+/);

const ENGLISH = new Set(
  listed(`
  a about above after again against all already also although always am an and another any anything are aren't around as
  at be because been before being below between both but by can can't cannot could couldn't d did didn't do does doesn't
  doing don't down during each either else etc even ever every everything few for from further had hadn't has hasn't have
  haven't having he her here hers him his how however i if in instead into is isn't it its itself just let lets ll m may
  maybe me might more most much must my neither never no none nor not nothing now of off oh ok okay on once one only onto
  or other others our out over own per please rather re really s same shall she should shouldn't since so some something
  still such than thank thanks that the their theirs them themselves then there these they this those though through to
  too under until up upon us ve very via was wasn't we well were weren't what when where whether which while who whose
  why will with within without won't would wouldn't yeah yes yet you your`),
);
const FUNCTION_WORDS = new Set([
  ...ENGLISH,
  ...listed(`
  aber als auch auf aus bei das dass dem den der des die ein eine einem einen einer für hat ich im ist mit nach nicht
  sich sie sind und von wird wurde wurden zu zum zur au aux avec ce ces dans de du elle est et été il je la le les ne
  ont par pas pour que qui sur un une al como con del el en es la las lo los para por se su una uno com da dos em não os
  um uma che della di gli non è più dai dei delle nel sono stato questo anche het een van naar heeft och att är av się nie na в и к как на не но о по с то что это я`),
]);

/** How many of the small words are English, and how many are not. They tell more of a short text than its letters do. */
function grammarOf(words: readonly string[]): [english: number, other: number] {
  const small = words.filter((word) => FUNCTION_WORDS.has(word) && word.length > 1);
  const english = small.filter((word) => ENGLISH.has(word)).length;
  return [english, small.length - english];
}

export function soundsEnglish(words: readonly string[]): boolean {
  const [english, other] = grammarOf(words);
  return english >= 0.15 * words.length && english > 3 * other;
}

export function lacksEnglishGrammar(words: readonly string[]): boolean {
  const [english, other] = grammarOf(words);
  return other >= 3 && other > 2 * english;
}

/** Words that are true of any session, so that sharing them with a history shows nothing. */
const COMMONPLACE = new Set(
  termsOf(
    wordsOf(`
  able accept accordingly achieve across action actual add additional address adjust advice agent agree ahead ai aim align
  along analyse analysis answer anyone appear apply approach appropriate area arise arose ask aspect assist assistant
  attempt available back based basic began begin behave behaviour best better blocked branch brief bring broad brought bug
  build built call came careful carry case cause challenge change chat check choice choose chose clarify clean clear code
  codebase collaborate come command comment commit common complete component concern conclude configuration confirm
  consider consistent constraint content context continue control convention conversation core correct cover create
  critical current debug decide decision define dependency describe design desired detail determine develop different
  direction discover discuss document done earlier early edge edit effective effort element encounter end ensure error
  establish examine example exchange exist expect explain explore fail failure far favour feature feedback file final
  find finish first fix focus follow forward found full function functionality future gave general get give given go goal
  going good got guidance handle happen help helpful high idea identify implement important improve include indicate
  information initial input inspect intend introduce investigate involve issue item iterate keep kept key kind know laid
  large last later latest lead left level like line list logic long look made main maintain make manner many matter meet
  mention message method minor model modify modification module move multiple necessary need new next note number
  objective offer ongoing open option order original outcome outline output outstanding overall part pass pending perform
  person pick piece place plan point possible potential practical practice prefer prepare present previous primary prior
  problem proceed process produce productive progress project proper propose provide put quality question raise ran reach
  read ready reason receive recent refactor refine regard relate relevant remain reply report repository request require
  resolve respond response rest result resume review revise right round run said satisfy say scope second see seem series
  session set setup several share short show side simple small software solid solution solve source specific stage
  standard start state status step structure style subsequent success suggest suitable summarise summary support sure
  system take taken talk task technical tell test thing think three throughout time together told tone took tool topic
  touch track trade tree tried try turn two understand understood unresolved update use user usual validate various verify
  version wait want way went work workflow write written wrote
  ユーザー アシスタント エージェント プロジェクト ファイル コード タスク セッション エラー テスト 作業 依頼 確認 対応 問題 必要 状況 適切 対処 今後
  要望 予定 途中 変更 修正 内容 完了 実施 実行 結果 現在 会話 要約 目的 進捗 改善 検討 調査 用户 助手 项目 文件 代码 任务 问题 修改 工作 进行 完成
  要求 讨论 一些 相关 继续 需要 解决 对话 处理`),
  ),
);

/** What carries meaning: stems, and pairs of characters in scripts without spaces. */
export function termsOf(words: readonly string[]): string[] {
  const terms: string[] = [];
  const stemOf = cached(stem);
  words.forEach((word, index) => {
    const next = words[index + 1] ?? "";
    if (!isUnspaced(word)) {
      if (!FUNCTION_WORDS.has(word)) terms.push(stemOf(word));
    } else if (isUnspaced(next) && !/^[ぁ-ん]{2}/.test(word + next)) terms.push(word + next);
  });
  return terms;
}

/** Neighbouring terms, of which at least one is specific. */
export const phrasesOf = (terms: readonly string[]): string[] =>
  terms.slice(1).flatMap((term, index) => {
    const previous = terms[index] ?? "";
    return isSpecific(term) || isSpecific(previous) ? [`${previous} ${term}`] : [];
  });

export const termsIn = (text: string): string[] => [...new Set(termsOf(wordsOf(text)))];

/** Whether a term could tell one session from another. */
export const isSpecific = (term: string): boolean =>
  !COMMONPLACE.has(term) && !/^\d{1,2}$|[ぁ-ん]/.test(term) && (term.length > 2 || isUnspaced(term));

/** Names that an author knows without the history. */
export const IN_ANY_PROJECT =
  /^(?:(?:README|CLAUDE|AGENTS|GEMINI|MEMORY)\.md|package\.json|\.gitignore|(?:Type|Java)Script|Git(?:Hub|Lab)|PowerShell|PostgreSQL|macOS)$/;

export const NEGATION =
  /(?<![\p{L}\p{N}_-])(?:not?|never|none|nothing|nobody|neither|nor|without|cannot|dont|avoid\w{0,3}|forbid\w{0,4}|prohibit\w{0,3}|\w{2,6}n['’]t|nicht|nie|niemals|kein\w{0,2}|ohne|ne|pas|jamais|sans|aucune?|nunca|jamás|sin|não|sem|non|mai|senza|niet|nooit|geen|inte|ikke|asla|не|нет|ни|никогда|нельзя|без|لا|नहीं|मत)(?![\p{L}\p{N}_-])|ない|なかっ|ません|禁止|せず|[不别別勿没沒未]|않|마세요|금지/iu;
