// What the default summary keeps of each long session, and how large it is.
import { sumTokens, tokensIn } from "../../src/core/session/message.ts";
import { manifest, median, offlineProposal, openStart, share, tally } from "./shared.js";

/** In tokens of 3.5 characters. */
const LONG_SESSION = 30_000;
const LONG_REPLY = 400;

export default async function conversation(_shared, scratch) {
  const rows = [];
  for (const { file } of await manifest()) {
    const proposal = await offlineProposal(await openStart(file, Number.POSITIVE_INFINITY, scratch), { keepTurns: 0 });
    if (proposal) rows.push({ file, ...measure(proposal) });
  }
  const long = rows.filter(({ history }) => history >= LONG_SESSION);
  const percent = (part) => `${(100 * part).toFixed(1)}%`;
  const kept = long.flatMap(({ whole }) => whole ?? []);
  console.log(`With no options and no tail, all ${rows.length} sessions: ${tally(rows.map(({ verdict }) => verdict))}`);
  console.log(`The ${long.length} of ${LONG_SESSION} tokens or more: ${tally(long.map(({ verdict }) => verdict))}`);
  console.log(
    `  Long replies kept whole, on average: ${percent(kept.reduce((a, b) => a + b, 0) / kept.length)}; target 90%`,
  );
  console.log(`  Summary against context, median: ${percent(median(long.map(({ size }) => size)))}`);
  console.log(
    `  Against its messages alone, without the prefix: ${percent(median(long.map((row) => row.ofMessages)))}`,
  );
  console.log(`  Median summary: ${median(long.map(({ tokens }) => tokens))} tokens`);
  console.log(`  Everything said is kept: ${share(long.filter(({ isAllKept }) => isAllKept).length, long.length)}`);
  for (const { file, verdict, whole = 1, size, tokens } of long) {
    console.log(`  ${file}: ${verdict}, ${percent(whole)} whole, ${tokens} tokens, ${percent(size)} of the context`);
  }
}

function measure({ plan, summary, judgement, items }) {
  const { history } = plan.material;
  const replies = history
    .filter(({ role, isSummary }) => role === "assistant" && !isSummary)
    .map(({ content }) => content.trim())
    .filter((text) => text.length >= LONG_REPLY);
  return {
    verdict: judgement.verdict,
    history: sumTokens(history),
    whole: replies.length ? replies.filter((text) => summary.includes(text)).length / replies.length : undefined,
    tokens: tokensIn(summary),
    size: (tokensIn(summary) * plan.calibration.scale) / plan.tokensBefore,
    ofMessages: tokensIn(summary) / plan.replacedTokens,
    isAllKept: items.every(({ kind, fate }) => fate === "quoted" || (kind !== "prompt" && kind !== "reply")),
  };
}
