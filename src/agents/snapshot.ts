// The summaries of Gemini CLI and Qwen Code.
import { withoutBlocks } from "../core/session/wrapper.ts";

/** Both agents ask for a summary in XML. Its tags, and the model's notes before it, are not the summary's prose. */
export function withoutSnapshotTags(summary: string): string {
  if (!summary.includes("<state_snapshot>")) return summary;
  const sections =
    /<\/?(state_snapshot|overall_goal|active_constraints|key_knowledge|artifact_trail|file_system_state|recent_actions|task_state|current_plan|primary_request_and_intent|key_technical_concepts|files_and_code_sections|errors_and_fixes|problem_solving|all_user_messages|pending_tasks|current_work|next_step)>/g;
  return withoutBlocks(summary, ["scratchpad"]).replace(sections, "").trim();
}
