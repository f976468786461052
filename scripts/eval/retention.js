// How many of the facts that an agent still needs occur in the offline summary.
import MarkdownIt from "markdown-it";
import { CHARS_PER_TOKEN } from "../../src/core/session/message.ts";
import { median, offlineProposal, openStart, retentionPoints, share, tally } from "./shared.js";

const TARGETS = [
  { tokens: 4000, least: 93 },
  { tokens: 2000, least: 88 },
];

const normal = (text) => text.toLowerCase().replace(/\s+/g, " ");

/** For each list or table in the agent's replies of which the summary has a line: whether it has all of them. */
function quotedLists({ plan, summary }) {
  const replies = plan.material.history.filter(({ role, isSummary }) => role === "assistant" && !isSummary);
  const allLines = replies.flatMap(({ content }) => content.split("\n"));
  const kept = new Set(summary.split(/^## (?:Reports of subagents|Working set) /m)[0].split("\n"));
  const isOwnTo = (line) => line.length > 20 && allLines.indexOf(line) === allLines.lastIndexOf(line);
  return replies.flatMap(({ content }) =>
    new MarkdownIt()
      .parse(content, {})
      .filter(({ type, level }) => level === 0 && /(?:list|table)_open$/.test(type))
      .map(({ map }) => content.split("\n").slice(...map))
      .filter((lines) => lines.some((line) => isOwnTo(line) && kept.has(line)))
      .map((lines) => lines.every((line) => summary.includes(line.trim()))),
  );
}

export default async function retention(_shared, scratch) {
  const points = await retentionPoints();
  for (const { tokens, least } of TARGETS) {
    const results = [];
    const proposals = [];
    for (const { session, lines, probes } of points) {
      const opened = await openStart(session, lines, scratch);
      const proposal = await offlineProposal(opened, { keepTurns: 0, maxSummaryTokens: tokens });
      const text = normal(proposal.summary.slice(0, tokens * CHARS_PER_TOKEN));
      const isKept = (needles) => needles.every((needle) => text.includes(normal(needle)));
      results.push(...probes.map(({ kind, any }) => ({ kind, kept: any.some(isKept) })));
      proposals.push(proposal);
    }
    const score = (some) => share(some.filter(({ kept }) => kept).length, some.length);
    const kinds = [...new Set(results.map(({ kind }) => kind))];
    console.log(`Retention at ${tokens} tokens: ${score(results)}; target ${least}%`);
    console.log(
      `  ${kinds.map((kind) => `${kind} ${score(results.filter((each) => each.kind === kind))}`).join(", ")}`,
    );
    const size = median(proposals.map(({ summary }) => summary.length));
    console.log(`  median ${size} characters; ${tally(proposals.map(({ judgement }) => judgement.verdict))}`);
    const lists = proposals.flatMap(quotedLists);
    console.log(
      `  lists and tables that are quoted whole, of those quoted: ${share(lists.filter(Boolean).length, lists.length)}`,
    );
  }
}
