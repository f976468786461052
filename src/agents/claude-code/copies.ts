// A mod's compaction writes each message that it keeps again, under a new uuid and with no usage.
import { describeOriginal, type Entry } from "../../core/session/message.ts";
import { entriesOf, type Link } from "./links.ts";

export interface Copies {
  /** The records up to the last copy. */
  links: Link[];
  /** By the copy's uuid. */
  originals: Map<string, Entry>;
  /** They repeat the whole context, with no new summary before them. */
  isWhole: boolean;
}

const makeMatchKey = ({ role, content, toolCalls, toolCallId }: Entry): string =>
  `${role} ${toolCallId ?? toolCalls?.[0]?.id ?? content.replace(/\s+/g, "")}`;

/** A reply that held only thinking is not copied. */
const isBlank = ({ role, content, toolCalls }: Entry): boolean =>
  role === "assistant" && !content && !toolCalls?.length;

/**
 * Pairs the copies at the start of `written` with their originals, which run to the end of `context`. Replies and
 * results have to match one for one. User messages need not, because Claude Code adds and drops its own.
 */
function pairCopies(written: Entry[], context: Entry[]): Map<Entry, Entry> {
  const copies = written.filter((entry) => !isBlank(entry));
  let steps = copies.filter(({ role }) => role !== "user").length;
  const outOfReach = context.findLastIndex((entry) => entry.role !== "user" && !isBlank(entry) && steps-- === 0);
  const originals = context.slice(outOfReach + 1).filter((entry) => !isBlank(entry));
  const [originalKeys, copyKeys] = [originals.map(makeMatchKey), copies.map(makeMatchKey)];
  const lastStep = originals.findLastIndex(({ role }) => role !== "user");

  function pairFrom(start: number): Map<Entry, Entry> | undefined {
    const pairs = new Map<Entry, Entry>();
    let next = start;
    for (const [index, copy] of copies.entries()) {
      let at = next;
      while (originals[at]?.role === "user" && originalKeys[at] !== copyKeys[index]) at++;
      const original = originals[at];
      if (original && originalKeys[at] === copyKeys[index]) {
        pairs.set(copy, original);
        next = at + 1;
      } else if (copy.role !== "user") break;
    }
    return next > lastStep ? pairs : undefined;
  }

  for (let start = 0; start <= originals.length; start++) {
    const pairs = originals[start - 1]?.role === "user" ? undefined : pairFrom(start);
    if (pairs) return pairs;
  }
  return new Map();
}

/** Finds the copies of messages of `context` among the records that follow a boundary. */
export function copiesIn(own: Link[], context: Entry[]): Copies {
  const firstReal = own.findIndex((link) => link.entries[0]?.promptTokens);
  const ids = new Map<Link, string>();
  const candidates = firstReal < 0 ? own : own.slice(0, firstReal);
  const written = entriesOf(candidates, ids);
  const pairs = pairCopies(written, context);
  const byCopy = new Map([...pairs].map(([copy, original]) => [copy.id, original]));
  const originals = new Map<string, Entry>();
  for (const link of candidates) {
    const original = byCopy.get(ids.get(link) ?? link.id);
    if (original) originals.set(link.id, original);
  }
  const paired = new Set(pairs.values());
  const isMessage = (entry: Entry) =>
    entry.isSummary || (entry.role === "assistant" && !!entry.content) || entry.role === "tool";
  const isWhole =
    !!written[0] && pairs.has(written[0]) && context.every((entry) => paired.has(entry) || !isMessage(entry));
  return { links: own.slice(0, candidates.findLastIndex((link) => originals.has(link.id)) + 1), originals, isWhole };
}

/** Gives each copy its original's id, and what only the original's record tells of it. */
export function adopt({ links, originals }: Copies, entryIds: Map<Link, string>): Link[] {
  for (const link of links) {
    const [entry, original] = [link.entries[0], originals.get(link.id)];
    if (!entry || !original) continue;
    const { id, isSummary, isError } = original;
    entryIds.set(link, id);
    Object.assign(entry, describeOriginal(original), { isSummary, isError });
  }
  return links;
}
