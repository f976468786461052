// Whether every message before the cut is accounted for, and every `line` in a summary fetches what it names.
import { openSession } from "../../src/agents/open.ts";
import { layoutOf } from "../../src/core/record/layout.ts";
import { findAdditions } from "../../src/core/summary/originals.ts";
import { findAccountingFaults } from "../../test/support/accounting.js";
import { listSessionSets } from "./session-sets.js";
import { offlineProposal, tally } from "./shared.js";

export default async function accounting() {
  const verdicts = [];
  const faults = [];
  for (const file of (await listSessionSets()).flatMap(([, files]) => files)) {
    const opened = await openSession(file);
    for (const settings of [{}, { keepTurns: 0 }]) {
      const proposal = await offlineProposal(opened, settings);
      if (!proposal) continue;
      const { plan, summary, judgement } = proposal;
      const misread = findAdditions(plan.material, summary, layoutOf(summary).sections);
      const found = [
        ...findAccountingFaults(plan.material.history, proposal, plan.tail),
        ...misread.map(({ start, end }) => `Our own text is taken for an addition: ${summary.slice(start, end)}`),
      ];
      verdicts.push(judgement.verdict);
      faults.push(...found.map((fault) => `  ${file}: ${fault.slice(0, 200)}`));
    }
  }
  console.log(`${verdicts.length} summaries (${tally(verdicts)}) have ${faults.length} faults of accounting; target 0`);
  for (const fault of faults) console.log(fault);
}
