// What the history shows. Nothing is read until a check asks, and only a bounded sample is ever copied.
import { readActivity } from "../activity/activity.ts";
import type { Fact, FoldedHistory } from "../facts/fact.ts";
import { sourceOf } from "../facts/make.ts";
import { spread } from "../lists.ts";
import { cached, cachedPer, lazy } from "../memo.ts";
import { type Entry, isPrompt } from "../session/message.ts";
import { isWrapped } from "../session/wrapper.ts";
import { wordsOf } from "../text/words.ts";
import { exchangesOf } from "./exchanges.ts";
import { isSpecific, phrasesOf, termsOf } from "./vocabulary.ts";

/** Characters sampled of each kind of text. */
const SAMPLE = 300_000;
const MIN_CLIP = 600;
/** How many characters one check may search in a history larger than the sample. */
const SEARCHED = 150_000_000;

export type HistoryIndex = ReturnType<typeof gatherEvidence>;

/** What else can vouch for a summary's words. */
export interface Sources {
  /** All messages that its author saw, in order, where those are more than what is folded and the tail. */
  seen?: readonly Entry[];
  /** The summary was written earlier, and is being audited. */
  isPast?: boolean;
  /** `seen` leaves out the steps of earlier compactions. */
  isExcerpt?: boolean;
  /** Other text that its author saw, such as the project's instructions. */
  background?: readonly string[];
  /** Whether the session's files hold a text anywhere but in a summary. */
  isStored?(text: string): boolean;
}

export function gatherEvidence(
  material: FoldedHistory,
  facts: readonly Fact[],
  tail: readonly Entry[],
  {
    seen = [...material.history, ...tail],
    background = [],
    isStored = () => false,
    isExcerpt = false,
    isPast = false,
  }: Sources,
) {
  const partial = material.partial || material.history[0]?.isSummary === true;
  // Where the originals exist an earlier summary is no witness, or its inventions would vouch for themselves.
  const history = seen.filter((entry) => partial || !entry.isSummary);
  const kept = new Set(tail);
  const own = [...material.pins, ...material.notes];
  const contents = (test: (entry: Entry) => boolean | undefined) => history.filter(test).map(({ content }) => content);

  const typed = lazy(() => sample([...history.map((entry) => entry.typed ?? ""), ...own]));
  const replies = lazy(() => sample(contents((entry) => entry.role === "assistant" && !entry.isSummary)));
  const earlier = lazy(() =>
    sample([...contents((entry) => entry.isSummary), ...history.map((e) => e.approvedPlan ?? "")]),
  );
  const dialogue = lazy(() => [typed(), replies(), earlier()].join("\n"));
  const callTexts = lazy(() => {
    const texts: string[] = [];
    for (const { toolCalls = [] } of history) for (const { name, args } of toolCalls) addStrings([name, args], texts);
    return texts;
  });
  const everything = lazy(() =>
    own.concat(
      history.map(({ content }) => content),
      callTexts(),
      history.flatMap((entry) => [entry.approvedPlan ?? [], entry.question ?? [], entry.body ?? []].flat()),
      material.supplied ?? [],
      background,
    ),
  );
  const discussed = lazy(() => `${dialogue()}\n${sample(callTexts())}`.toLowerCase());
  const sampled = lazy(() => sample(everything(), 10 * SAMPLE).toLowerCase());
  const size = lazy(() => sizeOf(everything()));
  const isSampledWhole = () => size() <= 10 * SAMPLE;

  const wordList = lazy(() => wordsOf(dialogue()));
  const termList = lazy(() => termsOf(wordList()));
  const terms = lazy(() => new Set(termList()));
  const inSample = cached((text: string) => [discussed, sampled].some((part) => hasName(part(), text.toLowerCase())));
  const anywhere = cached((text: string) => everything().some((part) => part.includes(text)));
  const saidBy = cached((role: Entry["role"]) =>
    cached((text: string) =>
      history.some((entry) => entry.role === role && !entry.isSummary && entry.content.includes(text)),
    ),
  );
  const factTexts = lazy(() => new Set(facts.map(({ text }) => text)));
  const joinedFacts = lazy(() => [...factTexts()].join("\0"));

  return {
    material,
    /** What is folded, and then the tail. */
    history,
    isInTail: (entry: Entry) => kept.has(entry),
    /** The history does not show all that was done. */
    partial: partial || isExcerpt,
    /** Its author may have seen what we cannot. After a summary of ours, nothing else was left to see. */
    hasUnseenStart: partial && !isWrapped(history.find(({ isPrefix }) => !isPrefix)?.content ?? ""),
    isStored,
    isPast,
    activity: readActivity(history),
    exchanges: lazy(() => exchangesOf(history, own)),
    /** Samples of what each side said, and the words, terms and phrases in them. */
    typed,
    replies,
    words: lazy(() => new Set(wordList())),
    terms,
    phrases: lazy(() => new Set(phrasesOf(termList()))),
    /** How many terms of the dialogue are specific: a measure of how much there is to summarise. */
    richness: lazy(() => [...terms()].filter((term) => !/\d/.test(term) && isSpecific(term)).length),
    /** In lower case: samples of the dialogue with the tool calls, and of the whole history. */
    discussed,
    everything: sampled,
    isSampledWhole,
    /** A test of whether the text is anywhere in the history. Past its allowance of full searches it says yes. */
    finder() {
      let allowance = SEARCHED / size();
      return (text: string) =>
        inSample(text) || allowance-- <= 0 || (!isSampledWhole() && anywhere(text)) || isStored(text);
    },
    /** Whether a message of this speaker holds this text. */
    saidBy: (speaker: Entry["role"], text: string) => saidBy(speaker)(text),
    /** Whether the text is a fact that the person or a tool call vouches for, or part of one. */
    isFact: cached((text: string) => factTexts().has(text) || joinedFacts().includes(text)),
    sourceOf: cached((entry: Entry) => sourceIn(history, entry)),
  };
}

