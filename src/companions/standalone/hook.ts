// The installed hook: `hook.mjs AGENT [PID]`, with JSON on standard input and output. It never fails.
import { json } from "node:stream/consumers";
import { object } from "../../core/json.ts";
import { answerHook, logError, useInstalledHome } from "../../engine/hook.ts";

const [agent = "", pid] = process.argv.slice(2);
try {
  await useInstalledHome();
  const answer = await answerHook(agent, object(await json(process.stdin)), Number(pid) || undefined);
  if (answer) process.stdout.write(JSON.stringify(answer));
} catch (error) {
  await logError(agent, error);
}
