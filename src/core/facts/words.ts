// What the person typed and the plans that they approved. Nothing here guesses which sentences are rules.

import { clip, endOf, quoteLine } from "../record/quote.ts";
import { type Entry, isPrompt } from "../session/message.ts";
import { plainText } from "../text/markdown.ts";
import type { Fact } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";

/** Nobody types more than this at a prompt; a longer text was pasted. */
const LONGEST_WHOLE = 2400;
const CLIPPED_LENGTH = 1400;
const SHORT_ANSWER = 40;
const LONGEST_QUESTION = 200;

const quote = (text: string) => clip(text, text.length > LONGEST_WHOLE ? CLIPPED_LENGTH : LONGEST_WHOLE);

export function spokenFacts(history: readonly Entry[], turnsBefore: number): Fact[] {
  const facts: Fact[] = [];
  let turn = turnsBefore;
  let reply = "";
  for (const entry of history) {
    if (entry.isSummary) continue;
    if (entry.role === "assistant") reply = entry.content;
    if (isPrompt(entry)) turn++;
    const typed = entry.typed?.trim();
    if (typed) {
      const { text, omitted } = quote(typed);
      const asked = entry.question ?? (isPrompt(entry) && typed.length <= SHORT_ANSWER ? questionIn(reply, typed) : "");
      const question = asked ? quoteLine(asked, 2 * LONGEST_QUESTION) : undefined;
      facts.push(makeFact("words", text, { omitted, question, source: sourceOf(entry, Math.max(1, turn)) }));
      reply = "";
    }
    const plan = entry.approvedPlan?.trim();
    if (plan) {
      const { text, omitted } = quote(plan);
      facts.push(makeFact("plan", text, { omitted, source: sourceOf(entry, Math.max(1, turn)) }));
    }
  }
  return facts;
}

/** The question or offer with which a reply ends, with the options that follow it. */
function questionIn(reply: string, answer: string): string {
  if (/^[/!]|[?？]$/.test(answer)) return "";
  const ending = reply.slice(-3 * LONGEST_QUESTION);
  const mark = Math.max(ending.lastIndexOf("?"), ending.lastIndexOf("？"));
  const asks = mark >= 0 && !/[\w/=.]/.test(ending[mark + 1] ?? "");
  const at = asks ? mark : ending.search(/\b(?:If you want|If you'd like|I can also|Let me know)\b/);
  if (at < 0) return "";
  const starts = ["\n", ". ", "! ", "。"].map((end) => ending.lastIndexOf(end, at - 1) + 1);
  const question = plainText(ending.slice(Math.max(...starts))).trim();
  // "Which one?" means nothing without what came before it.
  if (question.length < 30) return endOf(plainText(ending), LONGEST_QUESTION);
  return quoteLine(question, LONGEST_QUESTION);
}
