// What an endpoint's failure means, in the provider's own words and with advice.
import { APIConnectionError, APIError } from "openai";
import { oneLine } from "../core/format.ts";
import { isObject, object, text, tryParse } from "../core/json.ts";
import { ModelError, overflowIn, TransientError } from "../core/summarize/model.ts";

const AFTER_FAULT = { retries: 2 };
/** With pauses that double from half a second, this outlasts a limit that is counted by the minute. */
const AFTER_RATE_LIMIT = { retries: 7 };

export function toModelError(error: unknown, origin: string, key: string): ModelError {
  if (error instanceof APIError && !(error instanceof APIConnectionError)) return explainRefusal(error, origin, key);
  const root = findRootCause(error);
  if (root instanceof ModelError) return root;
  const { message = String(root), code } = root as NodeJS.ErrnoException;
  const cause = oneLine(code && !message.includes(code) ? `${message}: ${code}` : message, 300);
  if (/certificate|CERT_/i.test(cause)) {
    const advice = "If your organisation signs it, add its root certificate to the system's or NODE_EXTRA_CA_CERTS.";
    return new ModelError("unavailable", `The certificate of ${origin} is not trusted (${cause}). ${advice}`);
  }
  const advice = "Check the base URL, any proxy, and that the server is running.";
  return new TransientError(`${origin} could not be reached (${cause}). ${advice}`, AFTER_FAULT);
}

/** A host with several addresses fails once for each. */
function findRootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors.at(-1) : (error as Error).cause;
  return inner instanceof Error ? findRootCause(inner) : error;
}

function explainRefusal({ status: given, error, headers }: APIError, origin: string, key: string): ModelError {
  // In mid-stream, the error's code stands for the status that it came too late for.
  const code = Number(object(error).code);
  const status = given ?? (code >= 400 && code < 600 ? code : 502);
  const body = JSON.stringify(error);
  const overflow = overflowIn(status === 413 ? `Request too large: ${body}` : body);
  if (overflow) return overflow;
  const said = oneLine(hideKey(findMessage(error), key), 300);
  const details = `(HTTP ${status}${said && `: ${said}`})`;
  if (status === 401) {
    const problem = key ? `refused the API key ${details}. Check it.` : `wants an API key ${details}. Set one.`;
    return new ModelError("unavailable", `${origin} ${problem}`);
  }
  const message = `The request to ${origin} failed ${details}. ${advise(status)}`;
  const isRateLimit = status === 429 && !/insufficient[ _]quota/.test(body);
  if (!isRateLimit && status !== 408 && status < 500) return new ModelError("unavailable", message);
  // The standard header holds seconds or a date. Gemini and OpenAI say it in the body.
  const asked = headers?.get("retry-after") ?? /(?:"retryDelay":"|(?:try again|retry) in )([\d.]+) ?s/i.exec(body)?.[1];
  const waitSeconds = Number(asked) || (Date.parse(asked ?? "") - Date.now()) / 1000;
  if (waitSeconds > 0) return new TransientError(message, { ...AFTER_RATE_LIMIT, waitSeconds });
  return new TransientError(message, isRateLimit ? AFTER_RATE_LIMIT : AFTER_FAULT);
}

/** OpenAI nests the message in `error`, Gemini puts that in an array, and Mistral and older vLLM send a flat object. */
function findMessage(value: unknown): string {
  if (Array.isArray(value)) return findMessage(value[0]);
  if (!isObject(value)) {
    // A gateway answers with a web page, whose title says all that it knows.
    return /^\s*</.test(text(value)) ? (/<(?:title|h1)[^<>]*>([^<]*)/i.exec(text(value))?.[1] ?? "") : text(value);
  }
  const own = [value.error, value.message, value.detail, value.msg].map(findMessage).find(Boolean);
  // OpenRouter passes on what the provider behind it said.
  const raw = text(object(value.metadata).raw);
  return [own, findMessage(tryParse(raw) ?? raw)].filter(Boolean).join(": ");
}

/** A provider may quote a key whole, or its two ends around stars. */
const hideKey = (message: string, key: string): string =>
  key ? message.replaceAll(key, "[key]").replace(/[\w-]{0,20}\*{3,}[\w-]*/g, "[key]") : message;

function advise(status: number): string {
  if (status === 429 || status === 402) return "Wait and try again, or check the account's quota.";
  if (status === 403) return "Check that the API key may use this model.";
  if (status === 407) return "The proxy wants a user name and a password.";
  if (status >= 500 || status === 408) return "Try again later, or choose another summariser.";
  return "Check the model's name and the base URL, which usually ends in /v1.";
}
