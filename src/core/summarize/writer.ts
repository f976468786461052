import { messageOf } from "../errors.ts";
import { formatTokens, oneLine } from "../format.ts";
import { proseOf } from "./answer.ts";
import { type Block, block, sizeOf } from "./blocks.ts";
import { type Answer, type Model, ModelError, type ModelRequest, PROMPT_CHARS_PER_TOKEN, promptRoom } from "./model.ts";
import { requestFor, type SummaryTask } from "./prompt.ts";
import { clipToFit, takePart } from "./shrink.ts";

const MAX_ANSWER_TOKENS = 16_000;
/** For the closing lines that differ between requests. */
const SLACK = 200;
const MIN_ROOM = 1000;
const MAX_OVERFLOWS = 7;
const MAX_PARTS = 60;
const MIN_PART_SUMMARY = 40;

/** Gets one answer for a history of any size, and remembers what it learns of the model's window. */
export class Writer {
  private readonly model: Model;
  private readonly signal: AbortSignal;
  private readonly report: (message: string) => void;
  /** The most characters that a request may hold. */
  private limit: number;
  private overflows = 0;

  constructor(model: Model, signal: AbortSignal, report: (message: string) => void) {
    this.model = model;
    this.signal = signal;
    this.report = report;
    this.limit = charactersIn(model.window);
  }

  /** The prose. If the answer for one part is unusable, that is the answer: a merge would hide the gap. */
  async write(task: SummaryTask, blocks: Block[]): Promise<Answer> {
    const room = this.room(task);
    const clipped = clipToFit(blocks, room);
    if (sizeOf(clipped) <= room) {
      const note = sizeOf(clipped) < sizeOf(blocks) ? " (long tool output was clipped to fit)" : "";
      this.report(stepFor(task, blocks) + note);
      return (await this.ask(requestFor(task, clipped))) ?? this.write(task, blocks);
    }

    const summaries: Block[] = [];
    for (let rest = clipped; rest.length > 0; ) {
      const room = this.room(task);
      const number = summaries.length + 1;
      const parts = summaries.length + Math.ceil(sizeOf(rest) / room);
      if (parts > MAX_PARTS) throw tooSmall(`It would take ${parts} parts.`);
      this.report(`Summarising part ${number} of about ${parts}`);
      const [part, after] = takePart(rest, room);
      // Four part summaries, at six characters a word, fit in one request.
      const words = Math.min(600, Math.round(room / 240) * 10);
      const answer = await this.ask(requestFor(task, part, { number, words }));
      if (!answer) continue;
      if (answer.cutOff || answer.text.length < Math.min(MIN_PART_SUMMARY, sizeOf(part) / 20)) {
        return { text: "", cutOff: answer.cutOff };
      }
      summaries.push(block("part-summary", answer.text));
      rest = after;
    }
    if (sizeOf(summaries) > Math.max(this.room(task), 0.75 * sizeOf(clipped))) {
      throw tooSmall("Its summaries of the parts are too long to merge.");
    }
    return this.write(task, summaries);
  }

  private room(task: SummaryTask): number {
    const { system, user } = requestFor(task, []);
    const room = this.limit - system.length - user.length - SLACK;
    if (room >= MIN_ROOM) return room;
    throw tooSmall("The brief and the focus leave no room for it.");
  }

  /** Gives nothing after an overflow, when the caller has to ask again within the lowered limit. */
  private async ask(request: ModelRequest): Promise<Answer | undefined> {
    this.signal.throwIfAborted();
    try {
      const { text, cutOff } = await this.model.ask(request, this.signal);
      return { text: proseOf(text), cutOff };
    } catch (error) {
      if (!(error instanceof ModelError)) throw new ModelError("unavailable", failureSentence(error));
      if (error.kind !== "overflow") throw error;
      const sent = request.system.length + request.user.length;
      this.limit = Math.floor(error.window ? Math.min(charactersIn(error.window), 0.7 * sent) : sent / 2);
      if (++this.overflows > MAX_OVERFLOWS || this.limit < request.system.length + SLACK + MIN_ROOM) {
        throw tooSmall(`It refused a request of about ${formatTokens(sent / PROMPT_CHARS_PER_TOKEN)} tokens.`);
      }
      this.report("The request was too large for the model; shrinking it");
      return undefined;
    }
  }
}

/** What the person reads for as long as the model takes. */
function stepFor({ withoutTools }: SummaryTask, blocks: Block[]): string {
  if (blocks[0]?.tag === "part-summary") return `Merging ${blocks.length} parts`;
  return withoutTools ? "Asking again without the tool traffic" : "Asking the model for a summary";
}

const charactersIn = (window: number): number => Math.floor(promptRoom(window, MAX_ANSWER_TOKENS));

const failureSentence = (error: unknown): string =>
  `The model could not be asked (${oneLine(messageOf(error), 300)}). Try again, or choose another summariser.`;

const tooSmall = (detail: string): ModelError =>
  new ModelError(
    "overflow",
    `The model's window is too small for this history. ${detail} Use a larger window or the offline summariser.`,
  );
