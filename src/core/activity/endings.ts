// Puts into words how a step ended, as far as that is recorded.
import { isCheckKind } from "./commands.ts";
import type { Run } from "./runs.ts";
import type { Step } from "./steps.ts";

const UNENDED = { running: "no end is recorded", stopped: "stopped before its end", refused: "not run" };

/** With `run`, it is the ending of the step's commands of that kind, which can differ from that of the whole line. */
export function describeEnding({ result }: Step, run?: Run): string {
  if (!result) return "no result is recorded";
  const { status, exitCode } = result;
  if (status !== "succeeded" && status !== "failed") return UNENDED[status];
  const exit = exitCode === undefined ? undefined : `exit status ${exitCode}`;
  const { cause, status: own } = run?.outcome ?? {};
  if (own === "passed" && exitCode !== 0 && (run?.kind === "commit" || run?.kind === "push")) return "reported by git";
  if (!exit && status === "succeeded") return "exit status not recorded";
  if (cause === "pipe") return "exit status hidden by a pipe";
  if (cause === "chain")
    return `exit status hidden by other commands${exitCode ? ` (the whole line's is ${exitCode})` : ""}`;
  if (run?.isSure && own === "passed" && isCheckKind(run.kind)) return "passed";
  // What another status than 0 means is known only of known programs: `gh pr checks` gives 8 while checks are pending.
  if (exit && (status === "succeeded" || run?.isSure === false)) return exit;
  return exit ? `failed, ${exit}` : "failed";
}
