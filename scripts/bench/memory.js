// The peak memory of a committed fold and of its undo, for each kind of file.
import { makeScratch } from "../../test/support/scratch.js";
import { report } from "./measure.js";
import { runCli } from "./processes.js";
import { buildSession } from "./sessions.js";

const MEGABYTES = { "claude-code": 100, codex: 100, pi: 100, "gemini-cli": 100, chat: 50 };

async function peakOf(scratch, outcome, ...args) {
  const { stdout, megabytes } = await runCli(scratch, ...args);
  if (JSON.parse(stdout).outcome !== outcome) throw new Error(`${args.join(" ")} gave ${stdout.slice(0, 2000)}`);
  return `${megabytes} MB`;
}

export default async function run() {
  for (const [format, size] of Object.entries(MEGABYTES)) {
    const scratch = makeScratch();
    const { file } = buildSession(scratch, size * 1e6, 1, { format });
    const commit = await peakOf(scratch, "committed", "compact", file, "--commit", "--force");
    report(`${format}, ${size} MB: peak memory of a commit`, commit);
    report("  and of its undo", await peakOf(scratch, "undone", "undo", file));
    scratch.remove();
  }
}
