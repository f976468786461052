import type { Entry } from "../session/message.ts";

export interface ModelRequest {
  system: string;
  user: string;
}

export interface Answer {
  text: string;
  /** The model did not finish: a stop for length, a filter, a dropped stream. */
  cutOff: boolean;
}

export interface Model {
  /** In tokens, prompt and answer together. A guess will do if `ask` reports an overflow. */
  window: number;
  /** On a model of another provider. Messages are masked before they are clipped, which could hide what a value is.
   * The rest of the `history` is not sent, but can show that a value is a secret. */
  mask?(messages: readonly Entry[], history?: readonly Entry[]): Promise<Entry[]>;
  /** Rejects with a `ModelError`. Any other error counts as "unavailable". */
  ask(request: ModelRequest, signal: AbortSignal): Promise<Answer>;
}

/** Below the usual 3.5, because code and tool output are dense and an overflow costs a request. */
export const PROMPT_CHARS_PER_TOKEN = 3;

/** The characters that a prompt may have. The answer gets `answerTokens`, but at most a quarter of the window. */
export const promptRoom = (window: number, answerTokens: number): number =>
  (window - Math.min(window / 4, answerTokens)) * PROMPT_CHARS_PER_TOKEN;

/**
 * "unavailable" (no credentials, provider down) ends the attempt; after an "overflow" the request shrinks and
 * is sent again. The message is shown to the person, so it must hold no key.
 */
export class ModelError extends Error {
  readonly kind: "unavailable" | "overflow";
  /** The real window, if an overflow revealed it. */
  readonly window?: number;
  /** Set if the failure may be over soon. */
  readonly retry?: Retry;

  constructor(kind: ModelError["kind"], message: string, window?: number, retry?: Retry) {
    super(message);
    this.kind = kind;
    this.window = window;
    this.retry = retry;
  }
}

export interface Retry {
  /** How often to ask again. */
  retries: number;
  /** The pause that the provider asked for. */
  waitSeconds?: number;
}

/** A failure that may be over soon, such as a rate limit. */
export class TransientError extends ModelError {
  constructor(message: string, retry: Retry) {
    super("unavailable", message, undefined, retry);
  }
}

// Providers share no status or code for an overflow, only a vocabulary.
const OVERFLOW = [
  /context[ _](?:length|size|window|limit)/i,
  /(?:prompt|input|request|message|payload|entity)s?[ _](?:is |was |are )?too[ _](?:long|large|big)/i,
  /(?:input|prompt) (?:token count|tokens?|length).{0,60}(?:exceed|must be|should be)/i,
  /exceed.{0,40}(?:token limit|max\w* (?:prompt|model|input) length)|max\w* (?:prompt|model|input) length/i,
  /range of input length|reduce the length of/i,
];

const WINDOW = [
  /n_ctx\W{1,3}(\d+)/,
  /(?:max\w*|available) (?:context|prompt|model) (?:length|size|window)(?: is| of)? \(?(\d[\d,]*)/i,
  /(?:> |with )(\d[\d,]*) maximum/i,
  /(?:tokens allowed \(|length of only |should be \[1, |\blimit (?:of )?)(\d[\d,]*)/i,
];

/** The overflow that a provider's error text reports, if it reports one. */
export function overflowIn(message: string): ModelError | undefined {
  if (!OVERFLOW.some((pattern) => pattern.test(message))) return undefined;
  const digits = WINDOW.map((pattern) => pattern.exec(message)?.[1]).find(Boolean);
  const window = Number(digits?.replaceAll(",", ""));
  return new ModelError("overflow", "The request is larger than the model's window.", window || undefined);
}
