// What fills a context: by kind, then by tool, file and MCP server.
import { argumentText } from "../text/call-text.ts";
import type { Calibration } from "./gauge.ts";
import { type Entry, IMAGE_TOKENS, sumTokens, type ToolCall, tokensIn } from "./message.ts";
import { identifySpeaker } from "./speaker.ts";
import { editOf, type ToolAction } from "./tool-use.ts";

const PART_KINDS = {
  prefix: "System prompt and tools",
  summary: "Summaries",
  instructions: "Skills and commands",
  user: "Your messages",
  agent: "Replies",
  thinking: "Thinking",
  image: "Images",
  file: "Files",
  tool: "Tools",
  mcp: "MCP servers",
  other: "Other",
};

export type PartKind = keyof typeof PART_KINDS;

export interface ContextPart {
  kind: PartKind;
  name: string;
  tokens: number;
  /** Of its largest message. */
  line?: number;
  /** The messages that it is made of, largest first. A tool's result stands for its call too. */
  messages: { entry: Entry; call?: ToolCall; tokens: number }[];
}

type Slice = Pick<ContextPart, "kind" | "name"> & ContextPart["messages"][number];

/** A recorded size further above our estimate than this holds something that the session's file does not show. */
const MAX_STRETCH = 1.25;

/** The calibration by which this context's parts add up to its measured size, as far as the file explains that. */
export function fitCalibration(context: readonly Entry[], { scale, prefix }: Calibration, total: number): Calibration {
  const size = sumTokens(context);
  const fitted = Math.round(Math.min(prefix, Math.max(total - (scale * size) / 2, total / 2), total));
  return { prefix: fitted, scale: size ? Math.min(MAX_STRETCH * scale, (total - fitted) / size) : scale };
}

/** The parts, largest first, which add up to `total` exactly. `prefixParts` are recorded, but are not messages. */
export function breakDownContext(
  context: readonly Entry[],
  calibration: Calibration,
  total: number,
  prefixParts: readonly { name: string; tokens: number }[] = [],
): ContextPart[] {
  const { scale, prefix } = fitCalibration(context, calibration, total);
  const parts = new Map<string, ContextPart>();
  for (const { kind, name, tokens, ...message } of sliceContext(context)) {
    const part = parts.get(`${kind} ${name}`) ?? { kind, name, tokens: 0, messages: [] };
    part.tokens += scale * tokens;
    part.messages.push({ ...message, tokens: Math.round(scale * tokens) });
    parts.set(`${kind} ${name}`, part);
  }
  const unexplained = total - prefix - scale * sumTokens(context);
  const recorded = prefixParts.reduce((sum, { tokens }) => sum + tokens, 0);
  const prefixScale = Math.min(calibration.scale, prefix / Math.max(1, recorded));
  const all: ContextPart[] = [
    ...prefixParts.map(({ name, tokens }) => ({
      kind: "prefix" as const,
      name,
      tokens: prefixScale * tokens,
      messages: [],
    })),
    { kind: "prefix", name: "Not stored in the session", tokens: prefix - prefixScale * recorded, messages: [] },
    ...parts.values(),
    { kind: "other", name: "Not stored in the session", tokens: unexplained, messages: [] },
  ];
  // Rounding the running sum, and not each part, keeps the total.
  let sum = 0;
  return all
    .map((part) => {
      const before = Math.round(sum);
      sum += part.tokens;
      const messages = part.messages.toSorted((a, b) => b.tokens - a.tokens);
      return { ...part, tokens: Math.round(sum) - before, line: messages[0]?.entry.line, messages };
    })
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => b.tokens - a.tokens);
}

/** The parts under their kinds, largest first. */
export function groupByKind<Part extends Pick<ContextPart, "kind" | "tokens">>(parts: readonly Part[]) {
  return [...new Set(parts.map(({ kind }) => kind))]
    .map((kind) => {
      const own = parts.filter((part) => part.kind === kind);
      return { kind, label: PART_KINDS[kind], tokens: own.reduce((sum, { tokens }) => sum + tokens, 0), parts: own };
    })
    .sort((a, b) => b.tokens - a.tokens);
}

