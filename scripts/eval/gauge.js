// The gauge against what the agents recorded.
import { openSession } from "../../src/agents/open.ts";
import { DEFAULT_CONFIG } from "../../src/engine/config.ts";
import { readFromEnd } from "../../src/engine/watch/tail-reader.ts";
import { manifest, median, openStart, sessionPath, share } from "./shared.js";

export default async function gauge(_shared, scratch) {
  const sessions = await manifest();
  const mismatches = [];
  const errors = [];
  for (const { file, last_context_tokens: expected } of sessions) {
    const { recordedTokens } = await readFromEnd(sessionPath(file), DEFAULT_CONFIG);
    if (recordedTokens !== expected) mismatches.push(`  ${file}: ${recordedTokens}, not ${expected}`);
    errors.push(...(await errorsAfterCompactions(file, scratch)));
  }
  console.log(`recordedTokens equals the manifest: ${share(sessions.length - mismatches.length, sessions.length)}`);
  for (const line of mismatches) console.log(line);
  const shown = (error) => `${(100 * error).toFixed(1)}%`;
  console.log(
    `Estimate right after ${errors.length} real compactions, against the next recorded prompt: ` +
      `median error ${shown(median(errors))}, worst ${shown(Math.max(...errors))}; target 10%`,
  );
}

/** Each copy ends with the compaction's own records, before any message that followed it. */
async function errorsAfterCompactions(file, scratch) {
  const { history, compactions, stretches } = (await openSession(sessionPath(file))).session;
  const errors = [];
  for (const [index, { line, after }] of compactions.entries()) {
    const recorded = stretches[index + 1]?.samples[0]?.recorded;
    if (!recorded) continue;
    const end = Math.max(line, ...after.map((entry) => entry.line));
    const next = history.find((entry) => entry.line > end && (entry.role === "assistant" || entry.typed));
    const { session } = await openStart(file, next ? next.line - 1 : end, scratch);
    const { tokens } = await readFromEnd(session.file, DEFAULT_CONFIG);
    errors.push(Math.abs(tokens - recorded) / recorded);
  }
  return errors;
}
