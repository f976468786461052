// The commands in the demo's sessions, carried out without a shell, so that the demo can be made on Windows too.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

/** Expands a word of the form `folder/*ending`, as a shell would. */
function expand(workspace, word) {
  const [, folder, ending] = /^(.+)\/\*(.*)$/.exec(word) ?? [];
  if (!folder) return [word];
  const names = readdirSync(join(workspace, folder)).filter((name) => name.endsWith(ending));
  return names.sort().map((name) => `${folder}/${name}`);
}

const linesOf = (workspace, path) => readFileSync(join(workspace, path), "utf8").split("\n").slice(0, -1);

function repeatedLines(workspace, path) {
  const lines = linesOf(workspace, path).sort();
  return [...new Set(lines.filter((line, at) => line === lines[at - 1]))];
}

function countLines(workspace, words) {
  const paths = words.split(" ").flatMap((word) => expand(workspace, word));
  const rows = paths.map((path) => [linesOf(workspace, path).length, path]);
  const total = rows.reduce((sum, [count]) => sum + count, 0);
  return [...rows, [total, "total"]].map(([count, name]) => `${String(count).padStart(6)} ${name}`);
}

const countRepeats = (workspace, word) =>
  expand(workspace, word).map((path) => `${path} ${repeatedLines(workspace, path).length}`);

/** Each gives the lines that its command prints, from the workspace and the part that the pattern captures. */
const COMPUTED = [
  [/^wc -l (.+)$/, countLines],
  [/^sort (\S+) \| uniq -d$/, repeatedLines],
  [/^for f in (\S+); do echo "\$f \$\(sort \$f \| uniq -d \| wc -l\)"; done$/, countRepeats],
];

/** Both streams go to one file, which keeps their order. */
function runNode(workspace, words) {
  const log = `${workspace}.output`;
  const output = openSync(log, "a");
  // Inside a desktop VS Code the running program is Electron, which acts as Node when asked to.
  const options = { cwd: workspace, env: { ELECTRON_RUN_AS_NODE: "1" }, stdio: ["ignore", output, output] };
  const args = words.flatMap((word) => expand(workspace, word));
  const { status } = spawnSync(process.execPath, args, options);
  closeSync(output);
  const printed = readFileSync(log, "utf8");
  rmSync(log);
  return { status, output: printed.trimEnd() };
}

/** Gives the `status` and `output` of a command that is run in the workspace. */
export function carryOut(workspace, command) {
  const [program, ...words] = command.split(" ");
  if (program === "node") return runNode(workspace, words);
  const [pattern, compute] = COMPUTED.find(([each]) => each.test(command)) ?? [];
  if (!pattern) throw new Error(`The demo cannot carry out this command: ${command}`);
  return { status: 0, output: compute(workspace, pattern.exec(command)[1]).join("\n") };
}
