// Runs whole Node processes, and compares what they use.
import { fileURLToPath } from "node:url";
import { CLI } from "../../test/support/cli.js";
import { median } from "../eval/shared.js";
import { ratio, report } from "./measure.js";

const USAGE = fileURLToPath(new URL("usage.cjs", import.meta.url));
const BARE_PARSE = `for (const line of fs.readFileSync(process.argv[1], "utf8").split("\\n")) if (line) JSON.parse(line);`;

/** Gives the output, the time that passed, the CPU time of all threads, and the peak memory. */
export async function runNode(scratch, args, options) {
  const start = performance.now();
  const { status, stdout, stderr } = await scratch.run(process.execPath, ["--require", USAGE, ...args], options);
  const time = performance.now() - start;
  // Status 1 reports a verdict.
  if (![0, 1].includes(status) || (status && !stdout)) throw new Error(`node ${args.join(" ")} failed:\n${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.split("\n").at(-1));
  return { stdout, time, cpu: (userCPUTime + systemCPUTime) / 1000, megabytes: Math.round(maxRSS / 1024) };
}

export const runCli = (scratch, ...args) => runNode(scratch, [CLI, ...args, "--json"]);

export const runBareParse = (scratch, { file }) => runNode(scratch, ["--eval", BARE_PARSE, file]);

/** The median use of each process. They take turns, so that a change in the machine's load falls on all alike. */
export async function medianUses(rounds, starts) {
  const uses = starts.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, start] of starts.entries()) uses[index].push(await start());
  }
  const middle = (all, key) => [key, median(all.map((use) => use[key]))];
  return uses.map((all) => Object.fromEntries(["time", "cpu", "megabytes"].map((key) => middle(all, key))));
}

export function compare(what, one, other, target) {
  report(what, ratio(one.time, other.time), target);
  report("  in CPU time", ratio(one.cpu, other.cpu));
}
