// Tells what a command is for, from its program and the arguments that select what the program does.
import { baseName, segmentsOf } from "../text/paths.ts";
import { type SimpleCommand, simpleCommands } from "./shell.ts";

/** `check` is a project's script for several checks at once, and `ci` a run of its pipeline or a look at one. */
const CHECK_KINDS = ["test", "lint", "types", "build", "check", "ci"] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];
export type DeliveryKind = "commit" | "push" | "merge" | "release" | "pull-request";
export type RunKind = CheckKind | DeliveryKind;

export interface ShellCommand extends SimpleCommand {
  /** The program that does the work, without its folder and without a launcher such as `npx` or `uv run`. */
  program: string;
  /** The arguments that are not options. */
  operands: string[];
  /** All that it may be for. */
  kinds: RunKind[];
  /** Those that its program, or the whole name of its task, leaves no doubt about. */
  sureKinds: RunKind[];
  /** It only looks at things or arranges the real command, and may fail as a way of answering. */
  isIncidental: boolean;
}

export const isCheckKind = (kind: RunKind): kind is CheckKind => CHECK_KINDS.some((check) => check === kind);

type KindPatterns = Partial<Record<RunKind, RegExp>>;

/** Matched against the program and its first operands. */
const PROGRAMS: KindPatterns = {
  test: /^(?:py\.?test|unittest|jest|vitest|mocha|ava|rspec|phpunit|pest|tox|nox|ctest|bats|gotestsum|act|cypress run|playwright test|invoke-pester)(?: |$)/,
  lint: /^(?:\S*lint\S*|ruff(?! format)|biome(?! format)|flake8|rubocop|shellcheck|staticcheck|pre-commit run)(?: |$)/,
  types: /^(?:(?:vue-)?tsc|tsgo|(?:based)?pyright|mypy|ty|svelte-check|cargo check)(?: |$)/,
  build:
    /^(?:tsc|webpack|esbuild|rollup|cmake|ninja|gcc|g\+\+|clang|javac|rustc|msbuild|make$|(?:cargo|go|dotnet) (?:run|install)|mvnw? (?:package|install))(?: |$)/,
  ci: /^(?:act|gh (?:run|pr (?:checks|view|status)|api \S*(?:actions|check|status)\S*)|glab ci)(?: |$)/,
  commit: /^(?:git|jj|hg|svn|gt) (?:commit|cherry-pick|revert|rebase|merge)(?: |$)/,
  push: /^(?:(?:git|hg|jj git) push|gh pr create)(?: |$)/,
  merge: /^(?:git (?:merge|rebase|pull|reset (?:HEAD[~^]|[\da-f]{7}|\w+\/\w+$)\S*)|gh pr merge|glab mr merge)(?: |$)/,
  release:
    /^(?:vercel|goreleaser|twine upload|docker push|gh release (?:create|upload)|(?:kubectl|terraform) apply|helm (?:install|upgrade)|\S+ (?:deploy|publish))(?: |$)/,
  "pull-request": /^(?:gh pr|glab mr) create(?: |$)/,
};

/** Matched against the words of a name that a project chose: a task, a script or a tool. */
const NAMES: KindPatterns = {
  test: /\b(?:(?:unit|py|nex)?tests?|specs?|e2e|jest|vitest|mocha|verify|precommit)\b|^ci\b/,
  lint: /\b(?:(?:es)?lint|clippy|vet|credo|ruff|pre ?commit)\b/,
  types: /\b(?:type ?check|types|tsc|mypy|pyright|ty|dialyzer)\b/,
  build: /\b(?:build|compile|assemble)\b/,
  check: /^(?:check|validate|verify|ci|pre ?commit)(?: all)?$/,
  ci: /\bci\b/,
  commit: /(?<!pre )\bcommit$/,
  push: /\bpush\b/,
  merge: /\bmerge\b/,
  release: /\b(?:publish|deploy|release)\b/,
  "pull-request": /\bcreate pull request\b/,
};

