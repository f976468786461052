import { APIConnectionError, APIError, OpenAI } from "openai";
import { InputError, messageOf } from "../core/errors.ts";
import { oneLine } from "../core/format.ts";
import { proseOf } from "../core/summarize/answer.ts";
import { type Answer, type Model, ModelError, type ModelRequest, overflowIn } from "../core/summarize/model.ts";

interface Endpoint {
  baseUrl: string;
  model: string;
  apiKey?: string;
  window?: number;
}

/** Most hosted models have at least this. A smaller window shows itself on the first request. */
const USUAL_WINDOW = 128_000;
// In characters, and enforced by hanging up: servers disagree on the name and the range of a `max_tokens`.
const MAX_PROSE = 24_000;
const MAX_WITH_REASONING = 160_000;
const MAX_WAIT_SECONDS = 10;

export function openAiModel({ baseUrl, model, apiKey, window }: Endpoint): Model {
  const url = URL.parse(baseUrl);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new InputError("The base URL must start with http:// or https:// and hold no user name or password.");
  }
  const key = apiKey?.trim() ?? "";
  if (/[^ -~]/.test(key)) throw new InputError("The API key holds a character that no key has. Enter it again.");
  // The library adds keys, an organisation and other headers from the environment. Only these are sent.
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const client = new OpenAI({
    baseURL: url.href,
    apiKey: "unused",
    logLevel: "off",
    // A redirect would take the history to a place that the person did not choose.
    fetch: (input, init) => fetch(input, { ...init, headers, redirect: "manual" }).then(withoutLongWait),
  });
  return {
    window: window || USUAL_WINDOW,
    ask: (request, signal) =>
      complete(client, model, request, signal).catch((error: unknown) => {
        signal.throwIfAborted();
        throw error instanceof ModelError ? error : explain(error, url.origin, key);
      }),
  };
}

/** The library waits as long as `Retry-After` says, even for hours, and cannot be cancelled meanwhile. */
function withoutLongWait(response: Response): Response {
  if (response.ok || Number(response.headers.get("retry-after")) <= MAX_WAIT_SECONDS) return response;
  return new Response(response.body, { status: response.status, headers: { "x-should-retry": "false" } });
}

async function complete(client: OpenAI, model: string, request: ModelRequest, signal: AbortSignal): Promise<Answer> {
  const messages = [
    { role: "system" as const, content: request.system },
    { role: "user" as const, content: request.user },
  ];
  const stream = await client.chat.completions.create(
    { model, messages, stream: true, stream_options: { include_usage: true } },
    { signal },
  );
  let text = "";
  let received = 0;
  let chunks = 0;
  let finish: string | undefined;
  let promptTokens = 0;
  try {
    for await (const { choices, usage } of stream) {
      const { delta, finish_reason } = choices?.[0] ?? {};
      chunks++;
      text += delta?.content ?? "";
      // Reasoning comes in fields of many names.
      for (const [name, value] of Object.entries(delta ?? {})) {
        if (name !== "role" && typeof value === "string") received += value.length;
      }
      finish = finish_reason || finish;
      promptTokens = usage?.prompt_tokens ?? promptTokens;
      const isEndless = received > MAX_WITH_REASONING || (text.length > MAX_PROSE && proseOf(text).length > MAX_PROSE);
      if (isEndless) return { text, cutOff: true };
    }
  } catch (error) {
    // A stream that breaks after it began is an unfinished answer, not a dead provider.
    if (error instanceof APIError || chunks === 0) throw error;
  }
  signal.throwIfAborted();
  if (chunks === 0) throw new Error("it did not answer with a stream of chat completions");
  if (wasTruncated(request.system + request.user, promptTokens)) {
    throw new ModelError("overflow", "The server read only part of the request.", promptTokens);
  }
  return { text, cutOff: !finish || /length|max_tokens|filter|error|abort|insufficient/i.test(finish) };
}

/** Ollama drops what exceeds its window without a word. Only the count of tokens that it read gives that away. */
function wasTruncated(prompt: string, tokens: number): boolean {
  // No window is this small: the server counts nothing, or only what it had not cached.
  if (tokens < 2000) return false;
  const fillsWindow = Math.abs(tokens - 2 ** Math.round(Math.log2(tokens))) <= 4;
  // Tokenisers spend at least a token on each word, and on every few letters of a very long one.
  const fewestTokens = prompt.match(/\p{sc=Han}{1,3}|[\p{L}\p{M}\p{N}]{1,16}/gu)?.length ?? 0;
  return fillsWindow || tokens < 0.9 * fewestTokens;
}

function explain(error: unknown, origin: string, key: string): ModelError {
  const unavailable = (message: string) => new ModelError("unavailable", message);
  if (error instanceof APIConnectionError) {
    return unavailable(`${origin} could not be reached. Check the base URL, and that the server is running.`);
  }
  const { status = 0, error: body } = error instanceof APIError ? error : {};
  // What a provider says of a bad key often quotes part of it.
  if (status === 401) {
    return unavailable(`${origin} ${key ? "refused the API key. Check it" : "wants an API key. Set one"} (HTTP 401).`);
  }
  const details = `${messageOf(error)} ${JSON.stringify(body)}`;
  const overflow = overflowIn(status === 413 ? `Request too large: ${details}` : details);
  if (overflow) return overflow;
  const said = oneLine(key ? messageOf(error).replaceAll(key, "[key]") : messageOf(error), 300);
  return unavailable(`The request to ${origin} failed (${said}). ${adviceFor(status)}`);
}

function adviceFor(status: number): string {
  if (status === 429 || status === 402) return "Wait and try again, or check the account's quota.";
  if (status === 403) return "Check that the API key may use this model.";
  if (status >= 500) return "Try again later, or choose another summariser.";
  return "Check the model's name and the base URL, which usually ends in /v1.";
}
