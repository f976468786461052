// Finds the claims of each sentence, which needs no history, and then verifies them, which needs no phrasing.
import { oneLine } from "../../format.ts";
import type { Entry } from "../../session/message.ts";
import { sentencesOf } from "../../text/sentences.ts";
import { wholeWordsOf } from "../../text/words.ts";
import { spanOf } from "../checks/check.ts";
import { dropOf } from "../checks/drop.ts";
import { type HistoryIndex, perHistory } from "../evidence.ts";
import type { Finding } from "../judgement.ts";
import { type ParsedSummary, type Sentence, voiceOf } from "../prose.ts";
import type { Challenge, Claim } from "./claim.ts";
import { namesClaimed } from "./find-names.ts";
import { wordsClaimed } from "./find-person.ts";
import { LEAD, stateClaimed } from "./find-state.ts";
import { verifyChange } from "./verify-change.ts";
import { verifyName } from "./verify-names.ts";
import { verifyPerson } from "./verify-person.ts";
import { verifyOutcome } from "./verify-state.ts";

/** These bound the work on a text that is all claims. */
const MAX_SENTENCES = 1500;
const MAX_SENTENCE_LENGTH = 1500;
const MAX_FINDINGS = 50;

function claimsIn(whole: Sentence): Claim[] {
  const [text = "", bare = ""] = [whole.text, whole.bare].map((each) => each.slice(0, MAX_SENTENCE_LENGTH));
  const sentence = { ...whole, text, bare };
  return [...wordsClaimed(sentence), ...namesClaimed(sentence), ...stateClaimed(sentence)];
}

/** An edit leaves most sentences as they were, so their claims are kept by their text and their setting. */
const remembered = perHistory((_key: string): { claims?: Claim[] } => ({}));

const verifiedPerson = perHistory(verifyPerson);

/** At most one finding for each sentence. */
export function checkClaims(draft: ParsedSummary, evidence: HistoryIndex): Finding[] {
  const found = draft.sentences.slice(0, MAX_SENTENCES).map((sentence) => {
    const { line, text, start } = sentence;
    const lead = line.text.slice(0, start - line.start);
    const cell = remembered([line.section, lead.slice(0, 200), lead.slice(-LEAD), text].join("\0"), evidence);
    cell.claims ??= claimsIn(sentence);
    return { sentence, claims: cell.claims };
  });
  const outcomes = found.flatMap(({ claims }) => claims.filter((claim) => claim.type === "outcome"));
  const lastOfKind = new Map(outcomes.map((claim) => [claim.kind, claim]));
  const voice = voiceOf(draft.sentences);
  const holds = evidence.finder();

  function verify(claim: Claim, sentence: Sentence): Challenge | undefined {
    const { text } = sentence;
    if (claim.type === "name") return verifyName(claim, evidence, holds);
    if (claim.type === "person") return verifiedPerson(claim, evidence);
    if (claim.type === "change") return verifyChange(claim, text, voice, evidence);
    const isLast = lastOfKind.get(claim.kind) === claim;
    const rest = isLast ? voiceOf(draft.sentences.slice(draft.sentences.indexOf(sentence))) : voice;
    return verifyOutcome(claim, { isLast, voice, rest }, evidence);
  }

  const findings: Finding[] = [];
  for (const { sentence, claims } of found) {
    const challenges = claims.flatMap((claim) => verify(claim, sentence) ?? []);
    const challenge = challenges.find(({ certain }) => certain) ?? challenges[0];
    if (challenge)
      findings.push(sentenceFinding(challenge, sentence, draft, evidenceFor(challenge, sentence, evidence)));
    if (findings.length === MAX_FINDINGS) break;
  }
  return findings;
}

function evidenceFor({ entry, shown }: Challenge, { text }: Sentence, evidence: HistoryIndex): Finding["evidence"] {
  const searched = entry ? [entry] : evidence.history.filter(({ role }) => role !== "tool");
  const nearest = entry && shown ? { entry, text: shown } : nearestIn(searched, text);
  return nearest && { text: nearest.text, source: evidence.sourceOf(nearest.entry) };
}

export const sentenceFinding = (
  { check, why, certain }: Challenge,
  sentence: Sentence,
  draft: ParsedSummary,
  evidence: Finding["evidence"],
): Finding => ({
  check,
  severity: certain ? "error" : "warning",
  message: `${why} The summary says: "${oneLine(sentence.text, 160)}"`,
  advice: "Correct the sentence or remove it.",
  evidence: evidence && { ...evidence, text: oneLine(evidence.text, 300) },
  span: spanOf(sentence),
  drop: dropOf(sentence, draft),
  source: evidence?.source,
});

const MAX_NEAR = 2000;
const NEAR_LENGTH = 6000;

/** The sentence of these messages that has the most words of this text. Among several, one must share two long ones. */
function nearestIn(entries: readonly Entry[], text: string): { entry: Entry; text: string } | undefined {
  const words = wholeWordsOf(text.slice(0, 1000)).filter((word) => !/^\w{1,3}$/.test(word));
  const probes = [...new Set(words)].sort((a, b) => b.length - a.length).slice(0, 8);
  const best = <T>(items: readonly T[], textOf: (item: T) => string): T | undefined => {
    const counts = items.map((item) => probes.filter((probe) => textOf(item).includes(probe)).length);
    return items[counts.lastIndexOf(Math.max(entries.length > 1 ? 2 : 0, ...counts))];
  };
  const entry = best(entries.slice(-MAX_NEAR), ({ content }) => content.slice(0, NEAR_LENGTH));
  const sentence = entry && best(sentencesOf(entry.content.slice(0, NEAR_LENGTH)), (each) => each.text);
  return entry && sentence && { entry, text: sentence.text };
}