/** What `PROGRAMS` matches that may do other things instead. */
const UNSURE_PROGRAM =
  /^(?:act|tox|nox|make|cmake|gcc|g\+\+|clang|rustc|pre-commit|(?:cargo|go|dotnet) (?:run|install)|git (?:cherry-pick|revert|rebase|merge)|\S+\.\w+)(?: |$)/;
/** A name that is the kind itself, perhaps narrowed after a colon, as `test:unit` is. */
const EXACT_NAMES: KindPatterns = {
  test: /^(?:(?:run[-_])?(?:unit[-_]?|e2e[-_]|integration[-_])?tests?|nextest)(?::|$)/,
  lint: /^(?:lint|clippy|vet)(?::|$)/,
  types: /^(?:type-?check|check[-:]types|tsc)(?::|$)/,
  build: /^(?:build|compile)(?::|$)/,
};

/** Their first operand, or the one after `run`, names a task. */
const TASK_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|just|mise|turbo|nx|lerna|composer|cargo|go|dotnet|swift|zig|mix|rails|flutter|dart|bazel|docker|uv|poetry|hatch|pdm|vite|next|astro|ng|manage\.py|artisan)$/;
/** Every operand names a task. */
const TARGET_RUNNER = /^(?:make|task|rake|mvnw?|gradlew?|sbt|xcodebuild)$/;
const INTERPRETER = /^(?:python[\d.]*|py|node|tsx|ts-node|ruby|php|(?:ba|z)?sh|pwsh|powershell)$/;
const SCRIPT = /\.(?:sh|py|rb|[cm]?[jt]s|ps1|bat|exs)$/;
const LAUNCHER =
  /^(?:(?:npx|bunx|uvx|pnpx|command|corepack|nice|nohup|xvfb-run|cross-env|dotenv|caffeinate|stdbuf|rtk)|(?:uv|poetry|pipenv|pdm|pipx|coverage|volta|conda|pixi|devbox|rye) run|(?:npm|pnpm|yarn|bun|bundle|mise|fnm|asdf|rbenv|pyenv) (?:exec|dlx|x)|g?timeout \S+|docker(?:[ -]compose)? (?:exec|run) \S+|(?:rustup run|nvm exec|direnv exec) \S+|yarn workspace \S+)(?= )/;
/** Options whose value is the next word, and would otherwise be taken for the task. */
const TAKES_VALUE =
  /^(?:-C|--(?:prefix|cwd|dir|directory|filter|workspace|project|package|with|python|extra|group|manifest-path|git-dir|import|require|loader|using|node))$/;
const SHORT_WITH_VALUE: Record<string, string> = {
  git: "-c",
  npm: "-w",
  pnpm: "-F",
  make: "-f",
  docker: "-f",
  gradle: "-x",
  gradlew: "-x",
};
const ONLY_LISTS =
  /^--(?:help|version|collect-only|markers|fixtures|setup-plan|show-only|dry-run|just-print|no-run|abort|co)$|^--?list(?:-?tests)?(?:=|$)|^-D(?:skipTests|maven\.test\.skip)(?:=true)?$/i;
