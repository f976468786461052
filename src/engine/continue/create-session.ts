// Writes an accepted continuation as a new session of the target agent. The source is never touched.
import { randomUUID } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Agent } from "../../agents/agent.ts";
import { linkOpening } from "../../agents/continuations.ts";
import type { SessionStart } from "../../agents/new-session.ts";
import { openSession } from "../../agents/open.ts";
import { prepareStrike } from "../../core/facts/strike.ts";
import { oneLine } from "../../core/format.ts";
import { titleOf } from "../../core/session/transcript.ts";
import { writeAtomically } from "../../files/atomic.ts";
import { buildFold } from "../deliver/build-fold.ts";
import { resumeCommand } from "../deliver/next-step.ts";
import { Refusal, type Result, refusalAsResult } from "../deliver/result.ts";
import { type Approval, isApproved } from "../lifecycle/approval.ts";
import { readPins, setPin } from "../preferences/pins.ts";
import type { Proposal } from "../propose/proposal.ts";
import { withState } from "../session-state.ts";
import { resolveAddress } from "../watch/discovery.ts";
import { agentOf, type Destination } from "./destinations.ts";
import { type ContinuationPlan, folderFor, isContinuationPlan } from "./plan.ts";

const KEY_SUFFIX = "#continue";

/** A continuation has a life cycle of its own, beside that of its source's fold. */
export const continuationKey = (file: string): string => `${file}${KEY_SUFFIX}`;

/** `undefined` for a key that is a session's own. */
export const sourceOfKey = (key: string): string | undefined =>
  key.endsWith(KEY_SUFFIX) ? key.slice(0, -KEY_SUFFIX.length) : undefined;

/** Where the target has no file of ours to read, the result only says that the front end may hand the text on. */
export function commitContinuation(given: Proposal, destination: Destination, approval: Approval): Promise<Result> {
  const { plan } = given;
  if (!isContinuationPlan(plan)) throw new Error("This proposal is for a fold.");
  // Masking comes last of all, whatever was added to the text, and the masked text is the one that is judged.
  const summary = plan.mask(given.summary);
  const judgement = summary === given.summary ? given.judgement : plan.judge(summary);
  const proposal = { ...given, summary, judgement };
  const file = continuationKey(plan.session.file);
  return withState(file, async ({ send }): Promise<Result> => {
    if (!isApproved(judgement.verdict, approval)) {
      throw new Refusal(`The verdict is ${judgement.verdict}, which needs your approval.`);
    }
    const { mark } = buildFold(proposal, randomUUID(), approval);
    const strike = prepareStrike(mark.struck ?? []);
    const name = plan.session.title ?? titleOf(plan.material.history) ?? "Untitled session";
    const title = oneLine(`Continued: ${strike(plan.mask(strike(name))).replace(/^Continued: /, "")}`, 80);
    const agent = agentOf(destination);
    const made = agent && (await createSession(agent, plan, { title, text: summary }, destination));
    await linkOpening(summary, plan.session, mark, made?.file);
    const created = { agent: destination.id, name: agent?.name ?? "", ...made };
    await send({ type: "continue", created });
    return { outcome: "committed", created };
  }).catch(refusalAsResult);
}

async function createSession(
  agent: Agent,
  source: ContinuationPlan,
  { title, text }: Pick<SessionStart, "title" | "text">,
  destination: Destination,
) {
  if (!agent.create) return undefined;
  const cwd = await folderFor(source, destination);
  const start = { id: randomUUID(), cwd, title, text, timestamp: new Date().toISOString() };
  const { file: path, records, beside = {} } = await agent.create(start);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  for (const [other, content] of Object.entries(beside)) {
    await writeFile(other, content, { flag: "wx", mode: 0o600 }).catch((error) => {
      if (error.code !== "EEXIST") throw error;
    });
  }
  await writeAtomically(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));

  const file = await resolveAddress(path);
  const { session } = await openSession(file);
  if (!session.context.some(({ content }) => content === text)) {
    await rm(file);
    throw new Refusal("The new session did not read back as it was proposed, so it was removed.");
  }
  const applying = new Set((await readPins(session)).map((pin) => pin.text));
  for (const pin of await readPins(source.session)) {
    if (!applying.has(pin.text)) await setPin({ owner: file, text: source.mask(pin.text) }, true);
  }
  return { file, cwd, command: resumeCommand(agent, session) };
}
