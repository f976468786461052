import { neutralise } from "../record/quote.ts";
import { carriedBy } from "./carried.ts";
import { conversationOf } from "./conversation.ts";
import type { Fact, FactKind, FoldedHistory } from "./fact.ts";
import { failureFacts } from "./failures.ts";
import { latestOfEach, makeFact } from "./make.ts";
import { activityOf, fileFacts, taskFacts } from "./work.ts";

/** Every fact of the material, kind by kind, and within a kind oldest first. */
export function collectFacts(material: FoldedHistory): Fact[] {
  const { facts: carried } = carriedBy(material);
  const activity = activityOf(material);
  const spoken = conversationOf(material).flatMap(({ fact }) => fact ?? []);
  const pins = written("pin", material.pins);
  const pinned = new Set(pins.map(({ text }) => text));
  const notes = [...only("note", carried), ...written("note", material.notes)];
  return latestOfEach([
    ...pins,
    ...notes.filter(({ text }) => !pinned.has(text)),
    ...only("supplied", carried),
    ...written("supplied", material.supplied ?? []),
    ...only("words", spoken),
    ...only("plan", spoken),
    ...fileFacts(activity, only("file", carried)),
    ...taskFacts(activity, only("task", carried)),
    ...failureFacts(activity.steps(), only("failure", carried)),
  ]);
}

const only = (kind: FactKind, facts: Fact[]): Fact[] => facts.filter((fact) => fact.kind === kind);

const written = (kind: FactKind, texts: string[]): Fact[] =>
  texts.filter((text) => text.trim()).map((text) => makeFact(kind, neutralise(text.trim())));
