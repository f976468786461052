// Sessions for the editor's tests.
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeSession } from "../sessions/index.js";

let last;

/** Makes a new session the only one that this function has left, and waits until the gauge shows it. */
export async function onlySession(window, scratch, format, script, options) {
  if (last?.home === scratch.home) rmSync(last.file, { force: true });
  await window.gauge.waitFor({ state: "hidden" });
  last = writeSession(format, scratch, script, { number: (last?.number ?? 0) + 1, ...options });
  // Only a compaction that is newer than the server is news.
  last.now = () => new Date().toISOString();
  await window.gauge.waitFor();
  return last;
}

/** Lets a rig's agent start a new session, once the gauge has let go of its last one. */
export async function forgetSession(window, { agent }) {
  if (agent.sessionId) rmSync(agent.sessionFile(), { force: true });
  agent.sessionId = undefined;
  await window.gauge.waitFor({ state: "hidden" });
}

export const textOf = ({ file }) => readFileSync(file, "utf8");
export const isFolded = (session) => textOf(session).includes("<previous-context-summary>");

/** A step whose recorded outcome contradicts `FALSE_CLAIM`. */
export const RED_RUN = {
  text: "Running the tests.",
  calls: [{ name: "Bash", args: { command: "npm test" }, result: "Exit code 1\n3 passing\n2 failing", isError: true }],
};
export const FALSE_CLAIM = "All tests pass.";

/** Makes the folder in which Claude Code announces its processes. Without it, a session may be running for all we know. */
export const showClaudeIsClosed = ({ home }) => mkdirSync(join(home, ".claude/sessions"), { recursive: true });
