// Splits messages into the parts that get a row each: a message's text, and each of its calls.
import { plural } from "../../core/format.ts";
import { type Entry, type ToolCall, tokensIn } from "../../core/session/message.ts";
import { callText } from "../../core/text/call-text.ts";
import type { Row, Speaker } from "../../protocol/rows.ts";
import { labelOf, speakerOf } from "./labels.ts";

export interface Part {
  entry: Entry;
  call?: ToolCall;
  key: string;
  change: Row["change"];
}

export const speakerOfPart = ({ entry, call }: Part): Speaker => (call ? "tool" : speakerOf(entry));
export const isTraffic = (part: Part): boolean => speakerOfPart(part) === "tool" || labelOf(part.entry) === "injected";
export const textOf = ({ entry, call }: Part): string => (call ? callText(call) : entry.typed || entry.content);

export function partsOf(entries: Entry[], changeOf: (entry: Entry) => Row["change"]): Part[] {
  return entries.flatMap((entry) => {
    const change = changeOf(entry);
    const calls = (entry.toolCalls ?? []).map((call, n) => ({ entry, call, key: `${entry.id}/${n}`, change }));
    return entry.content || !calls.length ? [{ entry, key: entry.id, change }, ...calls] : calls;
  });
}

export function tokensOf({ entry, call }: Part): number {
  if (call) return tokensIn(callText(call));
  return entry.toolCalls?.length ? tokensIn(entry.content) : entry.tokens;
}

/** Splits the parts wherever tool traffic starts or ends, and at the cut. */
export function runsOf(parts: Part[]): Part[][] {
  const runs: Part[][] = [];
  for (const part of parts) {
    const run = runs.at(-1);
    if (run?.[0] && isTraffic(run[0]) === isTraffic(part) && run[0].change === part.change) run.push(part);
    else runs.push([part]);
  }
  return runs;
}

export function runLabel(run: Part[]): string {
  const names = run.flatMap(({ call }) => call?.name ?? []);
  if (!names.length) return plural(run.length, run[0]?.entry.role === "tool" ? "tool result" : "injected message");
  return `${plural(names.length, "tool call")}: ${[...new Set(names)].slice(0, 4).join(", ")}`;
}
