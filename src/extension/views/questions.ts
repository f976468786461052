// What the person is asked before the inspector accepts or discards a proposal.
import type { Approval } from "../../protocol/server.ts";
import type { View } from "../../protocol/view.ts";
import { confirm } from "./messages.ts";

const NAMED_FINDINGS = 6;

/** Pressing Accept is consent to the verdict in view. A failing one takes a second question. */
export async function askForApproval({ comparison }: View): Promise<Approval | undefined> {
  if (!comparison || comparison.verdict === "unreadable") return undefined;
  const approval: Approval = { by: "person", verdict: comparison.verdict };
  if (comparison.verdict !== "fail") return approval;
  const errors = comparison.findings.filter(({ severity }) => severity === "error");
  const lines = errors.slice(0, NAMED_FINDINGS).map(({ message }) => `• ${message}`);
  if (errors.length > lines.length) lines.push(`• and ${errors.length - lines.length} more`);
  const question = "This summary failed the check. Replace the history with it?";
  return (await confirm(question, lines.join("\n"), "Replace anyway")) ? approval : undefined;
}

/** A draft with no proposal in view is kept only for its edits. */
export async function mayDiscard({ comparison }: View): Promise<boolean> {
  if (comparison && !comparison.isEdited) return true;
  return confirm("Discard your edits?", "The session stays as it is.", "Discard");
}
