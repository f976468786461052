// A slow command answers at once that it is still running. How it ended comes with later calls that poll it.
import { object } from "../json.ts";
import type { Entry } from "../session/message.ts";

const RUNNING = /^Process running with session ID (\d+)$/m;
const EXITED = /^Process exited with code -?\d+$/m;
const FRAME_LENGTH = 200;

const frameOf = (result: Entry | undefined): string => result?.content.slice(0, FRAME_LENGTH) ?? "";

export const isStillRunning = (result: Entry | undefined): boolean => RUNNING.test(frameOf(result));

/** Gives each command that was polled to its end one result: its exit status, then all that it printed. */
export function joinPolls(calls: { args: unknown; result?: Entry }[]): void {
  const running = new Map<unknown, { call: (typeof calls)[number]; outputs: string[] }>();
  for (const call of calls) {
    if (!call.result) continue;
    const handle = object(call.args).session_id;
    const polled = typeof handle === "number" ? running.get(handle) : undefined;
    if (!polled) {
      const started = RUNNING.exec(frameOf(call.result))?.[1];
      if (started) running.set(Number(started), { call, outputs: [call.result.content.replace(RUNNING, "")] });
      continue;
    }
    polled.outputs.push(call.result.content.replace(RUNNING, ""));
    const status = EXITED.exec(frameOf(call.result))?.[0];
    if (!status) continue;
    polled.call.result = { ...call.result, content: [status, ...polled.outputs].join("\n") };
    running.delete(handle);
  }
}
