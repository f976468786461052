// Masks text that goes to another provider. Each value that is found anywhere is masked wherever it occurs.
import { findByRules, type SecretRange } from "./rules.ts";
import { findBySecretlint } from "./secretlint.ts";

const MASK = "[masked]";

/** Secretlint's cost is mostly for each call, so short texts are scanned together. */
const BATCH_CHARS = 2 ** 18;
const SEPARATOR = "\n\n<>\n\n";
/** A shorter value, or a well-known default, is also an ordinary word. It is masked only where it is a password. */
const SHORTEST_SPREAD = 6;
const DEFAULTS = /^(?:password|passwd|secret|postgres|example|default|testing|localhost|development|\d{1,7})$/i;
/** A shorter value is masked only as a whole word. */
const SHORTEST_INSIDE = 10;

export interface Secret {
  kind: string;
  value: string;
  /** The index of the first text in which it was found. */
  index: number;
}

export class Masker {
  readonly secrets: Secret[] = [];
  /** The ranges of each text that was scanned, so that masking it needs no second scan. */
  private readonly scanned = new Map<string, SecretRange[]>();
  private readonly values = new Set<string>();
  private pattern?: RegExp;

  /** Learns the secrets that these texts hold. */
  async scan(texts: readonly string[]): Promise<this> {
    for (const batch of toBatches(texts, (text) => !this.scanned.has(text))) {
      const vendors = await findBySecretlint(batch.map(({ text }) => text).join(SEPARATOR));
      let offset = 0;
      for (const { text, index } of batch) {
        const own = findByRules(text);
        const others = vendors
          .map(({ kind, start, end }) => ({ kind, start: start - offset, end: end - offset }))
          .filter(({ start, end }) => start >= 0 && end <= text.length)
          // Secretlint marks a whole address or assignment, of which our rules mark only the secret.
          .filter(({ start, end }) => !own.some((range) => start <= range.start && range.end <= end));
        this.scanned.set(text, [...own, ...others]);
        for (const range of [...own, ...others]) this.learn(range, text, index);
        offset += text.length + SEPARATOR.length;
      }
    }
    return this;
  }

  /** A text that was not scanned is masked too: by our own rules, and by the values that are known. */
  readonly mask = (text: string): string => {
    const ranges = this.scanned.get(text) ?? findByRules(text);
    for (const range of ranges) this.learn(range, text, -1);
    if (!this.secrets.length) return text;
    this.pattern ??= matchAny([...this.values]);
    const known = [...text.matchAll(this.pattern)].map(({ 0: value, index }) => ({
      start: index,
      end: index + value.length,
    }));
    let kept = "";
    let from = 0;
    for (const { start, end } of [...ranges, ...known].sort((a, b) => a.start - b.start)) {
      if (start >= from) kept += text.slice(from, start) + MASK;
      from = Math.max(from, end);
    }
    return kept + text.slice(from);
  };

  private learn({ kind, start, end, isWord }: SecretRange, text: string, index: number): void {
    const value = text.slice(start, end).trim();
    if (this.values.has(value)) return;
    if (!this.secrets.some((known) => known.value === value)) this.secrets.push({ kind, value, index });
    if (isWord) return;
    this.values.add(value);
    this.pattern = undefined;
  }
}

function* toBatches(texts: readonly string[], isWanted: (text: string) => boolean) {
  let batch: { text: string; index: number }[] = [];
  let size = 0;
  for (const [index, text] of texts.entries()) {
    if (!isWanted(text)) continue;
    batch.push({ text, index });
    size += text.length;
    if (size < BATCH_CHARS) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length) yield batch;
}

/** Matches each value as it is, and as JSON and addresses escape it. */
function matchAny(values: string[]): RegExp {
  const forms = values
    .filter((value) => value.length >= SHORTEST_SPREAD && !DEFAULTS.test(value) && !value.includes("\n"))
    .flatMap((value) => [
      value,
      JSON.stringify(value).slice(1, -1),
      new URLSearchParams({ "": value }).toString().slice(1),
    ]);
  const sources = [...new Set(forms)]
    .sort((a, b) => b.length - a.length)
    .map((form) => {
      const escaped = form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      return form.length < SHORTEST_INSIDE ? `${escaped}(?<![A-Za-z\\d]${escaped})(?![A-Za-z\\d])` : escaped;
    });
  return new RegExp(sources.join("|") || "(?!)", "g");
}
