// Splits messages into the parts that get a row each: a message's text, and each of its calls.
import { plural } from "../../core/format.ts";
import { listActions, listFiles } from "../../core/session/breakdown.ts";
import { type Entry, type ToolCall, tokensIn } from "../../core/session/message.ts";
import { identifySpeaker } from "../../core/session/speaker.ts";
import { callText } from "../../core/text/call-text.ts";
import { baseName } from "../../core/text/paths.ts";
import type { Row, RowSpeaker } from "../../protocol/rows.ts";
import { findFilter } from "./labels.ts";

export interface Part {
  entry: Entry;
  call?: ToolCall;
  key: string;
  change: Row["change"];
}

export const findPartFilter = ({ entry, call }: Part): RowSpeaker => (call ? "tool" : findFilter(entry));
export const isTraffic = (part: Part): boolean =>
  findPartFilter(part) === "tool" || (identifySpeaker(part.entry) === "system" && part.entry.kind !== "report");

export function readPart({ entry, call }: Part): string {
  if (call) return callText(call);
  const attached = (entry.attachments ?? []).map(({ kind, name }) => `[${kind}${name ? `: ${name}` : ""}]`);
  return [entry.typed || entry.body || entry.content, ...attached].filter(Boolean).join("\n");
}

export function splitParts(entries: Entry[], getChange: (entry: Entry) => Row["change"]): Part[] {
  return entries.flatMap((entry) => {
    const change = getChange(entry);
    const calls = (entry.toolCalls ?? []).map((call, n) => ({ entry, call, key: `${entry.id}/${n}`, change }));
    return entry.content || !calls.length ? [{ entry, key: entry.id, change }, ...calls] : calls;
  });
}

export function measurePart({ entry, call }: Part): number {
  if (call) return tokensIn(callText(call));
  return entry.toolCalls?.length ? tokensIn(entry.content) : entry.tokens;
}

/** Splits the parts wherever tool traffic starts or ends, and at the cut. */
export function splitRuns(parts: Part[]): Part[][] {
  const runs: Part[][] = [];
  for (const part of parts) {
    const run = runs.at(-1);
    if (run?.[0] && isTraffic(run[0]) === isTraffic(part) && run[0].change === part.change) run.push(part);
    else runs.push([part]);
  }
  return runs;
}

/** Names the tools of a run and the files that they read or change, without their folders. */
export function labelRun(run: Part[]): string {
  const calls = run.flatMap(({ entry, call }) => (call ? { name: call.name, actions: listActions(entry, call) } : []));
  if (!calls.length) return plural(run.length, run[0]?.entry.role === "tool" ? "tool result" : "injected message");
  const paths = calls.flatMap(({ actions }) => actions.flatMap(listFiles));
  const list = (names: string[]) => [...new Set(names)].slice(0, 4).join(", ");
  const files = paths.length ? ` · ${list(paths.map(baseName))}` : "";
  return `${plural(calls.length, "tool call")}: ${list(calls.map(({ name }) => name))}${files}`;
}
