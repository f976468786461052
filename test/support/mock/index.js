// One loopback model server for every agent. It runs in the test's process, so never block on a child.
//
// A reply is a string, a function of the request that gives a reply, or an object with any of:
//   text, thinking   what the model says and thinks
//   toolCalls        [{name, args, id?, namespace?}]; a driver's `readCall(path)` makes one
//   blocks           further content blocks, as they are (Anthropic only)
//   promptTokens     the usage to report (default: the request's bytes / 4)
//   stop             "end", "length", "refusal", or the protocol's own word
//   status, error    answer with this HTTP status and error message instead
//   drop             cut the connection after the content, before the stop reason
//   delayMs          wait this long first
//
// A logged request is {protocol, path, headers, body, kind, isSummary, model, stream, tools, messages, text}.
// `body` is as it was sent, `messages` is [{role, text, calls, results}], `text` is their text joined, and
// `kind` is "turn", "summary" or "aside" (a title, say).
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropic } from "./anthropic.js";
import { chat } from "./chat.js";
import { gemini } from "./gemini.js";
import { responses } from "./responses.js";

export { assertPaired } from "./neutral.js";

const PROTOCOLS = [anthropic, chat, responses, gemini];

const newId = () => randomBytes(12).toString("hex");
const tokensIn = (text) => Math.ceil(text.length / 4);

function sendJson(response, status, body) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

async function complete(scripted, request) {
  const given = typeof scripted === "function" ? await scripted(request) : scripted;
  const reply = typeof given === "string" ? { text: given } : given;
  const toolCalls = (reply.toolCalls ?? []).map((call) => ({ id: `call_${newId()}`, ...call }));
  return {
    id: newId(),
    model: request.model,
    text: "",
    stop: toolCalls.length > 0 ? "tools" : "end",
    promptTokens: tokensIn(JSON.stringify(request.body)),
    outputTokens: tokensIn(JSON.stringify([reply.thinking, reply.text, reply.toolCalls])),
    ...reply,
    toolCalls,
  };
}

function send(response, protocol, request, reply) {
  if (reply.status >= 400) {
    const type = reply.status < 500 ? "invalid_request_error" : "api_error";
    return sendJson(response, reply.status, { type: "error", error: { type, message: reply.error ?? "Mock failure" } });
  }
  if (!request.stream) return reply.drop ? response.destroy() : sendJson(response, 200, protocol.json(reply, request));
  const { content, ending } = protocol.events(reply, request);
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (reply.drop) response.write(content.join(""), () => response.destroy());
  else response.end([...content, ...ending].join(""));
}

class MockModel {
  /** Like http://127.0.0.1:PORT. OpenAI clients want `${url}/v1`. */
  url = "";
  /** Every model request so far, oldest first. */
  requests = [];
  /** The reply for each kind of request when nothing is queued. Assign to change it. */
  defaults = {
    turn: "Done.",
    summary: "The user asked for several small changes to the project, and the assistant made each of them.",
    aside: "Mock session",
  };
  #queues = { turn: [], summary: [], aside: [] };
  #server = createServer((incoming, response) => {
    this.#answer(incoming, response).catch((error) => sendJson(response, 500, { error: { message: error.stack } }));
  });

  /** Queues replies for the next ordinary requests. */
  reply(...replies) {
    this.#queues.turn.push(...replies);
  }

  /** Queues replies for the next summary requests, an agent's or Foldcheck's. */
  replyToSummary(...replies) {
    this.#queues.summary.push(...replies);
  }

  get turns() {
    return this.requests.filter((request) => request.kind === "turn");
  }

  get summaries() {
    return this.requests.filter((request) => request.isSummary);
  }

  get lastTurn() {
    return this.turns.at(-1);
  }

  async listen() {
    // Codex tries a WebSocket first, and takes this status as the sign to use HTTP.
    this.#server.on("upgrade", (_, socket) => socket.end("HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n"));
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  async close() {
    const closed = once(this.#server.close(), "close");
    this.#server.closeAllConnections();
    await closed;
  }

  async #answer(incoming, response) {
    const { headers } = incoming;
    const path = new URL(incoming.url, this.url).pathname;
    const raw = await readText(incoming);
    if (path.endsWith("/count_tokens")) return sendJson(response, 200, { input_tokens: tokensIn(raw) });
    if (path.endsWith(":countTokens")) return sendJson(response, 200, { totalTokens: tokensIn(raw) });
    const protocol = incoming.method === "POST" && PROTOCOLS.find((candidate) => candidate.path.test(path));
    if (!protocol) return sendJson(response, 404, { error: { message: `The mock has no ${path}` } });

    const body = JSON.parse(raw);
    const neutral = protocol.read(body, { path, headers });
    const text = neutral.messages.map((message) => message.text).join("\n");
    const isSummary = neutral.kind === "summary";
    const request = { protocol: protocol.name, path, headers, body, ...neutral, isSummary, text };
    this.requests.push(request);

    const reply = await complete(this.#queues[request.kind].shift() ?? this.defaults[request.kind], request);
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false });
    send(response, protocol, request, reply);
  }
}

export const startMock = () => new MockModel().listen();
