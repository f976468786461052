// The part of the installed hook that reads the session. It never fails.
import type { Json } from "../../core/json.ts";
import { answerHook, logError } from "../../engine/hook.ts";

export async function runHook(agent: string, input: Json, pid?: number): Promise<void> {
  try {
    const answer = await answerHook(agent, input, pid);
    if (answer) process.stdout.write(JSON.stringify(answer));
  } catch (error) {
    await logError(agent, error);
  }
}
