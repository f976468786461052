// The one mechanism by which a record is filled: candidates are offered in order, and each is taken if it fits.
import { gapBullet } from "../record/labels.ts";
import { CLIP_MARK } from "../record/quote.ts";
import { heading, type SectionName } from "../record/sections.ts";
import type { Entry } from "../session/message.ts";

/** A bullet that the record could hold. */
export interface Candidate {
  section: SectionName;
  /** Its text, in the pieces that can be taken one by one. */
  parts: string[];
  /** The bullet with the parts at these indexes. */
  write(taken: ReadonlySet<number>): string;
  /** The messages whose text this is. */
  quotes?: Entry[];
  /** Even with all of its parts, it is not all of those messages. */
  isExcerpt?: boolean;
  /** In the conversation: the messages that stand here. If it is left out, the mark of a gap points at the first. */
  covers?: Entry[];
}

/** Parts that are taken together or not at all. */
export interface Offer {
  candidate: Candidate;
  parts: number[];
}

export const offerWhole = (candidate: Candidate): Offer => ({ candidate, parts: [...candidate.parts.keys()] });

export const measureOffer = ({ candidate, parts }: Offer): number =>
  parts.reduce((sum, index) => sum + (candidate.parts[index]?.length ?? 0), 0);

/** The parts that were taken, with a mark wherever some were not. */
export function joinParts(parts: readonly string[], taken: ReadonlySet<number>): string {
  const marked = parts.map((part, index) => {
    if (taken.has(index)) return part;
    if (index && !taken.has(index - 1)) return "";
    const isInLine = !(parts[index - 1] ?? part).endsWith("\n");
    return `${CLIP_MARK}${isInLine ? " " : "\n"}`;
  });
  return marked.join("").trimEnd();
}

/** What a bullet takes besides its parts, roughly. */
export const FRAME = 50;

/** Merges lists of offers so that each gets its weight's share of the room, and what one leaves goes to the others. */
export function interleave(...lists: [weight: number, offers: Offer[]][]): Offer[] {
  const placed = lists.flatMap(([weight, offers]) => {
    let size = 0;
    return offers.map((offer) => {
      size += measureOffer(offer) + FRAME;
      return { offer, place: size / weight };
    });
  });
  return placed.sort((a, b) => a.place - b.place).map(({ offer }) => offer);
}

/** What has been taken so far, with an exact count of its characters. */
export class Selection {
  size = 0;
  readonly taken = new Map<Candidate, { parts: Set<number>; bullet: string }>();
  readonly #opened = new Set<SectionName>();
  readonly #conversation: readonly Candidate[];
  readonly #places: Map<Candidate, number>;
  readonly #marksEachGap: boolean;

  /** Unless it `marksEachGap`, only the first gap in the conversation is marked. The `free` offers are not counted. */
  constructor(conversation: readonly Candidate[], marksEachGap: boolean, free: readonly Offer[]) {
    this.#conversation = conversation;
    this.#places = new Map(conversation.map((candidate, index) => [candidate, index]));
    this.#marksEachGap = marksEachGap;
    // The conversation starts as one gap. If only one is marked, it may end up being any of them.
    const marks = (marksEachGap ? conversation.slice(0, 1) : conversation).map((each) => markGap(each).length + 1);
    const empty = marks.length && this.#opening("conversation") + marks.reduce((most, size) => Math.max(most, size));
    this.#opened.add("conversation");
    this.take(free, Number.POSITIVE_INFINITY);
    this.size = empty;
  }

  isWhole = (candidate: Candidate): boolean =>
    this.taken.has(candidate) && this.taken.get(candidate)?.parts.size === candidate.parts.length;

  /** Takes each offer with which the size stays within `limit`, and tells whether it took all of them. */
  take(offers: Iterable<Offer>, limit: number): boolean {
    let tookAll = true;
    for (const offer of offers) tookAll = this.#takeOne(offer, limit) && tookAll;
    return tookAll;
  }

  /** The mark that stands before this candidate's place, if it starts a gap that is marked. */
  listGaps(): Map<Candidate, string> {
    const starts = this.#conversation.filter((_, index) => this.#isLeftOut(index) && !this.#isLeftOut(index - 1));
    return new Map(starts.slice(0, this.#marksEachGap ? undefined : 1).map((start) => [start, markGap(start)]));
  }

  #takeOne({ candidate, parts }: Offer, limit: number): boolean {
    const before = this.taken.get(candidate);
    const added = parts.filter((index) => !before?.parts.has(index));
    if (!added.length) return true;
    // Writing a bullet costs time, and most offers come when the room is used up.
    if (this.size + measureOffer({ candidate, parts: added }) > limit + 2 * FRAME) return false;
    const all = new Set([...(before?.parts ?? []), ...added]);
    const bullet = candidate.write(all);
    const growth = before ? bullet.length - before.bullet.length : bullet.length + 1 + this.#overhead(candidate);
    if (growth > 0 && this.size + growth > limit) return false;
    this.size += growth;
    this.#opened.add(candidate.section);
    this.taken.set(candidate, { parts: all, bullet });
    return true;
  }

  /** Of a new bullet: a heading if it is its section's first, and the marks of the gaps that it parts or closes. */
  #overhead(candidate: Candidate): number {
    const index = this.#places.get(candidate);
    if (index === undefined || !this.#marksEachGap) return this.#opening(candidate.section);
    const next = this.#conversation[index + 1];
    const opened = next && this.#isLeftOut(index + 1) ? markGap(next).length + 1 : 0;
    return opened - (this.#isLeftOut(index - 1) ? 0 : markGap(candidate).length + 1);
  }

  #opening = (section: SectionName): number => (this.#opened.has(section) ? 0 : heading(section).length + 2);

  #isLeftOut(index: number): boolean {
    const candidate = this.#conversation[index];
    return !!candidate && !this.taken.has(candidate);
  }
}

const markGap = ({ covers }: Candidate): string => gapBullet(covers?.[0] as Entry);
