import { oncePer } from "../memo.ts";
import { neutralise } from "../record/quote.ts";
import { carriedBy } from "./carried.ts";
import { listSaid } from "./conversation.ts";
import type { Fact, FactKind, FoldedHistory } from "./fact.ts";
import { findInstructions } from "./instructions.ts";
import { latestOfEach, makeFact } from "./make.ts";
import { activityOf, fileFacts, taskFacts } from "./work.ts";

/** Every fact of the material, kind by kind, and within a kind oldest first. */
export const collectFacts = oncePer((material: FoldedHistory): Fact[] => {
  const { facts: carried } = carriedBy(material);
  const activity = activityOf(material);
  const spoken = listSaid(material).flatMap(({ fact }) => fact ?? []);
  const pins = written("pin", material.pins);
  const pinned = new Set(pins.map(({ text }) => text));
  const notes = [...only("note", carried), ...written("note", material.notes)];
  const dropped = new Set(material.dropped);
  const standing = [
    ...findInstructions(material.history, activity, only("instructions", carried)),
    ...only("words", spoken),
    ...only("plan", spoken),
  ];
  return latestOfEach([
    ...pins,
    ...notes.filter(({ text }) => !pinned.has(text)),
    ...only("supplied", carried),
    ...written("supplied", material.supplied ?? []),
    ...standing.filter(({ source }) => !dropped.has(source?.entryId ?? "")),
    ...fileFacts(activity, only("file", carried)),
    ...taskFacts(activity, only("task", carried)),
  ]);
});

const only = (kind: FactKind, facts: Fact[]): Fact[] => facts.filter((fact) => fact.kind === kind);

const written = (kind: FactKind, texts: string[]): Fact[] =>
  texts.filter((text) => text.trim()).map((text) => makeFact(kind, neutralise(text.trim())));
