// Masks a session's messages, for an agent or a model of another provider.
import { mapEntryText } from "../session/map-text.ts";
import type { Entry } from "../session/message.ts";
import { callText } from "../text/call-text.ts";
import { Masker } from "./masker.ts";

/** What the person is shown of a secret. It never holds the value. */
export interface MaskedSecret extends Pick<Entry, "line" | "session"> {
  kind: string;
  /** The two ends of a long value, or only the length of a short one. */
  hint: string;
}

function listTexts(entry: Entry): string[] {
  // An argument's name can be all that gives its value away.
  const texts = (entry.toolCalls ?? []).map(callText);
  mapEntryText(entry, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}

/** A masker that knows the secrets of these messages and other texts, and where in the messages each first stands. */
export async function scanHistory(history: readonly Entry[], others: readonly string[] = [], masker = new Masker()) {
  const texts = history.flatMap((entry) => listTexts(entry).map((text) => ({ text, entry })));
  await masker.scan([...texts.map(({ text }) => text), ...others]);
  const found = masker.secrets.map(({ kind, value, index }): MaskedSecret => {
    const { line = 0, session } = texts[index]?.entry ?? {};
    const hint = /^\S{20,}$/.test(value) ? `${value.slice(0, 4)}…${value.slice(-2)}` : `${value.length} characters`;
    return { kind, hint, line, session };
  });
  return { masker, found };
}

export async function maskHistory(history: readonly Entry[], masker = new Masker()): Promise<Entry[]> {
  await scanHistory(history, [], masker);
  return history.map((entry) => mapEntryText(entry, masker.mask));
}
