// Entry point: proposes, judges and reviews folds.

export { readUtf8 } from "../files/read-text.ts";
export { commandLine } from "../files/system/shells.ts";
export { briefText, readSessionBrief, setSessionBrief } from "./preferences/briefs.ts";
export { type Pin, readFolderPins, readPins, setPin } from "./preferences/pins.ts";
export { describeFates, describeProposal, findInText, type ItemFate, listFates } from "./propose/account.ts";
export { audit, auditOne, check, prepareAudit } from "./propose/audit.ts";
export { type CutPlan, movableCuts, planCut, planUsualCut, tokensAfter } from "./propose/cut-plan.ts";
export { dropDoubts, requestOpinion, withSecondOpinion } from "./propose/doubts.ts";
export { chooseLines, type EditChange, strikeOut } from "./propose/edits.ts";
export { type ModelChoice, modelFor, withMasking } from "./propose/models.ts";
export { type Attempt, type Proposal, propose, proposeByModel, proposeFromFile } from "./propose/proposal.ts";
export { hasEdits, listChoices } from "./propose/proposal-schema.ts";
export { toStored } from "./propose/stored-proposal.ts";
export { type BaseReview, revisionOf } from "./review/base-review.ts";
export { Review } from "./review/review.ts";
export { finalOutcome } from "./review/snapshot.ts";
export { dismissUnchecked, noteAgentCompaction } from "./review/unchecked.ts";
