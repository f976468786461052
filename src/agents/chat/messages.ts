// Turns the items of a plain log, or of a history in memory, into entries.

import { count, instant, type Json, object, text } from "../../core/json.ts";
import { type Entry, makeEntry, type ToolCall } from "../../core/session/message.ts";
import { noteHandIn } from "../hand-in.ts";
import { attachTools } from "../tools/reader.ts";
import { type ContentPart, type LoggedResult, readPieces } from "./content.ts";
import { messageIn, type Shaped } from "./shapes.ts";
import { chatTools } from "./tools.ts";
import { findWrittenCommand, noteWords, ownWords, splitOutput, splitSummary } from "./typed.ts";

/** One item gives several entries if it holds several results or steps, and none if it is not a message. */
export interface ReadItem {
  entries: Entry[];
  /** What it holds that we cannot read, worded to follow "has". */
  unreadable?: string;
}

const joinText = (pieces: ContentPart[]): string =>
  pieces.flatMap((piece) => piece.text || piece.attached || []).join("\n");
const sumHidden = (pieces: ContentPart[]): number => pieces.reduce((sum, piece) => sum + (piece.tokens ?? 0), 0);

/** Accounts for the pieces that are not text. */
function addHidden(entry: Entry, pieces: ContentPart[]): void {
  entry.tokens += sumHidden(pieces);
  const thinkingTokens = sumHidden(pieces.filter((piece) => piece.isThinking));
  if (thinkingTokens) entry.thinkingTokens = thinkingTokens;
  const attachments = pieces.flatMap((piece) => piece.attachment ?? []);
  if (attachments.length) entry.attachments = [...(entry.attachments ?? []), ...attachments];
}

/** Reads items in their order, because what a message is can depend on the one before it. */
export class MessageReader {
  private previous?: Entry;
  private wasFragment = false;
  /** The newest reply's calls that have no result yet. */
  private waiting: ToolCall[] = [];
  private place: Pick<Entry, "id" | "line" | "time"> = { id: "", line: 0 };
  private entries: Entry[] = [];

  read(item: Json, line: number): ReadItem {
    const message = messageIn(item);
    if (!message) return { entries: [] };
    const pieces = readPieces(message);
    const { previous } = this;
    this.place = { id: "", line, time: instant(item.ts ?? item.timestamp) };
    this.entries = [];
    if (message.role) this.addMessage(message, pieces);
    else if (previous) addHidden(previous, pieces);

    const [first] = this.entries;
    if (first?.role === "assistant" && !first.isSummary) {
      first.promptTokens = count(object(item.usage).prompt_tokens) || undefined;
      // The Responses API stores one reply as several items, and rejects a call that has lost its reasoning.
      if (previous?.role === "assistant" && (this.wasFragment || !message.author)) first.joinsPrevious = true;
    }
    this.wasFragment = !message.author;
    attachTools(this.entries, chatTools);
    return { entries: this.entries, unreadable: pieces.find((piece) => piece.unreadable)?.unreadable };
  }

  private add(fields: Omit<Entry, "id" | "line" | "tokens">, pieces: ContentPart[] = []): Entry {
    const entry = makeEntry({ ...this.place, toolCalls: [], ...fields });
    addHidden(entry, pieces);
    if (this.entries.length) entry.joinsPrevious = true;
    this.entries.push(entry);
    if (!entry.isPrefix) this.previous = entry;
    return entry;
  }

  private addMessage({ role, body }: Shaped, pieces: ContentPart[]): void {
    const content = joinText(pieces);
    const isSummary = role !== "tool" && splitSummary(content)?.rest === "" && !pieces.some((piece) => piece.call);
    if (role && isSummary) this.add({ role, content, isSummary }, pieces);
    else if (role === "system" || body.type === "mcp_list_tools") {
      this.add({ role: "system", content, isPrefix: true }, pieces);
    } else if (role === "assistant") this.addReply(pieces);
    else {
      for (const { result } of pieces) if (result) this.addResult(result);
      const rest = pieces.filter((piece) => !piece.result);
      const last = this.entries.at(-1);
      if (last && !joinText(rest)) addHidden(last, rest);
      else if (role === "tool") this.add({ role, content: joinText(rest) }, rest);
      else if (this.waiting.some(({ name }) => name === body.name)) {
        this.addResult({ id: "", name: text(body.name), pieces: rest });
      } else this.addPrompt(rest);
    }
  }

