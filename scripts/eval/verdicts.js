// What the gate says of our offline summaries, and of those that the agents wrote themselves.
import { openSession } from "../../src/agents/open.ts";
import { audit } from "../../src/engine/propose/audit.ts";
import { manifest, offlineProposal, sessionPath, tally } from "./shared.js";

const CUTS = { "at the default cut": {}, "with nothing kept": { keepTurns: 0 } };

/** `isExpected` says which verdicts need no explaining. */
function report(title, rows, isExpected) {
  console.log(`${title}: ${tally(rows.map(({ verdict }) => verdict))}`);
  for (const { where, verdict, findings } of rows.filter((row) => !isExpected(row.verdict))) {
    const checks = findings.filter(({ severity }) => severity !== "info").map(({ check }) => check);
    console.log(`  ${where}: ${verdict} (${tally(checks)})`);
  }
}

export default async function verdicts() {
  const sessions = [];
  for (const { file } of await manifest()) sessions.push({ file, opened: await openSession(sessionPath(file)) });

  for (const [name, settings] of Object.entries(CUTS)) {
    const rows = [];
    for (const { file, opened } of sessions) {
      const proposal = await offlineProposal(opened, settings);
      if (proposal) rows.push({ where: file, ...proposal.judgement });
    }
    report(`Offline summary ${name}, ${rows.length} sessions with something to fold`, rows, (v) => v === "pass");
  }
  const audited = sessions.flatMap(({ file, opened }) =>
    audit(opened.session).map((row) => ({ where: `${file}:${row.line}`, ...row })),
  );
  report("Audit of the agents' own compactions", audited, (verdict) => verdict !== "fail");
}
