// The peak memory of a committed fold and of its undo, for each kind of file.
import { makeScratch } from "../../test/support/scratch.js";
import { report } from "./measure.js";
import { runCli } from "./processes.js";
import { buildSession } from "./sessions.js";

const CASES = [
  ["claude-code", 100, 200],
  ["codex", 100, 200],
  ["pi", 100, 200],
  ["gemini-cli", 100, 200],
  ["chat", 50, 365],
];

async function peakOf(scratch, outcome, ...args) {
  const { stdout, megabytes } = await runCli(scratch, ...args);
  if (JSON.parse(stdout).outcome !== outcome) throw new Error(`${args.join(" ")} gave ${stdout.slice(0, 2000)}`);
  return `${megabytes} MB`;
}

export default async function run() {
  for (const [format, size, target] of CASES) {
    const scratch = makeScratch();
    const { file } = buildSession(scratch, size * 1e6, 1, { format });
    const commit = await peakOf(scratch, "committed", "compact", file, "--commit", "--force");
    report(`${format}, ${size} MB: peak memory of a commit`, commit, format === "chat" ? "" : `at most ${target} MB`);
    report("  and of its undo", await peakOf(scratch, "undone", "undo", file), `at most ${target} MB`);
    scratch.remove();
  }
}
