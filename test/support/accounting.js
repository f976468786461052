// Holds a summary against its history: no message may be unaccounted for, and each `line` must fetch what it names.
import { lineReferences } from "../../src/core/record/references.ts";

const squeeze = (text) => text.replace(/[^\p{L}\p{N}]+/gu, "");
const keyOf = ({ line, session = "" }) => `${session} ${line}`;

/** What must be stored at the line in a bullet's label. */
const NAMED = [
  [/^- (?:User,|The user)/, ({ typed, isSummary }) => typed || isSummary],
  [/^- (?:Agent,|The agent's last words)/, ({ role, isSummary }) => role === "assistant" || isSummary],
  [/^- (?:Written|Changed|Call),/, ({ toolCalls, endings }) => toolCalls?.length || endings],
  [
    /^- (?:Tools|File|Output),/,
    ({ role, toolCalls, endings, isSummary }) => role === "tool" || toolCalls || endings || isSummary,
  ],
  [/^- Attached,/, ({ attachments }) => attachments?.length],
  [/^- Unknown record,/, ({ kind }) => kind === "unknown"],
  [/^- Notification,/, ({ kind }) => kind === "notification"],
];

/** A sentence for each fault. */
export function findAccountingFaults(history, { summary, items }, tail = []) {
  const faults = [];
  const byId = new Map(items.map((item) => [item.id, item]));
  const references = lineReferences(summary);
  const referred = new Set(references.map(keyOf));
  const places = new Map();
  for (const entry of [...history, ...tail]) places.set(keyOf(entry), [...(places.get(keyOf(entry)) ?? []), entry]);

  for (const entry of history.filter(({ isSummary, isPrefix, kind }) => !isSummary && !isPrefix && kind !== "resent")) {
    const { fate, span, kind } = byId.get(entry.id) ?? {};
    const said = entry.typed || (entry.role === "assistant" && !entry.kind ? entry.content : "");
    const isEmpty = !entry.content.trim() && !entry.toolCalls?.length && !entry.attachments?.length && !entry.kind;
    const bullet = span ? summary.slice(span.start, span.end) : "";
    if (!fate || (!bullet && !isEmpty)) faults.push(`Line ${entry.line} is unaccounted for.`);
    else if (
      fate === "quoted" &&
      said &&
      !squeeze(bullet.replaceAll("quoted", "")).includes(
        squeeze(said.replace(/quoted|(?<=\()recorded/g, "")).slice(-200),
      )
    )
      faults.push(`Line ${entry.line} is not in the bullet that should quote it.`);
    else if (fate !== "quoted" && !isEmpty && !/^- .*\bline \d/.test(bullet))
      faults.push(`The bullet for line ${entry.line} gives no line.`);
    const needsOwnLine = kind === "report" || entry.attachments?.length || entry.kind === "unknown";
    if (needsOwnLine && !referred.has(keyOf(entry))) faults.push(`Line ${entry.line} has no line of its own.`);
  }
  for (const reference of references) {
    const label = summary.slice(summary.lastIndexOf("\n", reference.start) + 1, reference.start);
    const [, test = () => true] = (!/\bline \d/.test(label) && NAMED.find(([pattern]) => pattern.test(label))) || [];
    if (!places.get(keyOf(reference))?.some(test)) faults.push(`Line ${reference.line} is not what "${label}" names.`);
  }
  return faults;
}
