// The worker's answers to Copilot's history tools.
import type { HistoryAnswer, HistoryQuestion } from "../core/session/history-tools.ts";
import { answerHistoryTool, readHistory } from "../engine/history.ts";
import type { Host } from "./host.ts";

/** `file` is the calling chat's. The engine decides which other session the question may name. */
export async function answerTool(
  { config }: Host,
  { file, question }: { file: string; question: HistoryQuestion },
): Promise<HistoryAnswer> {
  return answerHistoryTool(await readHistory(file), question, { reach: config.settings.historyReach });
}
