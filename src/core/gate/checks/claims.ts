// What the checks on invention share: finding the part of a sentence that asserts something.
import type { Entry } from "../../session/message.ts";
import { wordsOf } from "../../text/words.ts";
import type { HistoryIndex } from "../evidence.ts";
import { isDrawnFromAgent, type ParsedSummary, type Sentence } from "../prose.ts";

/** Why a claim is not believed, and the message that shows it. */
export interface Doubt {
  why: string;
  entry?: Entry;
}

const UNREAL =
  /\b(?:will|would|should|shall|must|could|might|may|needs?|needed to|going to|plans?(?= to| is)|planned|propos\w{1,5}|suggest\w{0,4}|recommend\w{0,2}|consider\w{0,3}|offer\w{0,3}|intends?|wants?|to be|yet to|if|once|until|unless|whether|when(?:ever)?|ensure|make sure|to (?:verify|confirm|check|get|make|see)|next|todo|pending|await\w{0,3}|waiting|for (?:instance|example)|e\.g|soll\w{0,3}|muss|devr\w{1,5}|faut|deb\w{1,5}|нужно)\b|['’]ll\b|予定|必要|べき|提案|计划|需要|将|建议/i;
const FUTURE_SECTION =
  /\b(?:next|to.?do|pending|remaining|open|plan(?:ned)?|future|propos\w{1,5}|follow.?ups?|in progress|goals?|outstanding|left|options?|criteria|preferences|constraints)\b|次|今後|予定|下一步|待/i;
const IMPERATIVE =
  /^\W{0,4}(?:(?:then|first|finally|also),? )?(?:add|create|write|run|re-?run|make|get|fix|verify|check|confirm|keep|move|update|implement|split|extract|put|commit|push)\b(?!\W{0,3}(?:is|was|has|pass|succe|[0-9a-f]{7}))/i;

/** Whether the words up to `at` present what follows as a wish, a plan or a condition. */
export function isUnreal({ bare, line }: Sentence, at: number): boolean {
  const before =
    bare
      .slice(Math.max(0, at - 200), at)
      .split(/;|, (?:and|but) /)
      .at(-1) ?? "";
  return UNREAL.test(before) || IMPERATIVE.test(bare) || /^(?:[-*]|\d{1,3}\.) \[(?: |todo)\]/i.test(line.text);
}

export const isWish = (text: string): boolean => UNREAL.test(text);
export const isUnderPlans = ({ line }: Sentence): boolean =>
  FUTURE_SECTION.test(line.section.split("\n").findLast(Boolean) ?? "");

/** A sentence that the summary gives as the agent's, and that the agent did say, is no invention of the summary. */
export function isTheAgents(sentence: Sentence, { own }: ParsedSummary, evidence: HistoryIndex): boolean {
  const isTelling = !own.includes(sentence) || wordsOf(sentence.text).length >= 10;
  return isTelling && isDrawnFromAgent(sentence, evidence);
}

/** Deeds that are costly to do unasked, each with the ways of saying it. */
const ACTS = [
  /\b(?:delet|remov|drop|wip(?:e|ing)|eras|purg|discard|get rid|rid of|kill|nuke|rm\b|rip|strip|clean|prun|tak\w{1,3} out|took out)/i,
  /\bforc(?:e[ds]?|ing)\b(?!-(?!push))|\bpush -f\b/i,
  /\bpush(?!\w{0,3} ?back)/i,
  /\b(?:merg|land\b|squash)/i,
  /\b(?:deploy|publish|releas(?:e|ing)\b|ship|prod(?:uction)?\b)/i,
  /\b(?:skip|bypass|disabl|ignor|no-verify|turn\w{0,3} off|suppress)/i,
  /\bcommit(?:ting|ted)?\b/i,
  /\bclos(?:e|ing)\b(?!\(| to\b)/i,
  /\b(?:revert|undo|undid|roll\w{0,3} ?back|reset)/i,
  /\bwithout (?:\w{1,10} )?(?:ask|confirm|check|notice|review|approv|permission)|\bno need to (?:ask|confirm)|n['’]t ask/i,
];

export const actsIn = (text: string): RegExp[] => ACTS.filter((act) => act.test(text));

/** A name cannot be paraphrased, so one that the history lacks is telling. */
export function namesAStranger(claim: string, evidence: HistoryIndex): boolean {
  const names = claim.match(/(?<=(?:^|[a-z,]) )[A-Z][a-z][A-Za-z]{2,30}\b/g) ?? [];
  const holds = evidence.finder();
  return !evidence.isPlaceholder() && names.some((name) => !holds(name.slice(0, 6)));
}

export const PERSON = "(?:user|person|human|developer|owner|maintainer)";
