// Finds the claims of each sentence, which needs no history, and then verifies them, which needs no phrasing.
import { oneLine } from "../../format.ts";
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

  function verify(claim: Claim, { text }: Sentence): Challenge | undefined {
    if (claim.type === "name") return verifyName(claim, text, evidence, holds);
    if (claim.type === "person") return verifiedPerson(claim, evidence);
    if (claim.type === "change") return verifyChange(claim, text, evidence);
    return verifyOutcome(claim, { isLast: lastOfKind.get(claim.kind) === claim, voice }, evidence);
  }

  const findings: Finding[] = [];
  for (const { sentence, claims } of found) {
    const challenges = claims.flatMap((claim) => verify(claim, sentence) ?? []);
    const challenge = challenges.find(({ certain }) => certain) ?? challenges[0];
    if (challenge && findings.push(findingOf(challenge, sentence, draft, evidence)) === MAX_FINDINGS) break;
  }
  return findings;
}

function findingOf(challenge: Challenge, sentence: Sentence, draft: ParsedSummary, evidence: HistoryIndex): Finding {
  const { check, why, certain, entry, shown } = challenge;
  const nearest = entry && shown ? { entry, text: shown } : evidence.nearest(sentence.text, entry);
  const source = evidence.sourceOf(nearest?.entry);
  return {
    check,
    severity: certain ? "error" : "warning",
    message: `${why} The summary says: "${oneLine(sentence.text, 160)}"`,
    advice: "Correct the sentence or remove it.",
    evidence: nearest && { text: oneLine(nearest.text, 300), source },
    span: spanOf(sentence),
    drop: dropOf(sentence, draft),
    source,
  };
}
