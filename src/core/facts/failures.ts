// Commands that failed and were not seen to succeed afterwards.
import { oneLine } from "../format.ts";
import { neutralise } from "../summary/quote.ts";
import { type Call, commandsOf, exitCodeOf, hasFailed } from "./calls.ts";
import type { Fact } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";
import { outputOf } from "./output.ts";
import { isStillRunning } from "./polls.ts";
import { simpleCommands } from "./shell.ts";

const MOST_FAILURES = 3;
/** A failure further back than this has been worked around, or no longer matters. */
const RECENT_CALLS = 150;
/** The same holds after so many turns, unless it was a test, a build or a linter. */
const RECENT_TURNS = 3;

/** These fail as a way of answering, or only arrange the real command. */
const INCIDENTAL =
  /^(?:cd|ls|cat|head|tail|grep|rg|find|which|type|test|\[|echo|printf|sed|awk|wc|diff|stat|pwd|sleep|true|sort|nl|tee|export|source|set|ps|kill|pkill|lsof|for|done|fi|jq|xargs|git (?:diff|status|log|show|grep|add))$/;
const CHECK = /\b(?:(?:py|vi)?test|jest|mocha|rspec)s?\b|\b(?:es)?lint\b|\b(?:build|compile|tsc)\b/;
const FAILED_CHECK = /^(?:--- )?FAIL|\b[1-9]\d* (?:failed|failing|failures?)\b/m;
const REFUSED =
  /doesn't want to|requires? approval|requested permissions|was blocked|(?:by|the) user\b|user (?:denied|rejected)|aborted/i;
const ERROR_LINE = /error|fail|fatal|panic|exception|cannot|can't|undefined|not found|denied|expected|:\d+:/i;

/** What a command sets out to do, and the files or packages that it is limited to. */
interface Aim {
  action: string;
  isCheck: boolean;
  /** The simple command, as it could be typed again. */
  line: string;
  targets: string[];
}

export function failureFacts(calls: Call[], carried: Fact[]): Fact[] {
  const later: Aim[] = [];
  const failures: Fact[] = [];
  const lastTurn = calls.at(-1)?.turn ?? 0;
  const isSettled = (aims: Aim[]) => aims.some((aim) => later.some((other) => covers(other, aim)));
  for (const call of calls.slice(-RECENT_CALLS).reverse()) {
    const command = commandsOf(call).join("\n");
    const { result } = call;
    if (!command || !result || wasRefused(call) || isStillRunning(result)) continue;
    const aims = aimsOf(command);
    // A pipe hides the exit status, so a check's own last words count too.
    const failed =
      hasFailed(call) || (aims.some(({ isCheck }) => isCheck) && FAILED_CHECK.test(result.content.slice(-400)));
    const matters = call.turn > lastTurn - RECENT_TURNS || aims.some(({ isCheck }) => isCheck);
    if (failed && matters && aims.length && !isSettled(aims.slice(-1))) {
      const text = neutralise([`$ ${oneLine(command, 160)}`, ...errorLines(outputOf(result))].join("\n"));
      failures.unshift(makeFact("failure", text, { mustKeep: false, source: sourceOf(call.entry, call.turn) }));
    }
    later.push(...aims);
  }
  const open = carried.filter(
    ({ text }) => calls.length < RECENT_CALLS && !isSettled(aimsOf(/^\$ (.*)/.exec(text)?.[1] ?? "")),
  );
  return [...open, ...failures].slice(-MOST_FAILURES);
}

/** The command never ran, because the person or a rule said no. */
export const wasRefused = ({ result }: Call): boolean =>
  !!result &&
  (!!result.typed || (!exitCodeOf(result) && hasFailed({ result }) && REFUSED.test(result.content.slice(0, 200))));

export function aimsOf(command: string): Aim[] {
  return simpleCommands(command.slice(0, 2000))
    .slice(0, 12)
    .flatMap(({ words }) => {
      const [program = "", ...operands] = words.filter((word) => !word.startsWith("-"));
      const name = /^[a-z][\w:-]*$/.test(operands[0] ?? "") ? `${program} ${operands[0]}` : program;
      if (!program || INCIDENTAL.test(program) || INCIDENTAL.test(name)) return [];
      const check = CHECK.exec(
        [program, ...operands.slice(0, 2)].filter((word) => !/[\s/.]/.test(word)).join(" "),
      )?.[0];
      const action = check && (/lint/.test(check) ? "lint" : /build|compile|tsc/.test(check) ? "build" : "test");
      const targets = operands.filter((word) => /^\S*[/.]\w/.test(word.slice(0, 200)) && !/\s/.test(word));
      return [{ action: action ?? name, isCheck: !!check, line: words.join(" "), targets }];
    });
}

/** Whether a later run tells how an earlier one would go now. Code whose tests ran has been built. */
function covers(later: Aim, earlier: Aim): boolean {
  if (later.action === "test" && earlier.action === "build") return true;
  if (later.action !== earlier.action) return false;
  if (!later.isCheck || !later.targets.length) return true;
  const stem = (path: string) => path.replace(/^\.\/|\.\.\.$|::.*/g, "");
  // A path may be given once from the project's folder and once in full.
  return later.targets.some((wide) =>
    earlier.targets.some((target) => stem(target).includes(stem(wide)) || stem(wide).endsWith(`/${stem(target)}`)),
  );
}

function errorLines(output: string): string[] {
  const lines = [...new Set(output.split("\n").map((line) => oneLine(line, 160)))].filter(Boolean);
  const errors = lines.filter((line) => ERROR_LINE.test(line));
  return errors.length ? errors.slice(0, 3) : lines.slice(-2);
}
