// What an endpoint's failure means, in the provider's own words and with advice.
import { oneLine } from "../core/format.ts";
import { isObject, list, object, text, tryParse } from "../core/json.ts";
import { ModelError, overflowIn, PassingError } from "../core/summarize/model.ts";
import { causeOf, type PostHead } from "../core/summarize/post.ts";

/** An answer that reports an error, in its status or in the middle of its stream. */
export type Refusal = PostHead & { body: string };

/** The pauses before each new attempt, in seconds. Those for a rate limit outlast one that is counted by the minute. */
const AFTER_FAULT = [0.5, 1];
const AFTER_RATE_LIMIT = [1, 2, 4, 8, 16, 32];

export function connectionError(error: unknown, origin: string): ModelError {
  const cause = oneLine(causeOf(error), 300);
  const failed = `${origin} could not be reached (${cause}).`;
  if (/certificate|CERT_/i.test(cause)) {
    const advice = "If your organisation signs it, add its root certificate to the system's or NODE_EXTRA_CA_CERTS.";
    return new ModelError("unavailable", `The certificate of ${origin} is not trusted (${cause}). ${advice}`);
  }
  return new PassingError(`${failed} Check the base URL, any proxy, and that the server is running.`, AFTER_FAULT);
}

export function refusalError(refusal: Refusal, origin: string, key: string): ModelError {
  const { status, body } = refusal;
  const overflow = overflowIn(status === 413 ? `Request too large: ${body}` : body);
  if (overflow) return overflow;
  const said = oneLine(withoutKey(messageInBody(body), key), 300);
  const details = `(HTTP ${status}${said && `: ${said}`})`;
  if (status === 401) {
    const problem = key ? `refused the API key ${details}. Check it.` : `wants an API key ${details}. Set one.`;
    return new ModelError("unavailable", `${origin} ${problem}`);
  }
  const message = `The request to ${origin} failed ${details}. ${adviceFor(status)}`;
  const isRateLimit = status === 429 && !/insufficient[ _]quota/.test(body);
  if (!isRateLimit && status !== 408 && status < 500) return new ModelError("unavailable", message);
  const asked = secondsAskedFor(refusal);
  if (asked > 0)
    return new PassingError(
      message,
      AFTER_RATE_LIMIT.map((pause) => Math.max(pause, asked)),
    );
  return new PassingError(message, isRateLimit ? AFTER_RATE_LIMIT : AFTER_FAULT);
}

/** A gateway answers with a web page, whose title says all that it knows. */
function messageInBody(body: string): string {
  if (body.trimStart().startsWith("<")) return /<(?:title|h1)[^<>]*>([^<]*)/i.exec(body)?.[1] ?? "";
  return messageIn(tryParse(body)) || body;
}

/** OpenAI nests the message in `error`, Gemini puts that in an array, and Mistral and older vLLM send a flat object. */
function messageIn(value: unknown): string {
  if (Array.isArray(value)) return messageIn(value[0]);
  if (!isObject(value)) return text(value);
  const own = [value.error, value.message, value.detail, value.msg].map(messageIn).find(Boolean);
  // OpenRouter passes on what the provider behind it said.
  return [own, messageInBody(text(object(value.metadata).raw))].filter(Boolean).join(": ");
}

/** A provider may quote a key whole, or its two ends around stars. */
const withoutKey = (message: string, key: string): string =>
  key ? message.replaceAll(key, "[key]").replace(/[\w-]{0,20}\*{3,}[\w-]*/g, "[key]") : message;

/** From the standard header, which holds seconds or a date, or else from the body, where Gemini puts it. */
function secondsAskedFor({ headers, body }: Refusal): number {
  const header = text(headers["retry-after"]);
  if (header) return Number(header) || (Date.parse(header) - Date.now()) / 1000;
  return Number(/(?:"retryDelay":\s*"|(?:try again|retry) in )([\d.]+) ?s/i.exec(body)?.[1]);
}

function adviceFor(status: number): string {
  if (status === 429 || status === 402) return "Wait and try again, or check the account's quota.";
  if (status === 403) return "Check that the API key may use this model.";
  if (status === 407) return "The proxy wants a user name and a password.";
  if (status >= 500 || status === 408) return "Try again later, or choose another summariser.";
  return "Check the model's name and the base URL, which usually ends in /v1.";
}

/** The error in a chunk of a stream that began well. Its code stands for the status that it came too late for. */
export function refusalIn(chunk: unknown): Refusal | undefined {
  const { error, choices, object: kind } = object(chunk);
  const found = kind === "error" ? chunk : error || object(list(choices)[0]).error;
  if (!found) return undefined;
  const code = Number(object(found).code);
  return { status: code >= 400 && code < 600 ? code : 502, headers: {}, body: JSON.stringify(found) };
}
