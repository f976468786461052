// Figures as every front end shows them.

export function formatTokens(tokens: number): string {
  if (tokens >= 999_500) return `${Number((tokens / 1e6).toFixed(2))}M`;
  if (tokens >= 10_000) return `${Math.round(tokens / 1000)}k`;
  return tokens >= 1000 ? `${Number((tokens / 1000).toFixed(1))}k` : String(Math.round(tokens));
}

export const percent = (part: number, whole: number): number => (whole > 0 ? Math.round((100 * part) / whole) : 0);

/** Not `toLocaleString`, whose first call costs a command 15 ms. */
export const plural = (amount: number, noun: string): string =>
  `${String(amount).replace(/\B(?=(?:\d{3})+$)/g, ",")} ${noun}${amount === 1 ? "" : "s"}`;

/** The text on one line, cut to `length` characters with an ellipsis. */
export function oneLine(text: string, length: number): string {
  const line = text
    .slice(0, length * 8)
    .replace(/\s+/g, " ")
    .trim();
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

const AGES: [minutes: number, unit: string][] = [
  [365 * 24 * 60, "year"],
  [30 * 24 * 60, "month"],
  [24 * 60, "day"],
  [60, "hour"],
  [1, "minute"],
];

export function formatAge(time: number, now: number): string {
  const minutes = (now - time) / 60_000;
  const [length, unit] = AGES.find(([length]) => minutes >= length) ?? [];
  return length && unit ? `${plural(Math.floor(minutes / length), unit)} ago` : "just now";
}
