// Goes through a chat's requests in order, and applies each summary and undo at the point where it was made.
import { instant, type Json, object, text } from "../../core/json.ts";
import { type Entry, makeEntry, tokensIn } from "../../core/session/message.ts";
import { contextWithout, Timeline } from "../../core/session/transcript.ts";
import { isWrapped } from "../../core/session/wrapper.ts";
import {
  entriesOf,
  isCompactCommand,
  metadataOf,
  readPrompt,
  readPromptTokens,
  roundsOf,
  shownReply,
} from "./messages.ts";
import { type ChatUndo, type Summary, summariesOf } from "./summaries.ts";
import { withoutFooter } from "./unwrap.ts";

/** The round that an entry ends. It has no id if its request stores no rounds. */
export interface RoundEnd {
  request: number;
  round: string;
}

export class ChatReplay {
  readonly timeline = new Timeline();
  /** By an entry's id. A summary can end only at one of these. */
  readonly roundEnds = new Map<string, RoundEnd>();
  /** By the id of their compaction. */
  readonly summaries = new Map<string, Summary>();
  /** Everything that we appended, oldest first. */
  readonly appended: (Summary | ChatUndo)[];
  readonly requests: Json[];
  private readonly lastEntries = new Map<string, string>();
  private readonly results: Map<string, unknown>;
  private line = 0;
  private readonly nextLine = () => ++this.line;

  constructor(requests: Json[]) {
    this.requests = requests;
    // A turn that reached its limit of calls leaves its last results to the next request.
    this.results = new Map(requests.flatMap((request) => Object.entries(object(metadataOf(request).toolCallResults))));
    const { summaries, undos } = summariesOf(requests);
    this.appended = [...summaries.filter(({ order }) => order), ...undos].sort((a, b) => a.order - b.order);
    requests.forEach((request, at) => {
      const own = summaries.filter((summary) => summary.request === at && !summary.order);
      const rounds = new Set(roundsOf(request).map(({ id }) => id));
      for (const summary of own) if (!rounds.has(summary.round)) this.compact(summary);
      if (!isCompactCommand(request)) this.play(request, at, own);
      for (const event of this.appended.filter((each) => each.request === at)) {
        if ("text" in event) this.compact(event);
        else this.undo(event);
      }
    });
  }

  private play(request: Json, at: number, own: Summary[]): void {
    const id = text(request.requestId) || `request ${at}`;
    this.add(readPrompt(request, id, this.nextLine));
    const stored = roundsOf(request);
    const rounds: Json[] = stored.length ? stored : [{ response: shownReply(request), foldcheck: true }];
    rounds.forEach((round, index) => {
      const all = entriesOf(round, `${id}:${index}`, this.results, this.nextLine);
      // A round that we made up for a request with no reply is no message.
      const entries = round.foldcheck && !round.response ? [] : all;
      const [reply] = entries;
      if (reply && index === rounds.length - 1) reply.promptTokens = readPromptTokens(request) || undefined;
      for (const entry of entries) this.add(entry);
      const last = entries.at(-1)?.id ?? id;
      this.roundEnds.set(last, { request: at, round: text(round.id) });
      if (round.id) this.lastEntries.set(text(round.id), last);
      for (const summary of own) if (summary.round === round.id) this.compact(summary);
    });
  }

  private add(entry: Entry): void {
    const previous = this.timeline.context.at(-1);
    if (previous && !this.roundEnds.has(previous.id)) entry.joinsPrevious = true;
    this.timeline.add(entry);
  }

  private compact(summary: Summary): void {
    const { context, history } = this.timeline;
    const { round, mark, request } = summary;
    const lastId = this.lastEntries.get(round);
    // A `/compact` after a request without rounds names a round that is stored nowhere, and covers everything.
    const lastAt = lastId ? history.findIndex(({ id }) => id === lastId) : history.length;
    const later = new Set(history.slice(lastAt + 1).map(({ id }) => id));
    const bare = withoutFooter(summary.text);
    const content = mark || isWrapped(bare) ? bare : summary.text;
    const holder = object(this.requests[request]);
    const time = instant(summary.stored.time ?? object(holder.modelState).completedAt ?? holder.timestamp);
    const id = mark?.id ?? `${text(holder.requestId)} ${round}`;
    const place = { id, line: this.line, time };
    const footer = tokensIn(summary.text) - tokensIn(content);
    const entry = makeEntry({ ...place, role: "user", content, isSummary: true }, footer);
    const end = this.roundEnds.get(lastId ?? context.at(-1)?.id ?? "");
    if (end) this.roundEnds.set(id, end);
    this.summaries.set(id, summary);
    const tail = context.filter((each) => !each.isSummary && later.has(each.id));
    this.timeline.replace({ ...place, summary: content, mark }, [entry, ...tail]);
  }

  private undo({ mark }: ChatUndo): void {
    const compaction = this.timeline.compactionWithId(mark.undoes ?? "");
    if (!compaction) return;
    const restored = contextWithout(this.timeline.finish(false), compaction);
    this.timeline.replace({ id: mark.id, line: this.line, summary: null, mark }, restored);
  }
}
