import type { Fact, FoldedHistory } from "../facts/fact.ts";
import { neutralise } from "../record/quote.ts";
import { bullet, FOOTER_RULE, SECTION_NAMES, sectionText } from "../record/sections.ts";
import { CHARS_PER_TOKEN, sumTokens } from "../session/message.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../session/wrapper.ts";
import { extrasOf, fillExtras } from "./extras.ts";
import { factBullet } from "./fact-bullet.ts";
import { type Bullets, fitFacts, fitWhole, sizeOf } from "./fit.ts";
import { withShortPaths } from "./paths.ts";

export interface SummaryParts {
  material: FoldedHistory;
  facts: Fact[];
  /** In tokens of 3.5 characters, for the whole text. */
  budget: number;
  /** One closing line. It gives way if the must-keep facts need its room. */
  footer?: string;
  /** A model's or the person's text, which is never cut; or a writer that fills the room it is given. */
  prose: string | ((roomInChars: number) => string);
}

/** The default budget in tokens: a tenth of what is folded, between 4,000 and 16,000. */
export const summaryBudget = (foldedTokens: number): number =>
  Math.min(16_000, Math.max(4000, Math.round(foldedTokens / 10)));

const WRAPPER_SIZE = SUMMARY_OPEN.length + SUMMARY_CLOSE.length + 2;
/** Room for an attribution and one sentence, which no fact takes from a writer. */
const LEAST_PROSE = 130;

/** The whole summary: prose, record and footer in our wrapper. */
export function composeSummary({ material, facts, budget, footer, prose }: SummaryParts): string {
  const limit = Math.floor(budget * CHARS_PER_TOKEN) - WRAPPER_SIZE;
  const given = typeof prose === "string" ? neutralise(prose).trim() : "";
  const leastProse = typeof prose === "string" ? 0 : Math.min(LEAST_PROSE, limit);
  const mustKeep = withShortPaths(
    facts.filter((fact) => fact.mustKeep),
    limit / 20,
  );

  let closing = footer ? neutralise(footer.replace(/\s*\n\s*/g, " ")) : "";
  closing &&= `\n\n${FOOTER_RULE}\n${closing}`;
  let record = closing.length <= limit - leastProse && fitWhole(mustKeep, limit - leastProse - closing.length);
  if (!record) {
    record = fitWhole(mustKeep, limit - leastProse);
    // Once facts are lost anyway, the way back to them and where the work stands are worth a little room.
    if (record || closing.length > limit / 8) closing = "";
    const reserve = leastProse && Math.max(leastProse, Math.floor(limit / 10));
    record ??= fitFacts(mustKeep, limit - reserve - closing.length);
  }

  dropRepeatedNotes(record, mustKeep, "supplied");
  dropRepeatedNotes(record, mustKeep, "note");

  const used = sizeOf(record) + closing.length;
  // However large the budget, what is optional stops at half the size of the history.
  const worthwhile = Math.floor((sumTokens(material.history) * CHARS_PER_TOKEN) / 2) - WRAPPER_SIZE;
  const free = Math.min(limit - used, Math.max(worthwhile - used, 2 * leastProse));
  const extras = extrasOf(material, facts);
  const shared = Math.max(0, free - (given.length || leastProse));
  const taken = sizeOf(fillExtras(extras, shared));
  const text = typeof prose === "string" ? given : neutralise(prose(free - taken)).trim();
  const optional = fillExtras(extras, shared, free - taken - text.length);
  return `${SUMMARY_OPEN}\n${text}${recordText(record, optional)}${closing}\n${SUMMARY_CLOSE}`;
}

/** A fact that was once restored is carried as a note, which is needed only while the fact itself has no room. */
function dropRepeatedNotes(record: Bullets, facts: Fact[], section: "note" | "supplied"): void {
  const notes = record.get(section);
  if (!notes) return;
  const written = new Set([...record].flatMap(([name, items]) => (name === section ? [] : items)));
  const whole = facts.filter((fact) => fact.kind !== section && written.has(factBullet(fact)));
  const repeats = new Set(whole.map(({ text }) => bullet("", text)));
  const rest = notes.filter((note) => !repeats.has(note));
  if (rest.length) record.set(section, rest);
  else record.delete(section);
}

function recordText(record: Bullets, optional: Bullets): string {
  return SECTION_NAMES.map((name) => {
    const items = [...(optional.get(name) ?? []), ...(record.get(name) ?? [])];
    return items.length ? `\n\n${sectionText(name, items)}` : "";
  }).join("");
}
