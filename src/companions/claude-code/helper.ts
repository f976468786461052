// The mod's helper process: `helper.mjs REQUEST FILE`, with JSON on standard input and output.

import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { explain } from "../../core/explain-error.ts";
import {
  announce,
  futureAddress,
  logError,
  readWaitingJob,
  useInstalledHome,
  withdraw,
} from "../../engine/companion.ts";
import { isApplied, jobPath, takeJob } from "../../engine/deliver.ts";
import { foldIfCold, runCommand } from "../command.ts";
import { check, judge, take } from "./compaction-hook.ts";
import { openWhen } from "./message-rows.ts";
import type { HelperInput, HelperOutput, HelperRequests } from "./requests.ts";

type HelperHandlers = {
  [Name in keyof HelperRequests]: (file: string, input: HelperInput<Name>) => Promise<HelperOutput<Name> | undefined>;
};

const handlers: HelperHandlers = {
  async announce(file, { pid = process.ppid, window, previous }) {
    if (previous) await withdraw(await futureAddress(previous), pid);
    await announce(file, pid, window, fileURLToPath(import.meta.url));
    return jobPath(file);
  },
  withdraw: (file, { pid = process.ppid }) => withdraw(file, pid).then(() => null),
  check,
  command: (file, { args }) => runCommand(file, args),
  foldIfCold,
  take: (file, { handles }) => take(file, handles),
  async settle(file) {
    const job = await readWaitingJob(file);
    const open = () => openWhen(file, (held) => !job || isApplied(job, held));
    return takeJob(file, open, async () => null);
  },
  judge(file, input) {
    // Claude Code ends the helper when the person aborts, and a review that is waiting has to be withdrawn.
    const abort = new AbortController();
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(signal, () => abort.abort());
    return judge(file, input, abort.signal);
  },
};

const [name, given = ""] = process.argv.slice(2);
try {
  await useInstalledHome();
  const output = await handlers[name as keyof HelperHandlers](
    await futureAddress(given),
    (await json(process.stdin)) as never,
  );
  process.stdout.write(JSON.stringify(output ?? null));
} catch (error) {
  await logError("claude-code", error);
  process.stderr.write(explain(error, given));
  process.exitCode = 1;
}
