// Whole processes: `status` against ccstatusline, an offline proposal against a bare parse, and `audit`.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI } from "../../test/support/cli.js";
import { report } from "./measure.js";
import { compare, medianUses, runBareParse, runCli, runNode } from "./processes.js";
import { buildSession, repeatSession } from "./sessions.js";

/** The size of the bundle's files that a command loads, which V8's record of coverage names. */
async function codeBytes(scratch, args) {
  await runNode(scratch, [CLI, ...args], { env: { NODE_V8_COVERAGE: join(scratch.home, "coverage") } });
  const { result } = JSON.parse(readFileSync(scratch.find("coverage", /\.json$/)[0], "utf8"));
  const loaded = result.filter(({ url }) => url.includes(dirname(CLI)));
  return loaded.reduce((sum, { url }) => sum + readFileSync(new URL(url)).length, 0);
}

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
  const code = await codeBytes(scratch, ["status", large.file]);
  report("code that status loads", `${Math.round(code / 1000)} kB`, "at most 109 kB");

  const [parse, compact, smallCompact] = await medianUses(7, [
    () => runBareParse(scratch, large),
    foldcheck("compact", large),
    foldcheck("compact", small),
  ]);
  compare("offline proposal / bare parse, on 100 MB", compact, parse, "at most 1.1×");
  compare("offline proposal, 100 MB / 10 MB", compact, smallCompact, "at most 12×");
  report("offline proposal on 100 MB, peak memory", `${compact.megabytes} MB`, "at most 200 MB");

  const usual = given
    ? repeatSession(given, join(scratch.root, "usual.jsonl"), 4e6)
    : buildSession(elsewhere, 3.8e6, 3, { full: 125_000 });
  const compactions = JSON.parse((await foldcheck("audit", usual)()).stdout).length;
  const [audit, proposal] = await medianUses(7, [foldcheck("audit", usual), foldcheck("compact", usual)]);
  const megabytes = (readFileSync(usual.file).length / 1e6).toFixed(1);
  compare(`audit / proposal, on ${megabytes} MB with ${compactions} compactions`, audit, proposal, "under 1.5×");
}
