// What the opening of a continued session is made from: all of the source's history, masked, and sized for the target.
import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { Agent } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { nameSource } from "../../agents/sources.ts";
import { InputError } from "../../core/errors.ts";
import { type MaskedSecret, scanHistory } from "../../core/secrets/mask-history.ts";
import { mapEntryText } from "../../core/session/map-text.ts";
import { canonical, storageOf } from "../../files/paths.ts";
import { type Config, DEFAULT_CONFIG } from "../config.ts";
import { fetchAdvice } from "../connect/fetch-advice.ts";
import { type CutPlan, planCut } from "../propose/cut-plan.ts";
import { prepareGateInput } from "../propose/gate-input.ts";
import { type Proposal, propose } from "../propose/proposal.ts";
import { sourceAdvice } from "../propose/source-advice.ts";
import { foldersOf, newestFirst, sessionsIn } from "../watch/discovery.ts";
import { readStatus } from "../watch/status.ts";
import { readFromEnd } from "../watch/tail-reader.ts";
import { agentOf, type Destination } from "./destinations.ts";

export interface ContinuationPlan extends CutPlan {
  /** The default for `maxSummaryTokens`. */
  budget: number;
  /** Masks the source's secrets, and any other, in a text that was added to the masked history. */
  mask(text: string): string;
  masked: MaskedSecret[];
}

/** A new session starts with at most this share of its window, and this many tokens. */
const SHARE = 0.25;
const MOST_TOKENS = 60_000;
/** Assumed for a text that goes to an unknown model. */
const UNKNOWN_WINDOW = 128_000;

/** The new session's folder, which has to exist for the agent to open it. */
export async function folderFor({ session }: Opened, { dir }: Destination): Promise<string> {
  const folder = await canonical(dir ?? session.cwd ?? dirname(storageOf(session.file)));
  if ((await stat(folder).catch(() => undefined))?.isDirectory()) return folder;
  throw new InputError(
    dir ? `${dir} is not a folder.` : `The session's folder, ${folder}, is not here. Name another with --dir.`,
  );
}

/** The window of the agent's newest session in the folder shows the person's usual model better than any default. */
async function usualWindow(agent: Agent, cwd: string): Promise<number> {
  const scope = { workspaces: [cwd], chatGlobs: [] };
  const [newest] = newestFirst(await sessionsIn(agent, await foldersOf(agent, scope, () => {}), scope, () => {}));
  const reading = newest && (await readFromEnd(newest.file, DEFAULT_CONFIG).catch(() => undefined));
  if (reading?.identity.model) return (await readStatus(reading, DEFAULT_CONFIG)).window;
  return (await agent.limits({ file: "", id: "", cwd })).window;
}

export async function planContinuation(source: Opened, destination: Destination): Promise<ContinuationPlan> {
  const { agent, session } = source;
  const target = agentOf(destination);
  const window = target?.create ? await usualWindow(target, await folderFor(source, destination)) : UNKNOWN_WINDOW;
  const whole = await planCut(source, session.context.length);
  const { history, pins, notes, supplied = [] } = whole.material;
  if (!history.length) throw new InputError("This session has no message to continue from.");
  // What was struck out may be all that gives a secret away, so the originals are scanned.
  const { masker, found: masked } = await scanHistory(session.history, [...pins, ...notes, ...supplied]);
  const { mask } = masker;
  const name = nameSource(session);
  const material = {
    ...whole.material,
    history: history.map((entry) => ({ ...mapEntryText(entry, mask), session: entry.session ?? name })),
    pins: pins.map(mask),
    notes: notes.map(mask),
    supplied: supplied.map(mask),
  };
  const sources = [{ name, id: session.id, file: session.file, isGone: false }, ...(session.continues?.sources ?? [])];
  // In the new session, "." stands for that session, through which the source is masked.
  const advice = [await fetchAdvice(source, target, "."), sourceAdvice({ session: { continues: { sources } } })];
  const footer = `This continues ${agent.name}'s session ${session.id}. ${advice.join(" ")}`;
  // Nothing is replaced, so the text need not be smaller than the history.
  const input = prepareGateInput(material, Number.MAX_SAFE_INTEGER, []);
  return {
    ...whole,
    ...input,
    window,
    footer,
    mask,
    masked,
    budget: Math.min(MOST_TOKENS, Math.round(SHARE * window)),
  };
}

export const isContinuationPlan = (plan: CutPlan): plan is ContinuationPlan => "masked" in plan;

export const proposeContinuation = (plan: ContinuationPlan, settings: Config, focus?: string): Proposal =>
  propose(plan, { maxSummaryTokens: settings.maxSummaryTokens ?? plan.budget, focus });
