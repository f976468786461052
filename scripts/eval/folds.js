// Folds a copy of every session and sample, then undoes that. Any verdict is approved, since most samples are too
// small for a summary to save anything.
import { mkdtemp, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { openSession } from "../../src/agents/open.ts";
import { sumTokens } from "../../src/core/session/message.ts";
import { DEFAULT_CONFIG } from "../../src/engine/config.ts";
import { commit, undo } from "../../src/engine/deliver.ts";
import { toStored } from "../../src/engine/propose/stored-proposal.ts";
import { manifest, offlineProposal, share } from "./shared.js";

const TAILS = { "the default tail": {}, "a tail of 2,000 tokens": { keepTokens: 2000 }, "no tail": { keepTurns: 0 } };

export default async function folds(shared, scratch) {
  const samples = (await readdir(join(shared, "samples"), { recursive: true })).filter((name) => /\.jsonl$/.test(name));
  const names = [
    ...(await manifest()).map(({ file }) => join("sessions", file)),
    ...samples.sort().map((name) => join("samples", name)),
  ];
  for (const [tail, settings] of Object.entries(TAILS)) {
    const rows = [];
    for (const name of names) {
      const copy = join(await mkdtemp(join(scratch, "f")), basename(name));
      await writeFile(copy, await readFile(join(shared, name)));
      rows.push({ name, ...(await roundTrip(copy, { ...DEFAULT_CONFIG, ...settings })) });
    }
    const larger = rows.filter(({ fits, unread }) => !fits && !unread);
    const writable = larger.filter(({ readOnly }) => !readOnly);
    const done = writable.filter(({ problem }) => !problem);
    console.log(`With ${tail}, ${larger.length} of ${rows.length} files have something to fold.`);
    console.log(
      `  Proposed, committed and undone: ${share(done.length, writable.length)} of those that can be written`,
    );
    for (const { name, unread } of rows) if (unread) console.log(`  ${name}: not read. ${unread}`);
    for (const { name, problem, readOnly } of larger) {
      if (problem || readOnly) console.log(`  ${name}: ${problem ?? `proposed only. ${readOnly}`}`);
    }
  }
}

const conversation = (context) => context.filter(({ isPrefix }) => !isPrefix);
const essence = (context) =>
  JSON.stringify(conversation(context).map(({ role, content, toolCalls }) => [role, content, toolCalls]));

async function roundTrip(file, settings) {
  const bytes = await readFile(file);
  const opened = await openSession(file).catch((error) => error);
  if (opened instanceof Error) return { unread: opened.message };
  const { context, readOnly } = opened.session;
  const proposal = await offlineProposal(opened, settings);
  if (!proposal) {
    const unfolded = conversation(context).filter(({ isSummary }) => !isSummary);
    const room = settings.keepTurns ? settings.keepTokens : 0;
    return sumTokens(unfolded) <= room ? { fits: true } : { problem: "no proposal" };
  }
  if (readOnly) return { readOnly };
  const committed = await commit(toStored(proposal), { by: "person", verdict: proposal.judgement.verdict });
  if (committed.outcome !== "committed") return { problem: `not committed. ${committed.reason}` };
  const undone = await undo(file);
  if (undone.outcome !== "undone") return { problem: `not undone. ${undone.reason}` };
  if (!(await readFile(file)).subarray(0, bytes.length).equals(bytes)) return { problem: "earlier bytes changed" };
  const isBack = essence((await openSession(file)).session.context) === essence(context);
  return isBack ? {} : { problem: "the undo gave another context" };
}