/** The same, where a word means that only to one program. */
const LISTS_WITH: Record<string, string> = { make: "-n", just: "-n", ctest: "-N", vitest: "list", cargo: "list" };
const INSTALLS = /^(?:(?:un)?install|add|remove|update|upgrade|i|info|view|why|ls|list|show)$/;
const INCIDENTAL =
  /^(?:cd|ls|cat|head|tail|grep|rg|find|which|where|type|test|\[|echo|printf|sed|awk|wc|diff|stat|pwd|sleep|true|sort|nl|tee|export|source|set|ps|kill|pkill|lsof|for|done|fi|jq|xargs|git (?:diff|status|log|show|grep|add))(?: |$)/;

const LONGEST_LINE = 20_000;
const MOST_WORDS = 40;

/** The simple commands of a command line, each with what it is for. */
export const classifyCommands = (line: string): ShellCommand[] =>
  simpleCommands(line.slice(0, LONGEST_LINE)).map((command) => classify(command));

/** A file of tests, a folder below the top one, or an option that filters by name or mark. */
const CHOICE_OF_TESTS =
  /^(?:-k|-m|-run|-t|--grep|--filter)(?:=|$)|^[^-=]*(?:\w\/\w|(?:test|spec)[^/]*\.\w{1,4}(?:::|$))/;

/** Whether every run of tests in a command line names the ones to run. */
export function choosesTests(line: string): boolean {
  const runs = classifyCommands(line).filter(({ kinds }) => kinds.includes("test"));
  const argumentsOf = ({ words, program }: ShellCommand) =>
    words.slice(words.findIndex((word) => programName(word) === program) + 1);
  return (
    runs.length > 0 && runs.every((run) => argumentsOf(run).some((word) => CHOICE_OF_TESTS.test(word.slice(0, 300))))
  );
}

/** What a name such as `test:unit`, `run_tests` or `build.sh` says that it does. */
export const kindsNamed = (name: string): RunKind[] =>
  matching(
    NAMES,
    name
      .slice(0, 100)
      .replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z\d]+/g, " ")
      .toLowerCase()
      .trim(),
  );

const matching = (patterns: KindPatterns, text: string): RunKind[] =>
  Object.entries(patterns).flatMap(([kind, pattern]) => (pattern.test(text) ? (kind as RunKind) : []));

/** A program that we do not know may be a launcher, if the rest of its words make a command that we do. */
function guessLaunched(command: SimpleCommand, program: string): RunKind[] {
  const words = command.words.slice(0, 12);
  if (/^(?:git|gh|man|mkdir|rm|cp|mv)$/.test(program) || words.some((word) => INSTALLS.test(word))) return [];
  const launched = words.slice(1).map((_, index) => classify({ ...command, words: words.slice(index + 1) }, true));
  return launched.find((each) => each.sureKinds.length && !each.words[0]?.includes("/"))?.sureKinds ?? [];
}

function classify(command: SimpleCommand, isLaunched = false): ShellCommand {
  const words = findLaunched(command.words.slice(0, MOST_WORDS));
  const [path = "", ...operands] = withoutLaunchers(withoutOptions(words));
  const program = programName(path);
  const opening = [program, ...operands.slice(0, 2).map((word) => word.slice(0, 100))].join(" ");
  // `./test` is a script of the project, and not the shell's `test`.
  const isIncidental = !program || (INCIDENTAL.test(opening) && !path.startsWith("."));
  if (
    isIncidental ||
    words.some((word) => ONLY_LISTS.test(word) || word === LISTS_WITH[program]) ||
    (words[0] === "command" && /^-v$/i.test(words[1] ?? ""))
  ) {
    return { ...command, program, operands, kinds: [], sureKinds: [], isIncidental };
  }
  const byProgram = matching(PROGRAMS, opening);
  const names = namesRun(path, operands, words);
  const emitsNothing = words.includes("--noEmit");
  const own = [...byProgram, ...names.flatMap(kindsNamed)];
  const kinds = [...new Set(own.length || isLaunched ? own : guessLaunched(command, program))].filter(
    (kind) => !(kind === "build" && emitsNothing),
  );
  const sure = [
    ...(UNSURE_PROGRAM.test(opening) && program !== "py.test" ? [] : byProgram),
    // Gradle names a task after its project, as `:app:test`.
    ...names.flatMap((name) => matching(EXACT_NAMES, name.toLowerCase().replace(/^:.*:/, ""))),
  ];
  // A script called `test-…` may try anything, but a task of that name runs tests.
  if (TASK_RUNNER.test(program) && names[0]?.startsWith("test-")) sure.push("test");
  // Opening a pull request pushes only if the branch is not there yet.
  const sureKinds = kinds.filter(
    (kind) => sure.includes(kind) && kind !== "ci" && !command.isConditional && !(kind === "push" && program === "gh"),
  );
  return { ...command, program, operands, kinds, sureKinds, isIncidental };
}

