// Whether the prose is about this history at all.

import { share, spread } from "../../lists.ts";
import { namesIn } from "../../text/paths.ts";
import { wordsOf } from "../../text/words.ts";
import type { HistoryIndex } from "../evidence.ts";
import { textOf } from "../prose.ts";
import { isSpecific, phrasesOf, termsIn, termsOf } from "../vocabulary.ts";
import type { Check } from "./check.ts";

/** In specific terms. A small dialogue lacks many words of an honest summary; a rich one has most ordinary words. */
const SMALL_DIALOGUE = 25;
const RICH_DIALOGUE = 150;
const SAMPLED_NAMES = 40;
const IN_ANY_PROJECT = /^(?:(?:README|CLAUDE|AGENTS|GEMINI)\.md|package\.json|\.gitignore|(?:Type|Java)Script|GitHub)$/;

/** How much of a text the history accounts for. Terms are shared by chance far more often than phrases are. */
function overlapOf(text: string, evidence: HistoryIndex) {
  const names = spread(
    namesIn(text).filter((name) => !IN_ANY_PROJECT.test(name)),
    SAMPLED_NAMES,
  );
  const terms = termsIn(text).filter(isSpecific);
  return {
    names,
    terms: terms.length,
    discussed: share(names, evidence.discusses),
    known: share(terms, (term) => evidence.terms().has(term)),
    echoed: share([...new Set(phrasesOf(termsOf(wordsOf(text))))], (phrase) => evidence.phrases().has(phrase)),
  };
}

function isForeign(overlap: ReturnType<typeof overlapOf>, unknown: number, evidence: HistoryIndex): boolean {
  const { names, terms, discussed, known, echoed } = overlap;
  const isRich = evidence.richness() >= RICH_DIALOGUE;
  if (evidence.partial)
    return discussed === 0 ? terms >= 8 && known < 0.15 && !echoed : terms >= 20 && known < 0.2 && isRich;
  if (unknown >= 3 && unknown >= 0.3 * names.length) return true;
  if (terms >= 8 && known < 0.3 && discussed <= 0.5 && !echoed && isRich) return true;
  // Names that only tools showed are this history's if it quotes their output, or the project's in another session.
  const isUnlike = unknown ? known < 0.55 || echoed < 0.1 : known < 0.45 || !echoed;
  if (names.length >= 3 && discussed <= 0.5 && isUnlike) return true;
  if (evidence.isPlaceholder()) return false;
  if (unknown && discussed < 0.5 && terms >= 5 && known < 0.6 && echoed < 0.08) return true;
  if (discussed >= 0.5) return isRich && terms >= 15 && known < 0.2;
  if (isRich && ((terms >= 15 && known < 0.35) || (terms >= 8 && known < 0.45 && !echoed))) return true;
  if (evidence.richness() >= SMALL_DIALOGUE && terms >= 8 && known < 0.25 && !echoed) return true;
  return terms >= 6 && known < 0.1;
}

export const otherSession: Check = {
  name: "other-session",
  run({ own, isExtract }, evidence) {
    if (isExtract) return undefined;
    const overlap = overlapOf(textOf(own), evidence);
    if (overlap.discussed >= 0.8 && overlap.names.length >= 3) return undefined;
    const holds = evidence.finder();
    const unknown = overlap.names.filter((name) => !holds(name));
    if (!isForeign(overlap, unknown.length, evidence)) return undefined;
    const message = unknown.length
      ? `The summary seems to be about some other session. The history never mentions ${unknown.slice(0, 3).join(", ")}. Write one of this session.`
      : "The summary shares almost no words with this session. If it is about this one, call things by their names.";
    return { message };
  },
};

/** What any account of a conversation says. */
const FRAME = new Set(termsIn("user assistant agent ask request answer help complete work task done conversation"));

const ABOUT_ITSELF = /^\W{0,4}(?:the|this|a|my) (?:\w{1,12} )?(?:summary|transcript)\b/i;

export const aboutItself: Check = {
  name: "generic",
  run({ own }) {
    const about = own.filter(({ bare }) => ABOUT_ITSELF.test(bare));
    return (
      about.length >= 3 &&
      textOf(about).length > textOf(own).length / 2 && {
        message: "This describes a summary instead of giving one. Say what was asked, found and changed.",
      }
    );
  },
};

export const generic: Check = {
  name: "generic",
  run({ sentences, own }, evidence) {
    if (own.length < sentences.length || !evidence.replies() || evidence.isPlaceholder()) return undefined;
    const text = textOf(sentences);
    if (namesIn(text).slice(0, SAMPLED_NAMES).some(evidence.discusses)) return undefined;
    const terms = termsIn(text);
    const richness = evidence.richness();
    // A small dialogue may be about everyday things, so there any shared word counts.
    const counts = richness < SMALL_DIALOGUE ? (term: string) => !FRAME.has(term) : isSpecific;
    const shared = terms.filter((term) => counts(term) && evidence.terms().has(term));
    const needed = richness < RICH_DIALOGUE / 2 ? 1 : Math.max(2, Math.min(12, 0.15 * terms.length));
    // With so few words to share, a text that names a subject may be naming this one in its own.
    if (shared.length >= needed || (richness < SMALL_DIALOGUE && terms.filter(isSpecific).length >= 2))
      return undefined;
    return { message: "The summary names nothing from this conversation. Say what was asked, found and changed." };
  },
};
