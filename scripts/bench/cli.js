// Whole processes: `status` against ccstatusline, an offline proposal against a bare parse, and `audit`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ms, report } from "./measure.js";
import { compare, medianUses, runBareParse, runCli, runNode } from "./processes.js";
import { buildSession, repeatSession } from "./sessions.js";

export default async function run({ scratch, ccstatusline, given, ...built }) {
  const elsewhere = { home: scratch.home, workspace: join(scratch.root, "elsewhere") };
  const [small, large] = given
    ? [10e6, 100e6].map((bytes) => repeatSession(given, join(scratch.root, `${bytes}.jsonl`), bytes))
    : [built.small, built.large];
  const foldcheck = (command, session) => () => runCli(scratch, command, session.file);

  const input = JSON.stringify({
    session_id: large.sessionId,
    transcript_path: large.file,
    cwd: scratch.workspace,
    model: { id: "claude-sonnet-4-5", display_name: "Sonnet" },
  });
  const [peer, status, smallStatus] = await medianUses(11, [
    () => runNode(scratch, [ccstatusline], { input }),
    foldcheck("status", large),
    foldcheck("status", small),
  ]);
  compare("ccstatusline / status, on 100 MB", peer, status, "at least 6×");
  compare("status, 100 MB / 10 MB", status, smallStatus, "at most 1.3×");

  const [parse, compact, smallCompact] = await medianUses(7, [
    () => runBareParse(scratch, large),
    foldcheck("compact", large),
    foldcheck("compact", small),
  ]);
  compare("offline proposal / bare parse, on 100 MB", compact, parse);
  compare("offline proposal, 100 MB / 10 MB", compact, smallCompact, "at most 12×");
  report("offline proposal on 100 MB, peak memory", `${compact.megabytes} MB`);

  const usual = given
    ? repeatSession(given, join(scratch.root, "usual.jsonl"), 4e6)
    : buildSession(elsewhere, 3.8e6, 3, { full: 125_000 });
  const compactions = JSON.parse((await foldcheck("audit", usual)()).stdout).length;
  const [audit, proposal] = await medianUses(7, [foldcheck("audit", usual), foldcheck("compact", usual)]);
  const megabytes = (readFileSync(usual.file).length / 1e6).toFixed(1);
  report(`offline proposal on ${megabytes} MB, CPU time`, ms(proposal.cpu), "under 1,000 ms");
  compare(`audit / proposal, on ${megabytes} MB with ${compactions} compactions`, audit, proposal);
}
