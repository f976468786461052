// What a summary keeps of the conversation. It is read from the text as it stands, whoever wrote or edited that.
import { conversationOf, type Said } from "../facts/conversation.ts";
import type { FoldedHistory } from "../facts/fact.ts";
import { formatTokens, plural } from "../format.ts";
import { oncePer } from "../memo.ts";
import { layoutOf, type RecordItem, spokenItems } from "../record/layout.ts";
import { COMPUTED_OPENING } from "../record/opening.ts";
import { CLIP_MARK, neutralise } from "../record/quote.ts";
import { tokensIn } from "../session/message.ts";
import { blank, type Span } from "../text/spans.ts";

export type MessageStatus = "whole" | "shortened" | "dropped";

export interface MessageAccount {
  entryId: string;
  line: number;
  speaker: "user" | "agent";
  status: MessageStatus;
  /** Where its text stands in the summary. Absent if it was dropped. */
  span?: Span;
}

export interface Account {
  /** Each message in which the person or the agent said something, oldest first. */
  messages: MessageAccount[];
  counts: Record<"user" | "agent", Record<MessageStatus, number>>;
  /** The uncalibrated size of the tool calls and results that the summary stands for. */
  toolTokens: number;
}

/** So short a text can be in a summary by chance. */
const DISTINCT = 12;

const spokenIn = oncePer((material: FoldedHistory) =>
  conversationOf(material)
    .filter(({ speaker, entry }) => speaker !== "plan" && !entry.isSummary)
    .map((said) => ({ ...said, text: neutralise(said.text).replace(/\p{Surrogate}/gu, "\ufffd") })),
);

export function accountFor(material: FoldedHistory, summary: string): Account {
  const { prose, sections } = layoutOf(summary);
  const keyOf = ({ speaker, turn }: Said | RecordItem) => `${speaker} ${turn}`;
  const unclaimed = new Map<string, Set<RecordItem>>();
  for (const item of spokenItems(sections))
    unclaimed.set(keyOf(item), (unclaimed.get(keyOf(item)) ?? new Set()).add(item));
  const claim = (said: Said, holds: (item: RecordItem) => boolean): Span | undefined => {
    const items = unclaimed.get(keyOf(said));
    for (const item of items ?? []) if (holds(item) && items?.delete(item)) return item.body;
    return undefined;
  };
  // The computed opening only names the subject, so what it quotes does not count as kept.
  const written = summary.replace(COMPUTED_OPENING, blank);
  const inProse = ({ text }: Said): Span | undefined => {
    for (const { start, end } of text.length < DISTINCT ? [] : prose) {
      const at = written.slice(start, end).indexOf(text);
      if (at >= 0) return { start: start + at, end: start + at + text.length };
    }
    return undefined;
  };

  const spoken = spokenIn(material);
  // Exact copies are claimed first, so that no message is taken for a part of its neighbour.
  const copies = spoken.map((said) => claim(said, ({ text }) => text === said.text));
  const none = () => ({ whole: 0, shortened: 0, dropped: 0 });
  const counts = { user: none(), agent: none() };
  const messages = spoken.map((said, index): MessageAccount => {
    const whole = copies[index] ?? claim(said, ({ text, line }) => !line && text.includes(said.text)) ?? inProse(said);
    const span = whole ?? claim(said, (item) => isPartOf(said, item));
    const status = whole ? "whole" : span ? "shortened" : "dropped";
    const speaker = said.speaker === "user" ? "user" : "agent";
    counts[speaker][status]++;
    return { entryId: said.entry.id, line: said.line, speaker, status, span };
  });
  return { messages, counts, toolTokens: toolTokensOf(material) };
}

/** The budget names the line of what it shortens. An edit leaves the start or the end of the text as it was. */
function isPartOf({ text, line }: Said, item: RecordItem): boolean {
  const kept = item.text.replaceAll(CLIP_MARK, "").trim();
  if (!kept || item.line !== undefined) return !!kept && item.line === line;
  return text.includes(kept.slice(0, 2 * DISTINCT)) || text.includes(kept.slice(-2 * DISTINCT));
}

const toolTokensOf = oncePer(({ history }: FoldedHistory): number =>
  history.reduce((sum, { role, tokens, content, toolCalls }) => {
    if (role === "tool") return sum + tokens;
    return toolCalls?.length ? sum + tokens - tokensIn(content) : sum;
  }, 0),
);

/** The account in a sentence or two. `scale` turns our sizes into the agent's tokens. */
export function describeAccount({ counts: { user, agent }, toolTokens }: Account, scale = 1): string {
  const tools = toolTokens
    ? ` ${formatTokens(toolTokens * scale)} tokens of tool output are set aside, and can be fetched.`
    : "";
  const isWhole = ({ shortened, dropped }: typeof user) => !shortened && !dropped;
  if (isWhole(user) && isWhole(agent)) return `Everything that you and the agent said is kept.${tools}`;
  const tell = (count: typeof user, who: string, whose: string) => {
    if (isWhole(count)) return `Everything that ${who} said is kept.`;
    const { whole, shortened, dropped } = count;
    const parts = Object.entries({ "kept whole": whole, shortened, "left out": dropped }).filter(
      ([, amount]) => amount,
    );
    const listed = parts.map(([fate, amount]) => `${amount} ${amount === 1 ? "is" : "are"} ${fate}`).join(", ");
    return `Of ${whose} ${plural(whole + shortened + dropped, "message")}, ${listed.replace(/, (?!.*, )/, " and ")}.`;
  };
  return `${tell(user, "you", "your")} ${tell(agent, "the agent", "the agent's")}${tools}`;
}
