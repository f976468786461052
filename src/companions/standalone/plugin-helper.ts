// `plugin-helper.mjs AGENT` answers one request of a plug-in, with JSON on standard input and output.
import { json } from "node:stream/consumers";
import { InputError } from "../../core/errors.ts";
import { explain } from "../../core/explain-error.ts";
import { answerHistoryTool, readHistory } from "../../engine/history.ts";
import { answerLoaded, answerRewrite, findSessionAddress, logError } from "../../engine/plugin.ts";
import type { HelperRequest } from "./ask-helper.ts";

async function answer(agent: string, request: HelperRequest): Promise<unknown> {
  if (request.type === "loaded") return answerLoaded(agent, request.place, request.pid);
  const file = await findSessionAddress(agent, request.session);
  if (request.type === "rewrite") return answerRewrite(agent, file);
  return answerHistoryTool(await readHistory(file), request.question);
}

const agent = process.argv[2] ?? "";
const request = (await json(process.stdin)) as HelperRequest;
try {
  process.stdout.write(JSON.stringify({ value: await answer(agent, request) }));
} catch (error) {
  // A question that the model got wrong is for the model to see.
  if (request.type !== "history" || !(error instanceof InputError)) await logError(agent, error);
  process.stdout.write(JSON.stringify({ error: explain(error) }));
}
