// Passes what the person does in the inspector to the review that it is about.
import { Review, readSessionBrief } from "../engine/compact.ts";
import type { ContinuationReview } from "../engine/continue.ts";
import type { Action, Generation } from "../protocol/server.ts";
import type { Target } from "../protocol/view.ts";
import type { Host } from "./host.ts";
import { modelOf } from "./models.ts";

export type AnyReview = Review | ContinuationReview;

export async function applyAction(host: Host, review: AnyReview, target: Target, action: Action): Promise<unknown> {
  switch (action.type) {
    case "write":
    case "keep":
    case "drop":
    case "release":
    case "restore":
    case "strike":
    case "unstrike":
    case "drop-claim":
      return review.edit(action);
    case "pin":
      return review.pin(action.factId);
    case "cancel":
      return review.cancelGeneration();
    case "accept": {
      const verdict = review.proposal?.judgement.verdict;
      const result = await review.accept(action.revision, action.approval);
      return result && host.log(`Accept with the verdict ${verdict}: ${result.outcome}.`);
    }
    case "discard":
      return review.discard();
    case "close":
      return review.close();
  }
  if (review instanceof Review) return applyToCompaction(host, review, action);
  // After a reload the summary's editor, which knows no destination, may have opened the review first.
  const { destination = review.destination } = target;
  const isNew = action.type === "start" || destination.id !== review.destination.id;
  return isNew ? review.start(destination) : review.show();
}

async function applyToCompaction(host: Host, review: Review, action: Action): Promise<unknown> {
  switch (action.type) {
    case "start":
      return review.compact();
    case "repair":
      return review.repair();
    case "move-cut":
      return review.moveCut(action.cut);
    case "generate":
      return generate(host, review, action);
    case "check": {
      const { summarizer, name, timeLimitMs } = action;
      return review.checkWithModel({ name, model: await modelOf(host, summarizer), timeLimitMs });
    }
    default:
      return review.show();
  }
}

async function generate(host: Host, review: Review, { model, focus, brief, timeLimitMs }: Generation): Promise<void> {
  const writer = model && {
    name: model.name,
    model: await modelOf(host, model.summarizer),
    brief: await readSessionBrief(review.file, brief),
    timeLimitMs,
  };
  const isTaken = await review.generate({ writer, focus });
  if (writer) host.log(`The summariser's prose was ${isTaken ? "taken" : "not taken"}.`);
}
