import assert from "node:assert/strict";
import { openSession } from "../../../src/agents/open.ts";
import { DEFAULT_CONFIG } from "../../../src/engine/config.ts";
import { planUsualCut } from "../../../src/engine/propose/cut-plan.ts";
import { propose } from "../../../src/engine/propose/proposal.ts";
import { toStored } from "../../../src/engine/propose/stored-proposal.ts";
import { readState, states } from "../../../src/engine/session-state.ts";
import { turns } from "../../support/sessions/index.js";
import { conversation, read } from "../agents/helpers.js";

export const APPENDED = ["claude-code", "pi", "pi-1", "codex", "codex-legacy", "gemini-cli", "qwen-code"];
export const SCRIPT = turns(4, { calls: 2 });
export const KEEP_ONE = { ...DEFAULT_CONFIG, keepTurns: 1 };

export async function proposalFor({ file }, options = {}, settings = KEEP_ONE) {
  return propose(await planUsualCut(await openSession(file), settings), options);
}

/** The offline proposal that keeps one turn, as the person accepts it. */
export const accepted = async (built, options) => toStored(await proposalFor(built, options));

/** What the agent would send of the conversation, message by message. */
export const said = async (built) => conversation((await read(built)).context).map(({ content }) => content);

export const summariesIn = async (built) =>
  (await read(built)).context.flatMap(({ isSummary, role, content }) => (isSummary && role === "user" ? content : []));

/** Sets a part of a session's stored state, as another process might have left it. */
export const storePart = async (file, name, part) =>
  states.put(file, { ...(await readState(file)), revision: String(Math.random()), [name]: part });

/** Gives a function that adds a turn as an agent does that has not read its file since now. */
export function bypass(built) {
  const step = { text: "Done.", calls: [], answered: [], promptTokens: built.recordedTokens + 50 };
  const records = [...built.prompt("Go on."), ...built.step(step)];
  return () => built.store(records);
}

export function assertOutcome(result, outcome, reason) {
  assert.equal(result.outcome, outcome, result.reason);
  if (reason) assert.match(result.reason, reason);
}

/** Starts a process that Claude Code's own announcement names as holding the session. Gives a way to end it. */
export function holdOpen({ scratch, home }, { sessionId }) {
  const child = scratch.spawn(process.execPath, ["-e", "setTimeout(() => {}, 600_000)"], { stdio: "ignore" });
  scratch.write(`${home}/.claude/sessions/${child.pid}.json`, { pid: child.pid, sessionId });
  return () => new Promise((resolve) => child.once("close", resolve).kill());
}
