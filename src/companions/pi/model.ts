import { oneLine } from "../../core/format.ts";
import { isObject, type Json, object, text, tryParse } from "../../core/json.ts";
import { type Model, ModelError, overflowIn } from "../../core/summarize/model.ts";
import { textOf } from "../../engine/companion.ts";
import type { Context } from "./api.ts";

/** The session's own model. Pi adds the credentials and headers itself. What it used is added to `usage`. */
export function wrapSessionModel({ model, modelRegistry }: Context, usage: Json): Model | undefined {
  return (
    model && {
      window: model.contextWindow,
      async ask({ system, user }, signal) {
        const messages = [{ role: "user", content: [{ type: "text", text: user }], timestamp: Date.now() }];
        const options = { signal, cacheRetention: "none" };
        const reply = await modelRegistry.streamSimple(model, { systemPrompt: system, messages }, options).result();
        addUp(usage, reply.usage);
        const answer = textOf(reply.content);
        if (reply.stopReason !== "error" || answer) return { text: answer, cutOff: reply.stopReason !== "stop" };
        const cause = reply.errorMessage ?? "";
        throw (
          overflowIn(cause) ??
          new ModelError("unavailable", `The model gave no answer (${oneLine(readable(cause), 200)}).`)
        );
      },
    }
  );
}

/** Pi gives the status and then the provider's JSON, whose message may lie under `error`, or be JSON again. */
export function readable(cause: string): string {
  const [, status = "", json = ""] = /^([^{[]*)(.*)$/s.exec(cause) ?? [];
  const body = object([tryParse(json)].flat()[0]);
  const message = text(object(body.error).message) || text(body.error) || text(body.message);
  return message ? status + readable(message) : cause;
}

function addUp(total: Json, more: Json): Json {
  for (const [key, value] of Object.entries(more)) {
    if (typeof value === "number") total[key] = Number(total[key] ?? 0) + value;
    else if (isObject(value)) total[key] = addUp(object(total[key]), value);
  }
  return total;
}
