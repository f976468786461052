// An endpoint that streams chat completions as OpenAI's does.
import { InputError } from "../core/errors.ts";
import { count, list, object, objects, text, tryParse } from "../core/json.ts";
import { proseOf } from "../core/summarize/answer.ts";
import { type Answer, type Model, ModelError } from "../core/summarize/model.ts";
import type { Post } from "../core/summarize/post.ts";
import { connectionError, type Refusal, refusalError, refusalIn } from "./endpoint-errors.ts";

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
const MAX_ERROR = 64_000;

export function openAiModel({ baseUrl, model, apiKey, window }: Endpoint, post: Post): Model {
  const url = URL.parse(baseUrl);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new InputError("The base URL must start with http:// or https:// and hold no user name or password.");
  }
  url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/*$/, "/chat/completions");
  const key = apiKey?.trim() ?? "";
  if (/[^ -~]/.test(key)) throw new InputError("The API key holds a character that no key has. Enter it again.");
  const headers = {
    "content-type": "application/json",
    "user-agent": "foldcheck",
    ...(key && { authorization: `Bearer ${key}` }),
  };
  return {
    window: window || USUAL_WINDOW,
    async ask({ system, user }, signal) {
      signal.throwIfAborted();
      const messages = [
        { role: "system", content: system },
        { role: "user", content: user },
      ];
      const body = JSON.stringify({ model, messages, stream: true, stream_options: { include_usage: true } });
      const done = new AbortController();
      const hangUp = () => done.abort();
      signal.addEventListener("abort", hangUp);
      try {
        const response = await post({ url: url.href, headers, body }, done.signal);
        const result =
          response.status < 300
            ? await readAnswer(response.body, system + user)
            : { ...response, body: await startOf(response.body) };
        signal.throwIfAborted();
        if ("status" in result) throw refusalError(result, url.origin, key);
        return result;
      } catch (error) {
        signal.throwIfAborted();
        throw error instanceof ModelError ? error : connectionError(error, url.origin);
      } finally {
        signal.removeEventListener("abort", hangUp);
        hangUp();
      }
    },
  };
}

async function startOf(body: AsyncIterable<string>): Promise<string> {
  let start = "";
  for await (const piece of body) {
    start += piece;
    if (start.length > MAX_ERROR) break;
  }
  return start;
}

async function* linesOf(body: AsyncIterable<string>): AsyncIterable<string> {
  let rest = "";
  for await (const piece of body) {
    const lines = (rest + piece).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
  yield rest;
}

async function readAnswer(body: AsyncIterable<string>, prompt: string): Promise<Answer | Refusal> {
  let answer = "";
  let other = "";
  let received = 0;
  let chunks = 0;
  let finish = "";
  let promptTokens = 0;
  try {
    for await (const line of linesOf(body)) {
      if (/^data: ?\[DONE]/.test(line)) break;
      if (!line.startsWith("data:")) {
        if (other.length < MAX_ERROR) other += line;
        continue;
      }
      const chunk = object(tryParse(line.slice("data:".length)));
      const refusal = refusalIn(chunk);
      if (refusal) return refusal;
      const choice = object(list(chunk.choices)[0]);
      const { role, ...delta } = object(choice.delta);
      chunks++;
      answer += proseIn(delta.content);
      // Reasoning comes in fields of many names.
      received += lengthOf(delta);
      finish = text(choice.finish_reason) || finish;
      promptTokens = count(object(chunk.usage).prompt_tokens) || promptTokens;
      const isTooLong = answer.length > MAX_PROSE && proseOf(answer).length > MAX_PROSE;
      if (isTooLong || received > MAX_WITH_REASONING) return { text: answer, cutOff: true };
    }
  } catch (error) {
    // A stream that breaks after it began is an unfinished answer, not a dead provider.
    if (chunks === 0) throw error;
  }
  if (chunks === 0) {
    return refusalIn(tryParse(other)) ?? { status: 200, headers: {}, body: "not a stream of chat completions" };
  }
  if (wasTruncated(prompt, promptTokens)) {
    throw new ModelError("overflow", "The server read only part of the request.", promptTokens);
  }
  return { text: answer, cutOff: !finish || /length|max_tokens|filter|error|abort|insufficient/i.test(finish) };
}

/** Mistral's reasoning models send a list of parts, of which only some are the answer. */
const proseIn = (content: unknown): string =>
  text(content) ||
  objects(content)
    .map((part) => (part.type === "text" ? text(part.text) : ""))
    .join("");

/** The length of the text in a delta, also in its parts. Other nested fields only repeat the reasoning. */
function lengthOf({ type, ...fields }: Record<string, unknown>): number {
  const parts = [...objects(fields.content), ...objects(fields.thinking)];
  return Object.values(fields).map(text).join("").length + parts.reduce((sum, part) => sum + lengthOf(part), 0);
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
