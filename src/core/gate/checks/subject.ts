// Whether the prose is about this history at all.
import { share, spread } from "../../lists.ts";
import { namesIn } from "../../text/paths.ts";
import { wordsOf } from "../../text/words.ts";
import type { HistoryIndex } from "../evidence.ts";
import { type ParsedSummary, textOf } from "../prose.ts";
import { IN_ANY_PROJECT, isSpecific, phrasesOf, termsOf } from "../vocabulary.ts";
import type { Check } from "./check.ts";

/** Below the first score the subject is in doubt. Below the second, with enough strange names, it is another. */
const DOUBTFUL = 0.2;
const FOREIGN = 0.1;
const ENOUGH_NAMES = 5;
const SAMPLED_NAMES = 40;
/** A name cannot be shared by chance or lost to a paraphrase, so it weighs as much as several words. */
const NAME_WEIGHT = 4;
const ABOUT_ITSELF = /^(?:the|this) (?:summary|transcript)\b/i;

/** How much of the prose the history accounts for, from 0 to about 1, and the names that it does not. */
function subjectScore({ sentences }: ParsedSummary, evidence: HistoryIndex) {
  const text = textOf(sentences);
  const names = spread(
    namesIn(text).filter((name) => !IN_ANY_PROJECT.test(name)),
    SAMPLED_NAMES,
  );
  const holds = evidence.finder();
  const strangers = names.filter((name) => !holds(name));
  const termList = termsOf(wordsOf(text));
  const terms = [...new Set(termList)];
  const shared = terms.filter((term) => isSpecific(term) && evidence.terms().has(term));
  const echoed = [...new Set(phrasesOf(termList))].filter((phrase) => evidence.phrases().has(phrase));
  const support = NAME_WEIGHT * (names.length - strangers.length) + shared.length + echoed.length;
  // A summary cannot share more terms than the dialogue has.
  const possible = NAME_WEIGHT * names.length + Math.min(terms.length, evidence.richness());
  return {
    score: (support + 1) / (possible + 1),
    strangers,
    specific: terms.filter(isSpecific).length - shared.length,
  };
}

export const subject: Check = {
  name: "other-session",
  run(draft, evidence) {
    const { score, strangers, specific } = subjectScore(draft, evidence);
    const isAboutItself = share(draft.sentences, ({ bare }) => ABOUT_ITSELF.test(bare)) > 0.5;
    // Where the start of the history is gone, most of a true summary may tell of that, and with no reply left, all.
    const least = !evidence.partial
      ? DOUBTFUL
      : evidence.history.some(({ role }) => role === "assistant")
        ? FOREIGN / 2
        : 0;
    if (!isAboutItself && score >= least) return undefined;
    if (isAboutItself || (!strangers.length && specific < ENOUGH_NAMES)) {
      const message = "The summary names almost nothing from this conversation.";
      return { check: "generic", message, advice: "Say what was asked, found and changed." };
    }
    const detail = strangers.length ? `never mentions ${strangers.slice(0, 3).join(", ")}` : "has few of its words";
    return {
      message: `The summary seems to be about some other session. The history ${detail}.`,
      advice: "Write one of this session, and call things by their names.",
      certain: !evidence.partial && score < FOREIGN && strangers.length >= ENOUGH_NAMES,
    };
  },
};
