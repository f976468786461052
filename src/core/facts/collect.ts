import { readActivity } from "../activity/activity.ts";
import { neutralise } from "../record/quote.ts";
import { carriedBy } from "./carried.ts";
import { decisionFacts } from "./decisions.ts";
import type { Fact, FactKind, FoldedHistory } from "./fact.ts";
import { failureFacts } from "./failures.ts";
import { latestOfEach, makeFact } from "./make.ts";
import { spokenFacts } from "./words.ts";
import { earlierActivity, fileFacts, taskFacts } from "./work.ts";

/** Every fact of the material, kind by kind, and within a kind oldest first. */
export function collectFacts(material: FoldedHistory): Fact[] {
  const { facts: carried, turns } = carriedBy(material);
  const activity = readActivity(material.history, earlierActivity(carried, turns));
  const spoken = [...carried, ...spokenFacts(material.history, turns)];
  const pins = written("pin", material.pins);
  const pinned = new Set(pins.map(({ text }) => text));
  const notes = [...only("note", carried), ...written("note", material.notes)];
  const plans = only("plan", spoken);
  return latestOfEach([
    ...pins,
    ...notes.filter(({ text }) => !pinned.has(text)),
    ...only("supplied", carried),
    ...written("supplied", material.supplied ?? []),
    ...only("words", spoken),
    // A newer plan supersedes the older ones, which stay only if there is room.
    ...plans.map((plan) => ({ ...plan, mustKeep: plan === plans.at(-1) })),
    ...only("decision", carried),
    ...decisionFacts(material.history, turns),
    ...fileFacts(activity, only("file", carried)),
    ...taskFacts(activity, only("task", carried)),
    ...failureFacts(activity.steps(), only("failure", carried)),
  ]);
}

const only = (kind: FactKind, facts: Fact[]): Fact[] => facts.filter((fact) => fact.kind === kind);

const written = (kind: FactKind, texts: string[]): Fact[] =>
  texts.filter((text) => text.trim()).map((text) => makeFact(kind, neutralise(text.trim())));