export const sourceIn = (history: readonly Entry[], entry: Entry) =>
  sourceOf(entry, Math.max(1, history.slice(0, history.indexOf(entry) + 1).filter(isPrompt).length));

/** Remembers each answer for as long as the evidence lives, so that checking an edit reads no history again. */
export const perHistory = <K, T>(compute: (key: K, evidence: HistoryIndex) => T) => cachedPer(compute);

const MAX_NEAR_MISSES = 200;

/** A file's name that only ends a longer one, as `tree.go` ends `worktree.go`, is another file's. */
function hasName(text: string, name: string): boolean {
  if (!/^[a-z].*\./.test(name)) return text.includes(name);
  for (let at = text.indexOf(name), tries = 0; at >= 0; at = text.indexOf(name, at + 1)) {
    // Colour codes and escaped line breaks end in a letter.
    if (++tries > MAX_NEAR_MISSES || /(?:^|[^a-z]|\\[nt]|\dm)$/.test(text.slice(Math.max(0, at - 2), at))) return true;
  }
  return false;
}

const sizeOf = (texts: readonly string[]): number => texts.reduce((sum, text) => sum + text.length, 0);

/** All of the texts if they fit, else the starts of texts from across the history. */
function sample(all: readonly string[], budget = SAMPLE): string {
  const texts = all.filter(Boolean);
  if (sizeOf(texts) <= budget) return texts.join("\n");
  let room = budget;
  const chosen = spread(texts.reverse(), Math.ceil((4 * budget) / MIN_CLIP));
  // Shortest first, so that what they leave of their share goes to the long ones.
  return chosen
    .sort((a, b) => a.length - b.length)
    .map((text, index) => {
      const part = text.slice(0, Math.floor(room / (chosen.length - index)));
      room -= part.length;
      return part;
    })
    .join("\n");
}

function addStrings(value: unknown, texts: string[], depth = 0): void {
  if (typeof value === "string") texts.push(value);
  if (typeof value !== "object" || value === null || depth > 8) return;
  for (const child of Object.values(value)) addStrings(child, texts, depth + 1);
}
