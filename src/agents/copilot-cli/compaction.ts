// What Copilot CLI keeps when it compacts. Beside the summary, it sends a list of the earlier prompts.
import { text } from "../../core/json.ts";
import { type Entry, makeEntry } from "../../core/session/message.ts";
import { type CopilotEvent, invokesSkill, PROMPT } from "./events.ts";

/** An event that the context is built from. Writing a context's steps again, in order, gives that context. */
export interface EventStep {
  event: CopilotEvent;
  /** Its message, as it was first sent. */
  original?: Entry;
  /** What is sent of it now. */
  sent?: Entry;
}

interface Allowance {
  prompts: number;
  bytes: number;
}

/**
 * The list holds the first prompts, up to about 6,000 characters, and the last, up to about 24,000. These sizes err on
 * the low side, and a prompt that is cut short does not count as kept.
 */
const FIRST: Allowance = { prompts: 3, bytes: 5900 };
const LAST: Allowance = { prompts: 16, bytes: 23_500 };

const wordsOf = ({ event }: EventStep): string => text(event.data.content);

function within({ prompts, bytes }: Allowance, steps: EventStep[]): EventStep[] {
  let size = 0;
  return steps.slice(0, prompts).filter((step) => {
    size += Buffer.byteLength(wordsOf(step));
    return size <= bytes;
  });
}

/** The steps after `summary` has replaced the first `cut` of them. */
export function compacted(steps: EventStep[], cut: number, summary: EventStep): EventStep[] {
  const carried = steps.slice(0, cut).filter(({ event }) => event.type === PROMPT || invokesSkill(event));
  const prompts = carried.filter(({ event }) => event.type === PROMPT);
  const listed = new Set([...within(FIRST, prompts), ...within(LAST, prompts.toReversed())]);
  const sentOf = (step: EventStep): Entry | undefined =>
    step.original && listed.has(step)
      ? makeEntry({ ...step.original, content: wordsOf(step), joinsPrevious: true })
      : undefined;
  return [...carried.map((step) => ({ ...step, sent: sentOf(step) })), summary, ...steps.slice(cut)];
}
