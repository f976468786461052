import { join } from "node:path";
import { parse } from "smol-toml";
import { object, text as textIn } from "../../core/json.ts";
import { readText } from "../../files/documents.ts";
import type { NewSession, SessionStart } from "../new-session.ts";
import { markedSummary } from "./write.ts";

/** The version whose records these are. */
const VERSION = "0.177.4";

/** Codex lists only the threads of the provider that is configured. */
async function usualProvider(home: string): Promise<string> {
  const config = parse(await readText(join(home, "config.toml")).catch(() => ""));
  const profile = object(object(config.profiles)[textIn(config.profile)]);
  return textIn(profile.model_provider) || textIn(config.model_provider) || "openai";
}

export async function create(home: string, { id, cwd, title, text, timestamp }: SessionStart): Promise<NewSession> {
  const name = `rollout-${timestamp.slice(0, 19).replaceAll(":", "-")}-${id}.jsonl`;
  const origin = { originator: "foldcheck", cli_version: VERSION, source: "cli" };
  const payloads = {
    session_meta: { id, timestamp, cwd, ...origin, model_provider: await usualProvider(home) },
    response_item: markedSummary(text),
    // Codex shows this event in its list, and does not send it to the model.
    event_msg: { type: "user_message", message: title, images: [] },
  };
  return {
    file: join(home, "sessions", ...timestamp.slice(0, 10).split("-"), name),
    records: Object.entries(payloads).map(([type, payload]) => ({ timestamp, type, payload })),
  };
}