const programName = (path: string): string =>
  baseName(path.slice(0, 300))
    .replace(/\.(?:exe|cmd)$|(?<=.)@.*/, "")
    .toLowerCase();

/** The command after the `--` of a launcher such as `mise exec node@22 --`. `node --run` runs a task as npm does. */
function findLaunched(words: string[]): string[] {
  const [first = "", second = ""] = words;
  const task = words.findIndex((word, index) => word === "--run" && programName(words[index - 1] ?? "") === "node");
  if (task > 0) return ["npm", "run", ...words.slice(task + 1)];
  // `nix develop` and `nix shell` take their command after a flag.
  const flag = first === "nix" ? words.findIndex((word) => word === "-c" || word === "--command") : -1;
  if (flag > 0) return findLaunched(words.slice(flag + 1));
  const launches = /^(?:(?:mise|fnm|op|doppler|infisical|fnox|dotenvx) (?:exec|x|run)|dotenv \S+)$/.test(
    `${programName(first)} ${second}`,
  );
  const start = launches && `${first} ${second}` !== "mise run" ? words.indexOf("--") : -1;
  return start < 0 ? words : findLaunched(words.slice(start + 1));
}

function withoutOptions(words: string[]): string[] {
  const short = SHORT_WITH_VALUE[programName(words[0] ?? "")];
  return words.filter((word, index) => {
    const previous = words[index - 1] ?? "";
    return !/^[-+]|^\w+=/.test(word) && !TAKES_VALUE.test(previous) && previous !== short;
  });
}

function withoutLaunchers(words: string[]): string[] {
  const opening = [programName(words[0] ?? ""), ...words.slice(1, 5).map((word) => word.replace(/\s/g, "_"))].join(" ");
  const launcher = LAUNCHER.exec(opening)?.[0];
  if (launcher?.startsWith("yarn workspace")) return ["yarn", ...words.slice(3)];
  if (launcher) return withoutLaunchers(words.slice(launcher.split(" ").length));
  // An interpreter runs a script or a module, and a package manager an installed program.
  const [first = "", second = ""] = opening.split(" ");
  const runsScript = INTERPRETER.test(first) && /^[\w./\\:@-]{1,300}$/.test(second) && !words.includes("--test");
  const runsProgram =
    /^(?:pnpm|yarn|bun)$/.test(first) && !kindsNamed(second).length && matching(PROGRAMS, second).length;
  return runsScript || runsProgram ? words.slice(1) : words;
}

/** The names, chosen by the project, of the tasks or the script that a command runs. */
function namesRun(path: string, operands: string[], words: string[]): string[] {
  const program = programName(path);
  if (words.includes("--test") && INTERPRETER.test(programName(words[0] ?? ""))) return ["test"];
  // A folder such as `lint` holds scripts that do that, whatever they are called. `build` holds what was built.
  const folder = segmentsOf(path.slice(-300)).at(-2) ?? "";
  if (/^(?:tests?|lint)$/.test(folder)) return [`${folder} script`];
  if (TARGET_RUNNER.test(program)) return operands;
  if (TASK_RUNNER.test(program)) {
    const [first = "", second = ""] = operands;
    if (/^(?:run|run-script|task|compose)$/.test(first)) return /^(?:cargo|go|dotnet)$/.test(program) ? [] : [second];
    if (program === "cargo" && first === "check") return [];
    // `npm ci` installs, and `docker push` is no push of commits.
    return first === "ci" || program === "docker"
      ? first === "build"
        ? [first]
        : []
      : [first === "t" ? "test" : first];
  }
  return SCRIPT.test(program) || /[\\/]/.test(path) ? [program.replace(SCRIPT, "")] : [];
}
