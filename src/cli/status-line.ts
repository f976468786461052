// `status --line`: one short line for a shell's prompt, or for Claude Code's status line.
import { existsSync } from "node:fs";
import { text as readAll } from "node:stream/consumers";
import { InputError } from "../core/errors.ts";
import { formatTokens, percent } from "../core/format.ts";
import { count, isObject, type Json, object, text, tryParse } from "../core/json.ts";
import { findCurrentSession, locateSession, readFromEnd, readStatus } from "../engine/status.ts";
import { describeState } from "../protocol/wording.ts";
import { type Output, settingsFrom } from "./command.ts";
import type { Flags } from "./options.ts";
import { currentState } from "./state.ts";

/** A prompt may leave standard input open with nothing on it. */
const INPUT_WAIT_MS = 500;
const NEAR = 0.85;

async function readInput(): Promise<Json> {
  const { stdin } = process;
  if (stdin.isTTY) return {};
  const hasInput = await new Promise((resolve) => {
    const timer = setTimeout(resolve, INPUT_WAIT_MS, false);
    stdin.once("readable", () => resolve(true)).once("readable", () => clearTimeout(timer));
  });
  if (!hasInput) stdin.destroy();
  const source = hasInput ? (await readAll(stdin)).trim() : "";
  const input = source ? tryParse(source) : {};
  if (!isObject(input)) throw new InputError("Standard input is not the JSON of Claude Code's status line.");
  return input;
}

/** With no session yet the line is empty, since an error would be shown at every prompt. */
export async function statusLine(given: string | undefined, flags: Flags): Promise<Output> {
  const input = given ? {} : await readInput();
  const transcript = text(input.transcript_path);
  const named = given ?? (transcript || (await findCurrentSession(text(input.cwd) || ".")));
  if (!named || (transcript && !existsSync(transcript))) return { json: null, lines: [] };

  const file = await locateSession(named);
  const settings = settingsFrom(flags);
  settings.contextWindow ??= count(object(input.context_window).context_window_size) || null;
  const reading = await readFromEnd(file, settings);
  const json = await readStatus(reading, settings);
  const state = describeState(await currentState(file, reading.recordedTokens !== null));
  const { tokens, window, compactsAt, due } = json;
  const fill = `${json.recordedTokens === null ? "~" : ""}${percent(tokens, window)}% · ${formatTokens(tokens)}`;
  const left = compactsAt && tokens >= NEAR * compactsAt && `${formatTokens(Math.max(0, compactsAt - tokens))} left`;
  return {
    json,
    lines: [
      [fill, state?.short ?? (due && (json.dueReason === "fill" ? "due" : "cold")), left].filter(Boolean).join(" · "),
    ],
  };
}
