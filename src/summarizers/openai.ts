// An endpoint that streams chat completions as OpenAI's does.
import OpenAI, { APIError } from "openai";
import type { ChatCompletionChunk } from "openai/resources";
import { InputError } from "../core/errors.ts";
import { object, objects, text } from "../core/json.ts";
import { proseOf } from "../core/summarize/answer.ts";
import { type Answer, type Model, ModelError } from "../core/summarize/model.ts";
import { toModelError } from "./endpoint-errors.ts";

export interface Endpoint {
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
/** A local model can be silent for a long time. The caller's time limit ends the wait. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** The library keeps only a body's `error`, but providers put their message in other places too. */
class Client extends OpenAI {
  protected override makeStatusError(status: number, body: object, raw: string | undefined, headers: Headers) {
    return new APIError(status, body ?? { message: raw }, undefined, headers);
  }
}

/** `send` brings the front end's proxy and certificates, and must follow no redirect. */
export function openAiModel({ baseUrl, model, apiKey, window }: Endpoint, send: typeof fetch): Model {
  const url = URL.parse(baseUrl);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new InputError("The base URL must start with http:// or https:// and hold no user name or password.");
  }
  const key = apiKey?.trim() ?? "";
  if (/[^ -~]/.test(key)) throw new InputError("The API key holds a character that no key has. Enter it again.");
  const headers = {
    "content-type": "application/json",
    "user-agent": "foldcheck",
    ...(key && { authorization: `Bearer ${key}` }),
  };
  const client = new Client({
    baseURL: url.origin + url.pathname.replace(/(?:\/chat\/completions)?\/*$/, ""),
    defaultQuery: Object.fromEntries(url.searchParams),
    apiKey: "set in the headers",
    maxRetries: 0,
    timeout: NO_TIMEOUT,
    logLevel: "off",
    // The library's own headers describe this machine, and take values for OpenAI from the environment.
    fetch: (address, init) => send(address, { ...init, headers }),
  });
  return {
    window: window || USUAL_WINDOW,
    async ask({ system, user }, signal) {
      const messages = [
        { role: "system" as const, content: system },
        { role: "user" as const, content: user },
      ];
      try {
        const { data, response } = await client.chat.completions
          .create({ model, messages, stream: true, stream_options: { include_usage: true } }, { signal })
          .withResponse();
        // Some gateways report a failure with status 200, in place of the stream.
        if (response.headers.get("content-type")?.includes("/json")) throw toApiError(await response.json());
        const answer = await readAnswer(data, system + user);
        signal.throwIfAborted();
        return answer;
      } catch (error) {
        signal.throwIfAborted();
        throw toModelError(error, url.origin, key);
      }
    },
  };
}

function toApiError(body: unknown): APIError {
  const { error } = object(body);
  if (error) return new APIError(undefined, error, undefined, undefined);
  return new APIError(200, { message: "not a stream of chat completions" }, undefined, undefined);
}

async function readAnswer(stream: AsyncIterable<ChatCompletionChunk>, prompt: string): Promise<Answer> {
  let answer = "";
  let received = 0;
  let chunks = 0;
  let finish = "";
  let promptTokens = 0;
  try {
    for await (const chunk of stream) {
      const [choice = {}] = objects(chunk.choices);
      if (choice.error || object(chunk).object === "error") throw toApiError({ error: choice.error ?? chunk });
      const { role, ...delta } = object(choice.delta);
      chunks++;
      // Mistral's reasoning models send a list of parts, of which only some are the answer.
      answer += text(delta.content);
      for (const part of objects(delta.content)) if (part.type === "text") answer += text(part.text);
      received += measureText(delta);
      finish = text(choice.finish_reason) || finish;
      promptTokens = chunk.usage?.prompt_tokens || promptTokens;
      const isTooLong = answer.length > MAX_PROSE && proseOf(answer).length > MAX_PROSE;
      if (isTooLong || received > MAX_WITH_REASONING) return { text: answer, cutOff: true };
    }
  } catch (error) {
    // A stream that breaks after it began is an unfinished answer, not a dead provider.
    if (error instanceof APIError || !chunks) throw error;
  }
  if (!chunks) throw toApiError({});
  if (wasTruncated(prompt, promptTokens)) {
    throw new ModelError("overflow", "The server read only part of the request.", promptTokens);
  }
  return { text: answer, cutOff: !finish || /length|max_tokens|filter|error|abort|insufficient/i.test(finish) };
}

/** Reasoning comes in fields of many names, and in parts. Other nested fields only repeat it. */
function measureText({ type, ...fields }: Record<string, unknown>): number {
  const parts = [...objects(fields.content), ...objects(fields.thinking)];
  return Object.values(fields).map(text).join("").length + parts.reduce((sum, part) => sum + measureText(part), 0);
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