  /** A reply that holds its own results is a series of steps. */
  private addReply(pieces: ContentPart[]): void {
    let step: ContentPart[] = [];
    const endStep = () => {
      if (this.previous?.role !== "assistant" && step.some((piece) => piece.call)) this.waiting = [];
      const toolCalls = step.flatMap(({ call }) => (call ? this.expect(call) : []));
      if (step.some((piece) => !piece.result) || !pieces.length) {
        this.add({ role: "assistant", content: joinText(step), toolCalls }, step);
      }
      for (const { result } of step) if (result) this.addResult(result);
      step = [];
    };
    for (const piece of pieces) {
      if (!piece.result && step.at(-1)?.result) endStep();
      step.push(piece);
    }
    endStep();
  }

  /** A call without an id is given one from its name. */
  private expect(call: ToolCall): ToolCall {
    const alike = this.waiting.filter(({ name }) => name === call.name).length;
    const named = { ...call, id: call.id || (alike ? `${call.name}#${alike}` : call.name) };
    this.waiting.push(named);
    return named;
  }

  private addResult({ id, name, pieces, isError, exitCode }: LoggedResult): Entry {
    const call = this.waiting.find((each) => (id ? each.id === id : !name || each.name === name));
    this.waiting = this.waiting.filter((each) => each !== call);
    const toolCallId = id || call?.id;
    const entry = this.add({ role: "tool", content: joinText(pieces), toolCallId, exitCode }, pieces);
    if (isError) entry.isError = true;
    noteWords(entry, call ?? { name: name ?? "", args: {} });
    noteHandIn(entry, call);
    return entry;
  }

  private addPrompt(pieces: ContentPart[]): void {
    const whole = joinText(pieces);
    const output = this.entries.length ? undefined : splitOutput(whole, this.previous, this.waiting.length > 0);
    const pasted = output ? undefined : splitSummary(whole);
    if (output) {
      const hidden = output.rest ? [] : pieces.filter((piece) => piece.tokens);
      const command = this.waiting.length ? undefined : findWrittenCommand(this.previous?.content ?? "");
      const entry = this.addResult({ id: "", name: output.name, pieces: [{ text: output.output }, ...hidden] });
      if (command) entry.endings = [{ ...chatTools.result(entry, { kind: "command", command }), command }];
      if (!output.rest) return;
    }
    if (pasted) this.add({ role: "user", content: pasted.summary, isSummary: true });
    const rest = (output ?? pasted)?.rest;
    const words = ownWords(rest ?? joinText(pieces.filter((piece) => !piece.attached)));
    const typed = words || (this.entries.length ? undefined : "");
    if (typed !== undefined) this.waiting = [];
    this.add({ role: "user", content: rest ?? whole, typed }, pieces);
  }
}

/** Entries for a list of messages held in memory. An entry's line is its message's place in the list. */
export function entriesOf(messages: readonly unknown[]): Entry[] {
  const reader = new MessageReader();
  const all = Array.from(messages).flatMap((message, index) => {
    const { entries, unreadable } = reader.read(object(message), index + 1);
    if (!entries.length) {
      const found = unreadable && unreadable !== "no role" ? ` It has ${unreadable}.` : "";
      throw new TypeError(`Message ${index} has no role of system, user, assistant or tool.${found}`);
    }
    if (unreadable) throw new TypeError(`Message ${index} has ${unreadable}, which Foldcheck cannot read.`);
    return entries;
  });
  return all.map((entry, index) => Object.assign(entry, { id: String(index) }));
}
