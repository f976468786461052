import { currentPhase } from "../../../src/engine/lifecycle/state.ts";
import { movableCuts } from "../../../src/engine/propose/cut-plan.ts";
import { revisionOf } from "../../../src/engine/review/base-review.ts";
import { Review } from "../../../src/engine/review/review.ts";
import { reviewers } from "../../../src/engine/review/reviewers.ts";
import { identifyProcess } from "../../../src/files/processes.ts";
import { KEEP_ONE } from "./helpers.js";

export const PROSE = "The user asked why several pages of the shop show the wrong total, and rounding is the cause.";

/** A review as a window drives it. A second one on the same file is that window after a reload. */
export async function openReview({ file }, how = "compact") {
  const review = new Review(file, { settings: () => KEEP_ONE, onChange: async () => {} });
  await review[how]();
  return review;
}

export const phaseOf = ({ state }) => currentPhase(state);
export const verdictOf = ({ proposal }) => proposal.judgement.verdict;

export const add = (review, sentence) =>
  review.edit({ type: "write", text: [review.proposal.edits.prose, sentence].filter(Boolean).join("\n") });

export const deleteLines = (review, text) => review.edit({ type: "strike", passages: [text] });

export const moveCut = (review, index) => review.moveCut(movableCuts(review.proposal.plan).at(index));

export const accept = (review, approval = { by: "person", verdict: verdictOf(review) }) =>
  review.accept(revisionOf(review.proposal), approval);

export const writerOf = (ask) => ({ name: "A model", brief: "Summarise.", model: { window: 200_000, ask } });
export const SOUND_WRITER = writerOf(async () => ({ text: PROSE, cutOff: false }));

/** Makes this process the window that reviews the workspace's compactions. */
export const offerToReview = async ({ workspace }, seconds = 3600) =>
  reviewers.put("window", { ...(await identifyProcess(process.pid)), workspaces: [workspace], seconds });
