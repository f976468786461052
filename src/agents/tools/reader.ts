// What every agent's `tools.ts` is built from, and how a session's entries come to carry it.
import type { Json } from "../../core/json.ts";
import type { Entry } from "../../core/session/message.ts";
import type { ToolAction, ToolReader, ToolResult } from "../../core/session/tool-use.ts";
import type { Transcript } from "../../core/session/transcript.ts";
import { argumentsOf } from "./actions.ts";
import { guessAction } from "./guess.ts";

/** An agent's own tools by name. `raw` is for those that take one text and no named arguments. */
export type ToolTable = Record<string, (args: Json, raw: unknown) => ToolAction>;

/** Tools that the table lacks come from extensions and MCP servers, and are guessed. */
export const actionsFrom =
  (table: ToolTable): ToolReader["action"] =>
  (call) =>
    (Object.hasOwn(table, call.name) && table[call.name]?.(argumentsOf(call.args), call.args)) || guessAction(call);

/** The result of a call that ran to its end. An exit status, where there is one, decides how it ended. */
export function endedResult(output: string, isError: boolean | undefined, exitStatus?: string | number): ToolResult {
  const exitCode = exitStatus === undefined ? undefined : Number(exitStatus);
  return { status: (exitCode ?? isError) ? "failed" : "succeeded", exitCode, output };
}

export const stoppedResult = (output = ""): ToolResult => ({ status: "stopped", output });

export const refusedResult = (): ToolResult => ({ status: "refused", output: "" });

/** The id that a result gives to the task that was just created. */
export const newTaskId = (content: string): string | undefined =>
  /(?:#|\btask |"id": ?"?)(\w*\d\w*)/i.exec(content.slice(0, 200))?.[1];

export function attachTools(entries: readonly Entry[], tools: ToolReader): void {
  for (const entry of entries) if (entry.role === "tool" || entry.toolCalls?.length) entry.tools = tools;
}

/** Gives every call and result of a session the reader of its agent's tools. */
export function withTools<T extends Transcript>(transcript: T, reader: ToolReader, project?: string): T {
  const { history, context, compactions } = transcript;
  const tools = { project, ...reader };
  for (const entries of [history, context, ...compactions.flatMap(({ before, after }) => [before, after])]) {
    attachTools(entries, tools);
  }
  return transcript;
}
