// The installed hook after a tool call that leaves it nothing to do, against a Node that starts and does nothing.
import { join } from "node:path";
import { foldcheck } from "../../test/support/cli.js";
import { ratio, report } from "./measure.js";
import { medianUses, runNode } from "./processes.js";
import { appendTurn, buildSession } from "./sessions.js";

export default async function run({ scratch }) {
  await foldcheck(scratch, "companion", "install", "qwen-code");
  const hook = join(scratch.home, ".foldcheck", "installed", "qwen-code", "hook.cjs");
  const empty = scratch.write("empty.cjs", "");
  for (const megabytes of [1, 100]) {
    const session = buildSession(scratch, megabytes * 1e6, 10 + megabytes, { format: "qwen-code", full: 100_000 });
    const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", transcript_path: session.file });
    const call = () => runNode(scratch, [hook, "qwen-code", String(process.pid)], { input });
    // The first call reads the session, and answers its newest compaction.
    await call();
    const callAfterTurn = () => {
      appendTurn(session);
      return call();
    };
    const [bare, idle] = await medianUses(21, [() => runNode(scratch, [empty]), callAfterTurn]);
    report(`idle hook / bare Node, CPU time, on ${megabytes} MB`, ratio(idle.cpu, bare.cpu), "at most 1.5×");
  }
}
