// The installed hook: `hook.cjs AGENT [PID]`, with JSON on standard input and output. Most calls end here.
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { object, tryParse } from "../../core/json.ts";
import { isHookIdle } from "../../engine/hook-check.ts";

const [script = "", agent = "", given] = process.argv.slice(1);
const pid = Number(given) || undefined;

async function run(source: string): Promise<void> {
  const input = object(tryParse(source));
  if (isHookIdle(agent, input, pid)) return;
  const engine: typeof import("./hook.ts") = await import(pathToFileURL(join(script, "..", "hook.mjs")).href);
  await engine.runHook(agent, input, pid);
}

void text(process.stdin).then(run);
