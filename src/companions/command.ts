// What a companion does on its own account: `/foldcheck`, and a fold before a prompt that would meet a cold cache.
// Neither asks a model. Both only queue their fold or undo, which the companion then takes like any other.
import { existsSync } from "node:fs";
import { explain } from "../core/explain-error.ts";
import { formatTokens, oneLine, percent } from "../core/format.ts";
import { type Proposal, planUsualCut, propose, readPins, setPin, tokensAfter, toStored } from "../engine/compact.ts";
import { type Config, DEFAULT_CONFIG } from "../engine/config.ts";
import { type Approval, BY_GATE, commit, type Result, undo } from "../engine/deliver.ts";
import { openSession, readFromEnd, readStateSummary, readStatus } from "../engine/status.ts";
import { readConfig } from "../engine/stored-config.ts";
import { decideWhenDue } from "../engine/unattended.ts";
import { describeCacheState } from "../protocol/cost-wording.ts";
import { describeState, formatSaving, isAtRest } from "../protocol/wording.ts";

const USAGE = "Use /foldcheck with status, compact, compact force, undo, pin, pin TEXT or unpin TEXT.";
const FINDINGS_SHOWN = 5;
/** The companion is the one that takes the job, so there is nobody to wait for. */
const AT_ONCE = { waitMs: 0 };

/** Runs `/foldcheck`, given what follows that word. Gives the lines to show to the person. */
export async function runCommand(file: string, input: string): Promise<string[]> {
  const [, name = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(input.trim()) ?? [];
  try {
    if (!existsSync(file)) return ["Nothing is stored of this session yet."];
    if (name === "pin" || (name === "unpin" && rest)) return await pin(file, rest, name === "pin");
    if (name === "compact" && (!rest || rest === "force")) return await compact(file, rest === "force");
    if (rest) return [USAGE];
    if (name === "undo") return [describeResult(await undo(file, AT_ONCE), "The undo is on its way.")];
    return name === "status" || !name ? await showStatus(file) : [USAGE];
  } catch (error) {
    return [explain(error, file)];
  }
}

/** Gives a notice if it queued a fold. */
export async function foldIfCold(file: string): Promise<string | undefined> {
  if (!existsSync(file)) return undefined;
  const { status, config, state } = await inspect(file);
  const isDue = status.due && status.cache.state === "cold" && isAtRest(state.phase);
  if (!isDue || decideWhenDue(status, config).type !== "commit") return undefined;
  const proposal = await proposeOffline(file, config);
  if (proposal?.judgement.verdict !== "pass") return undefined;
  const { outcome } = await commit(toStored(proposal), BY_GATE, AT_ONCE);
  return outcome === "queued"
    ? `The prompt cache is cold, so it is compacted first: ${describeSaving(proposal)}.`
    : undefined;
}

async function inspect(file: string) {
  const config = await readConfig((await readFromEnd(file, DEFAULT_CONFIG)).identity.cwd);
  const status = await readStatus(await readFromEnd(file, config), config);
  return { status, config, state: await readStateSummary(file, () => {}) };
}

async function showStatus(file: string): Promise<string[]> {
  const { status, state } = await inspect(file);
  const { window, tokens, compactsAt, due, cache, recordedTokens } = status;
  const fill = `${recordedTokens === null ? "~" : ""}${percent(tokens, window)}%`;
  return [
    `Context: ${fill} (${formatTokens(tokens)} of ${formatTokens(window)} tokens).${due ? " A compaction is due." : ""}`,
    compactsAt ? `${formatTokens(Math.max(0, compactsAt - tokens))} are left before it compacts by itself.` : "",
    cache.state === "unknown" ? "" : `Prompt cache: ${describeCacheState(cache, Date.now())}.`,
    describeState(state)?.long ?? "",
  ].filter(Boolean);
}

async function proposeOffline(file: string, config: Config): Promise<Proposal | undefined> {
  const plan = await planUsualCut(await openSession(file), config);
  return plan && propose(plan, { maxSummaryTokens: config.maxSummaryTokens });
}

async function compact(file: string, isForced: boolean): Promise<string[]> {
  const { config, state } = await inspect(file);
  if (state.phase === "draft" && !isForced) {
    return ["Your edited summary waits in VS Code. Accept it there, or replace it with /foldcheck compact force."];
  }
  const proposal = await proposeOffline(file, config);
  if (!proposal) return ["Nothing to compact: no new message lies before the turns that are kept."];
  const { verdict, findings, committable } = proposal.judgement;
  if (verdict !== "pass" && !(isForced && committable)) {
    return [
      `The history is kept. The summary's verdict is ${verdict}.`,
      ...findings.slice(0, FINDINGS_SHOWN).map(({ message }) => oneLine(message, 200)),
      `Review it with "Compact session" in VS Code${committable ? ", or accept it with /foldcheck compact force" : ""}.`,
    ];
  }
  const approval: Approval = { by: "person", verdict };
  const result = await commit(toStored(proposal), approval, AT_ONCE);
  return [describeResult(result, `Compacting: ${describeSaving(proposal)}. /foldcheck undo reverses it.`)];
}

const describeSaving = ({ plan, summary }: Proposal): string =>
  formatSaving(plan.tokensBefore, tokensAfter(plan, summary));

const describeResult = ({ outcome, reason }: Result, onItsWay: string): string =>
  outcome === "kept" || outcome === "nothing-to-do" ? (reason ?? "Nothing was changed.") : onItsWay;

async function pin(file: string, text: string, isPinned: boolean): Promise<string[]> {
  const { identity } = await readFromEnd(file, DEFAULT_CONFIG);
  const existing = (await readPins(identity)).find((each) => each.text === text);
  if (!isPinned && !existing) return ["This session has no such pin."];
  if (text) await setPin(existing ?? { owner: file, text }, isPinned);
  const pins = await readPins(identity);
  return pins.length ? pins.map((each) => `Pinned: ${each.text}`) : ["Nothing is pinned."];
}
