// A record while it is filled: a slot for each bullet that it could hold, and an exact count of the room that is left.
import { gapBullet } from "../record/labels.ts";
import { heading, SECTION_NAMES, type SectionName, sectionText } from "../record/sections.ts";

export interface Slot {
  section: SectionName;
  index: number;
  /** In the conversation: where the message is stored, for the mark of a gap that starts with it. */
  line: number;
  /** Empty while it is left out. */
  bullet: string;
}

/** Which gaps in the conversation are marked with their line. */
export type GapMarks = "each" | "first";

export class Sheet {
  /** In characters. */
  used = 0;
  limit = 0;
  readonly #slots = new Map<SectionName, Slot[]>();
  readonly #opened = new Set<SectionName>();
  readonly #marks: GapMarks;

  constructor(marks: GapMarks) {
    this.#marks = marks;
  }

  get room(): number {
    return this.limit - this.used;
  }

  /** An empty slot at the end of its section. The conversation's are all added before any is filled. */
  add(section: SectionName, line = 0): Slot {
    const slots = this.#slots.get(section) ?? [];
    const slot = { section, index: slots.length, line, bullet: "" };
    slots.push(slot);
    this.#slots.set(section, slots);
    return slot;
  }

  /** Writes or replaces a slot's bullet, if there is room. */
  put(slot: Slot, bullet: string): boolean {
    const growth = bullet.length - slot.bullet.length + (slot.bullet ? 0 : this.#overhead(slot));
    if (growth > Math.max(0, this.room)) return false;
    this.used += growth;
    this.#opened.add(slot.section);
    slot.bullet = bullet;
    return true;
  }

  /** Runs `fill` with no more than this much of the room. */
  within(room: number, fill: () => void): void {
    const { limit } = this;
    this.limit = Math.min(limit, this.used + Math.floor(room));
    fill();
    this.limit = limit;
  }

  /** The sections, each after a blank line. */
  text(): string {
    return SECTION_NAMES.filter((name) => this.#opened.has(name))
      .map((name) => {
        const slots = this.#slots.get(name) ?? [];
        const firstGap = slots.findIndex(({ bullet }) => !bullet);
        const bullets = slots.flatMap(({ bullet, line }, index) => {
          const isMarked = this.#marks === "each" ? slots[index - 1]?.bullet !== "" : index === firstGap;
          return bullet || (name === "conversation" && isMarked ? gapBullet(line) : []);
        });
        return `\n\n${sectionText(name, bullets)}`;
      })
      .join("");
  }

  /** What a new bullet takes besides its text: a line end, perhaps a heading, and the gaps that it opens or closes. */
  #overhead({ section, index }: Slot): number {
    const slots = section === "conversation" ? (this.#slots.get(section) ?? []) : [];
    const gapSize = (slot?: Slot) => (slot && !slot.bullet ? gapBullet(slot.line).length + 1 : 0);
    const isOpen = this.#opened.has(section);
    const title = heading(section).length + 2;
    if (this.#marks === "first") {
      // A single mark may end up anywhere, so it is given the room of the longest.
      return 1 + (isOpen ? 0 : title + slots.reduce((most, slot) => Math.max(most, gapSize(slot)), 0));
    }
    const opening = isOpen ? 0 : title + gapSize(slots[0]);
    const closed = slots[index - 1]?.bullet === "" ? 0 : gapSize(slots[index]);
    return 1 + opening + gapSize(slots[index + 1]) - closed;
  }
}