function sliceContext(context: readonly Entry[]): Slice[] {
  const slices: Slice[] = [];
  const calls = new Map<string, Slice>();
  for (const entry of context) {
    let left = entry.tokens;
    const take = (wanted: number, subject: Pick<Slice, "kind" | "name" | "call">): Slice => {
      const slice = { ...subject, entry, tokens: Math.min(left, wanted) };
      left -= slice.tokens;
      slices.push(slice);
      return slice;
    };
    const asked = calls.get(entry.toolCallId ?? "");
    take(entry.thinkingTokens ?? 0, { kind: "thinking", name: PART_KINDS.thinking });
    for (const { kind, name } of entry.attachments ?? []) {
      const origin = asked ? asked.name : "Attached";
      if (kind === "image") take(IMAGE_TOKENS, { kind, name: name ?? origin, call: asked?.call });
    }
    for (const call of entry.toolCalls ?? []) {
      calls.set(
        call.id,
        take(tokensIn(call.name) + tokensIn(argumentText(call)), { ...classifyCall(entry, call), call }),
      );
    }
    if (asked && !entry.kind) Object.assign(asked, { entry, tokens: asked.tokens + left });
    else take(left, classifyMessage(entry));
  }
  return slices.filter(({ tokens }) => tokens > 0);
}

const MCP_TOOL = /^mcp__(.+?)(?:__|$)|^mcp_([^_]+)_/;

/** What a call does. A script does several things. */
export function listActions({ tools }: Entry, call: ToolCall): ToolAction[] {
  const action = tools?.action(call);
  return action?.kind === "script" ? action.actions : action ? [action] : [];
}

/** The files that an action reads or changes by its own arguments. */
export function listFiles(action: ToolAction): string[] {
  const paths = action.kind === "read" ? action.paths : (editOf(action)?.changes.map(({ path }) => path) ?? []);
  return paths.filter((path) => !/^\w{2,}:\/\//.test(path));
}

function classifyCall(entry: Entry, call: ToolCall): Pick<Slice, "kind" | "name"> {
  const server = MCP_TOOL.exec(call.name);
  if (server) return { kind: "mcp", name: server[1] ?? server[2] ?? call.name };
  const actions = listActions(entry, call);
  const [path, ...others] = new Set(actions.flatMap(listFiles));
  const isOneFile = path && !others.length && actions.every((action) => listFiles(action).length);
  return isOneFile
    ? { kind: "file", name: relativePaths(path, entry.tools?.project) }
    : { kind: "tool", name: call.name };
}

/** The text with the paths inside the project's folder made relative to it. */
export const relativePaths = (text: string, project: string | undefined): string =>
  project && project.length > 1 ? text.replaceAll(`${project}/`, "").replaceAll(`${project}\\`, "") : text;

const OTHERS = {
  report: "Reports of subagents",
  notification: "Notifications",
  "provider-error": "Errors of the provider",
  client: "Added by the agent's program",
  resent: "Sent with every request",
  unknown: "Records of an unknown kind",
};

function classifyMessage(entry: Entry): Pick<Slice, "kind" | "name"> {
  const speaker = identifySpeaker(entry);
  const { kind = "client", name } = entry;
  if (speaker === "prefix") return { kind: speaker, name: name ?? "Instructions" };
  if (kind === "instructions") return { kind, name: name ?? "Instructions" };
  if (kind === "resent" && name) return { kind: "other", name };
  if (speaker === "system" || kind === "report") return { kind: "other", name: OTHERS[kind] };
  return { kind: speaker, name: speaker === "tool" ? "Results of unknown calls" : PART_KINDS[speaker] };
}
