// The two tools with which an agent gets back what was set aside: what they are told to do, and what they answer.
import { InputError } from "../errors.ts";
import { lineLabel } from "../record/labels.ts";
import type { Attachment, Entry } from "./message.ts";
import { recall } from "./recall.ts";
import { identifySpeaker } from "./speaker.ts";
import { isTextDocument, nothingAt, storedAt, storedText } from "./stored.ts";

const MOST_HITS = 8;
const WHOLE_HIT_CHARS = 900;
/** Small enough that no agent cuts a page short. */
const PAGE_CHARS = 8000;

export const ABOUT = {
  recall:
    "Search this conversation's history, including what was compacted away: the user's words, your replies, tool " +
    "calls and tool output. Use it when the summary lacks a detail that you need, before asking the user or redoing " +
    "work. Each hit gives its line.",
  query: "Words, names or paths that the message would contain",
  read:
    "Fetch what this conversation's history stores at a line, unclipped: a message, or tool calls with their output. " +
    "Use it for a `line` that a summary or a search gives. Images and documents come with it, and a long text in pages.",
  line: "The line's number",
  page: "Which page of a long text, from 1",
  session: 'Leave it out for this conversation. For a "line N of session NAME", give that NAME',
};

export type HistoryQuestion = ({ query: string } | { line: number; page?: number }) & {
  /** The name, id or file of a session other than the caller's own. */
  session?: string;
};

export interface HistoryAnswer {
  text: string;
  /** The images and documents that are not text. */
  attachments: (Attachment & { data: string })[];
}

const SPEAKERS = {
  user: "user",
  agent: "assistant",
  tool: "tool",
  summary: "summary",
  prefix: "system",
  system: "system",
};

/** Agents store summaries and their own notes under the user's role, but only what the person typed is theirs. */
export const labelSpeaker = (entry: Entry): string =>
  entry.role === "tool" ? "tool" : SPEAKERS[identifySpeaker(entry)];

function heading(entry: Entry): string {
  const author = labelSpeaker(entry);
  return `[${lineLabel(entry)}, ${author === "tool" ? "tool output" : author}]`;
}

/** Agents put the server's name before a tool's, or keep it apart. */
const SEARCH_TOOL = /^recall$|foldcheck.*recall$/;

/** A search holds its own query, and its answer holds only copies, so both would crowd out the originals. */
export function withoutSearches(history: Entry[]): Entry[] {
  const searches = new Set<string | undefined>();
  return history.filter(({ content, toolCalls = [], toolCallId }) => {
    const own = toolCalls.filter(({ name }) => SEARCH_TOOL.test(name));
    for (const { id } of own) searches.add(id);
    return !searches.delete(toolCallId) && !(own.length && own.length === toolCalls.length && !content);
  });
}

function answerRecall(history: Entry[], query: string): string {
  if (!query.trim()) throw new InputError("The query is empty.");
  const hits = recall(withoutSearches(history), query, MOST_HITS).map(({ entry, excerpt }) => {
    const whole = storedText(entry);
    return `${heading(entry)}\n${whole.length <= WHOLE_HIT_CHARS ? whole : excerpt}`;
  });
  return hits.join("\n\n") || "No message matches.";
}

/** The messages at a line, followed by the results of their tool calls. */
function withResults(history: Entry[], stored: Entry[]): Entry[] {
  const found = new Set(stored);
  const waiting = new Set<string | undefined>();
  for (const entry of history) {
    // Some providers use a call's id again, so only the first result after a call is its own.
    if (waiting.delete(entry.toolCallId)) found.add(entry);
    if (found.has(entry)) for (const { id } of entry.toolCalls ?? []) waiting.add(id);
  }
  return [...found];
}

function answerRead(history: Entry[], line: number, page: number, source?: string): HistoryAnswer {
  const entries = withResults(history, storedAt(history, line, 0, source));
  if (!entries.length) throw new InputError(nothingAt(history, line, source));
  const whole = entries.map((entry) => `${heading(entry)}\n${storedText(entry)}`).join("\n\n");
  const pages = Math.ceil(whole.length / PAGE_CHARS);
  if (!Number.isInteger(page) || page < 1 || page > pages) {
    throw new InputError(`Line ${line} has no page ${page}. Its last is page ${pages}.`);
  }
  // A page does not end between the halves of a surrogate pair.
  const edge = (at: number) => (/[\udc00-\udfff]/.test(whole[at] ?? "") ? at + 1 : at);
  const shown = whole.slice(edge((page - 1) * PAGE_CHARS), edge(page * PAGE_CHARS));
  const next = history[history.indexOf(entries.at(-1) as Entry) + 1];
  const notes = [
    pages > 1 && `Page ${page} of ${pages}.`,
    page < pages
      ? `For more, ask for ${lineLabel({ line, session: source })}, page ${page + 1}.`
      : next && `The next message is at ${lineLabel(next)}.`,
  ];
  const attachments = (page === 1 ? entries : [])
    .flatMap((entry) => entry.attachments ?? [])
    .flatMap(({ data, ...rest }) => (data && !isTextDocument({ ...rest, data }) ? { ...rest, data } : []));
  return { text: `${shown}\n\n[${notes.filter(Boolean).join(" ") || "This is the last message."}]`, attachments };
}

/** With `source`, the question is about that source of a continued session. A search without it covers them all. */
export function answerFromHistory(history: Entry[], question: HistoryQuestion, source?: string): HistoryAnswer {
  const searched = source ? history.filter(({ session }) => session === source) : history;
  const { text, attachments } =
    "query" in question
      ? { text: answerRecall(searched, question.query), attachments: [] }
      : answerRead(history, question.line, question.page ?? 1, source);
  // Session text can hold half of a surrogate pair, which model APIs reject.
  return { text: text.replace(/\p{Surrogate}/gu, "\ufffd"), attachments };
}
