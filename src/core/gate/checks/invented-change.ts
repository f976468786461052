// A file said to be changed, when every attempt to change it failed or was refused.

import { commandOf, hasFailed, hasSucceeded, wasRefused } from "../../activity/steps.ts";
import { positionsOf } from "../../lists.ts";
import { cached, oncePer } from "../../memo.ts";
import { editOf } from "../../session/tool-use.ts";
import { baseName, filesIn } from "../../text/paths.ts";
import { type HistoryIndex, perHistory } from "../evidence.ts";
import { NEGATION } from "../vocabulary.ts";
import { type Check, MAX_CLAIMS, type Problem, spanOf } from "./check.ts";
import { isTheAgents, isUnderPlans, isUnreal } from "./claims.ts";
import { dropOf } from "./drop.ts";
import { DONE } from "./invented-file.ts";

const ADMITS = /\b(?:tried|attempt|fail|refus|reject|denied|declin|block|cancel|revert|user|person|they)/i;

/** Where among the calls each file's name was the aim of an edit. */
const editsByName = oncePer(({ activity }: HistoryIndex) => {
  const nameOf = cached(baseName);
  return positionsOf(
    activity.steps().map(({ action }) => editOf(action)?.changes.map(({ path }) => nameOf(path)) ?? []),
  );
});

const failedEditOf = perHistory((name: string, evidence) => {
  if (evidence.hasChanged(name)) return undefined;
  const steps = evidence.activity.steps();
  const edits = (editsByName(evidence).get(name) ?? []).flatMap((index) => steps[index] ?? []);
  const last = edits.at(-1);
  if (!last || !edits.every((step) => hasFailed(step) || wasRefused(step))) return undefined;
  // A script or a subagent may have done afterwards what the edit could not.
  const later = steps.slice(steps.indexOf(last)).filter(hasSucceeded);
  const mayHave = later.some((step) =>
    step.action.kind === "subagent"
      ? /\b(?:edit|write|create|fix|implement|update)\b/i.test(`${step.action.title} ${step.action.prompt}`)
      : commandOf(step).includes(name) && /\b(?:python3?|node|perl|ruby|patch|apply)\b/.test(commandOf(step)),
  );
  return mayHave ? undefined : last.result?.entry;
});

export const inventedChange: Check = {
  name: "invented-change",
  run(draft, evidence) {
    if (evidence.partial) return undefined;
    const claims = draft.sentences.filter(
      (sentence) => DONE.test(sentence.bare) && !ADMITS.test(sentence.bare) && !NEGATION.test(sentence.bare),
    );
    return claims.slice(0, MAX_CLAIMS).flatMap((sentence): Problem[] => {
      const file = filesIn(sentence.text.slice(0, 1000)).find(({ text }) => failedEditOf(baseName(text), evidence));
      if (!file || isUnreal(sentence, file.start) || isUnderPlans(sentence) || isTheAgents(sentence, draft, evidence))
        return [];
      return [
        {
          message: `Every attempt to change ${file.text} failed or was refused. Correct the claim or remove it.`,
          span: spanOf(sentence),
          drop: dropOf(sentence, draft),
          source: evidence.sourceOf(failedEditOf(baseName(file.text), evidence)),
        },
      ];
    });
  },
};
