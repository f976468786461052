// What Codex itself puts into the conversation: skills, goals, news of subagents, and the commands that the person ran.

import { type Json, object, text, tryParse } from "../../core/json.ts";
import type { Entry } from "../../core/session/message.ts";
import type { JobEnding } from "../../core/session/tool-use.ts";
import { blockText } from "../../core/session/wrapper.ts";
import { findEnvelope, textOf } from "../content.ts";
import { commandAction } from "../tools/actions.ts";
import { endedResult } from "../tools/reader.ts";

type Notice = Pick<Entry, "kind" | "name" | "body" | "endings">;

export const GOAL = "goal";

const decodeEntities = (said: string): string =>
  said.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

export function readNotice(said: string): Notice {
  const tag = findEnvelope(said);
  if (/^\s*<skill>/.test(said)) return { kind: "instructions", name: blockText(said, "name").trim() };
  if (tag === "subagent_notification") {
    const { agent_path, agent_id, status } = object(tryParse(blockText(said, tag)));
    const [handle, { completed, errored }] = [text(agent_path ?? agent_id), object(status)];
    const output = text(completed ?? errored);
    const ending: JobEnding = {
      handle,
      output,
      status: errored ? "failed" : "completed" in object(status) ? "succeeded" : "stopped",
    };
    return { kind: completed ? "report" : "notification", body: output || undefined, endings: [ending] };
  }
  if (tag === "user_shell_command") {
    const [frame = "", ...output] = blockText(said, "result").split(/^Output:\n?/m);
    const ended = endedResult(output.join("Output:\n"), false, /^Exit code: (-?\d+)/m.exec(frame)?.[1]);
    return { kind: "client", name: tag, endings: [{ ...ended, command: blockText(said, "command").trim() }] };
  }
  const objective = (blockText(said, "objective") || blockText(said, "untrusted_objective")).trim();
  return objective
    ? { kind: "instructions", name: GOAL, body: decodeEntities(objective) }
    : { kind: "client", name: tag };
}

/** A message from another agent of the team. Its final answer ends its task. */
export function readAgentMessage({ author, content }: Json): Notice {
  const [header = "", ...payload] = textOf(content).split(/^Payload:\n?/m);
  const body = payload.join("Payload:\n").trim();
  const isFinal = /^Message Type: FINAL_ANSWER$/m.test(header);
  return {
    kind: body || !payload.length ? "report" : "notification",
    name: text(author),
    body: body || undefined,
    endings: isFinal ? [{ handle: text(author), status: "succeeded", output: body }] : undefined,
  };
}

/** The end of a command that a script ran, from the event that the UI is shown. */
export function readCommandEvent({ command, exit_code, process_id, ...event }: Json): JobEnding[] {
  if (typeof exit_code !== "number") return [];
  const output = text(event.aggregated_output) || textOf([event.stdout, event.stderr]);
  const handle = process_id ? String(process_id) : undefined;
  return [{ ...endedResult(output, false, exit_code), handle, command: commandAction(command).command }];
}
