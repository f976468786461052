// Tells the person's words from what Claude Code and editors put into user-role messages.
import { type Json, object, text } from "../../core/json.ts";
import type { Entry } from "../../core/session/message.ts";
import { blockText, withoutBlocks } from "../../core/session/wrapper.ts";

const INJECTED_BLOCKS = [
  "system-reminder",
  "ide_opened_file",
  "ide_selection",
  "ide_diagnostics",
  "local-command-caveat",
  "local-command-stdout",
  "local-command-stderr",
  "bash-stdout",
  "bash-stderr",
  "task-notification",
  "bash-notification",
  "agent-notification",
  "teammate-message",
  "user-prompt-submit-hook",
  "session-start-hook",
  "post-tool-use-hook",
];
const INJECTED_MESSAGE =
  /^(\[Request interrupted by user|Caveat: The messages below|<(task|bash|agent)-notification>|Stop hook feedback:|Unknown (slash command|skill): )/;
const REFUSAL = /^(The user doesn't want to (proceed|take this action)|Permission (for|to use) .{0,200}denied)/;
const REFUSAL_REASON = /(?:the user said|reason for the rejection):\s*/;

/** The words in a user message, or `undefined` if the person typed none of it. */
export function typedIn(content: string): string | undefined {
  if (INJECTED_MESSAGE.test(content)) return undefined;
  const own = withoutBlocks(content, INJECTED_BLOCKS).trim();
  if (own.startsWith("<command-")) {
    const args = blockText(own, "command-args").trim();
    // A command that prompts the model leads with its message. One that only acts locally leads with its name.
    const isPrompt = args || own.startsWith("<command-message>");
    return isPrompt ? `${blockText(own, "command-name")} ${args}`.trim() : undefined;
  }
  if (own.startsWith("<bash-input>")) return `! ${blockText(own, "bash-input")}`;
  if (own.startsWith("<user-memory-input>")) return blockText(own, "user-memory-input");
  return own || undefined;
}

type Reaction = Pick<Entry, "typed" | "question" | "approvedPlan">;

/** What the person said through a tool's result. `detail` is the record's structured copy of that result. */
export function reactionIn(content: string, isError: boolean, detail: Json): Reaction | undefined {
  if (isError) {
    const reason = REFUSAL.test(content) ? REFUSAL_REASON.exec(content) : null;
    const said = reason && content.slice(reason.index + reason[0].length).split("\n\nNote: The user's next")[0];
    return said ? { typed: typedIn(said) } : undefined;
  }
  if (detail.questions && detail.answers) {
    const answers = Object.entries(object(detail.answers));
    const notes = (question: string) => text(object(object(detail.annotations)[question]).notes);
    const typed = answers.map(([question, answer]) => `${text(answer)} ${notes(question)}`.trim()).join(" / ");
    return typed ? { typed, question: answers.map(([question]) => question).join(" / ") } : undefined;
  }
  if (content.startsWith("User has approved your plan")) {
    return { approvedPlan: text(detail.plan) || content.split(/## Approved Plan.*\n/)[1] };
  }
  return undefined;
}
