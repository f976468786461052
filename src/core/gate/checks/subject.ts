// Whether the prose is about this history at all.
import { namesIn } from "../names.ts";
import { textOf } from "../prose.ts";
import { share, spread } from "../text.ts";
import { isSpecific, termsIn } from "../vocabulary.ts";
import type { Check } from "./check.ts";

/** A dialogue with fewer specific terms than this gives an honest summary nothing to name. */
const BARE_DIALOGUE = 25;
const SAMPLED_NAMES = 40;

export const otherSession: Check = {
  name: "other-session",
  run({ own, isExtract }, evidence) {
    if (isExtract) return undefined;
    const text = textOf(own);
    const names = spread(namesIn(text), SAMPLED_NAMES);
    const terms = termsIn(text).filter(isSpecific);
    const known = share(terms, (term) => evidence.terms().has(term));
    const discussed = share(names, evidence.discusses);
    if (discussed >= 0.8 && names.length >= 3) return undefined;
    const holds = evidence.finder();
    const unknown = names.filter((name) => !holds(name));
    const strange = names.length ? unknown.length / names.length : 0;
    if (process.env.GD)
      console.log(
        "   subj",
        names.length,
        unknown.length,
        discussed.toFixed(2),
        terms.length,
        known.toFixed(2),
        evidence.richness(),
      );
    const isOther = evidence.partial
      ? terms.length >= 20 && known < 0.2 && evidence.richness() >= 150
      : (unknown.length >= 3 && strange >= 0.3) ||
        (names.length >= 3 && discussed <= 0.5 && known < 0.55) ||
        (terms.length >= 15 && known < (names.length && discussed >= 0.5 ? 0.2 : 0.35) && evidence.richness() >= 150) ||
        (terms.length >= 8 && known < 0.1 && evidence.richness() >= BARE_DIALOGUE / 2);
    const examples = unknown.length ? ` The history never mentions ${unknown.slice(0, 3).join(", ")}.` : "";
    return isOther && { message: `The summary seems to be about some other session.${examples}` };
  },
};

export const generic: Check = {
  name: "generic",
  run({ sentences, own }, evidence) {
    if (own.length < sentences.length || !evidence.replies() || evidence.richness() < BARE_DIALOGUE) return undefined;
    const text = textOf(sentences);
    if (namesIn(text).slice(0, SAMPLED_NAMES).some(evidence.discusses)) return undefined;
    const terms = termsIn(text);
    const shared = terms.filter((term) => isSpecific(term) && evidence.terms().has(term));
    if (process.env.GD) console.log("   gen", terms.length, shared.join(), evidence.richness());
    const needed = evidence.richness() < 75 ? 1 : Math.max(2, Math.min(12, 0.15 * terms.length));
    return (
      shared.length < needed && {
        message: "The summary names nothing from this conversation: it would fit any session.",
      }
    );
  },
};
