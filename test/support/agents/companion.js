// A real agent with its companion loaded, and the steps that the companions' tests share.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, foldcheck } from "../cli.js";
import { ask, stageTurn } from "../sessions/real.js";
import { until } from "../until.js";
import { startRig } from "./index.js";

const FLAGS = { pi: "-e", "claude-code": "--plugin-dir" };

/** A model's summary of the script's first turns that the gate finds sound. */
export const SOUND_PROSE =
  "The user asked why the checkout page shows the wrong total. The checkout code was read: it rounds each line " +
  "before it adds them up, so the total drifts by a cent. No file has been changed yet.";

/** Puts the built companion on every command line of the agent. */
export async function loadCompanion({ scratch, agent }) {
  const { json, stderr } = await foldcheck(scratch, "companion", "path", agent.id, "--json");
  assert.ok(json?.path, stderr);
  agent.args = [...agent.args, FLAGS[agent.id], json.path];
}

/** Gives each test of the suite a rig of its own, in the object that it returns. */
export function rigForEach(id, { withCompanion = true, ...options } = {}) {
  const rig = {};
  beforeEach(async () => {
    Object.assign(rig, await startRig(id, options));
    if (withCompanion) await loadCompanion(rig);
  });
  afterEach(() => rig.stop());
  return rig;
}

/** Has the running agent play the script's turn. `request` is the first that it made. */
export async function playLive(rig, live, number, options = { steps: 0 }) {
  const before = rig.mock.turns.length;
  const staged = stageTurn(rig, number, options);
  await live.prompt(staged.prompt);
  return { ...staged, request: rig.mock.turns[before] };
}

/** What the companion has told the person so far. */
export const noticesOf = ({ events }) =>
  events
    .filter(({ method, subtype }) => method === "notify" || subtype === "ui_log")
    .map(({ message, text }) => message ?? text)
    .join("\n");

/** The session's compactions, each as its author and verdict. */
export const auditOf = async (rig) => (await ask(rig, "audit")).map(({ by, verdict }) => `${by} ${verdict}`);

/** A prompt long enough to be all that Pi keeps. */
export const LONG_PROMPT = `Carry on. ${"Take the remaining steps one at a time. ".repeat(8)}`.trim();

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
export const IMAGE = { type: "image", source: { type: "base64", media_type: "image/png", data: PIXEL } };

/**
 * Plays one turn with a step for each action, which is done while the model is at work on that step. Gives the request
 * that followed each.
 */
export async function duringTurn({ scratch, mock, agent }, live, ...actions) {
  const before = mock.turns.length;
  const failures = [];
  for (const [index, action] of actions.entries()) {
    mock.reply(async () => {
      await action().catch((error) => failures.push(error));
      const name = `step-${before + index}`;
      return { toolCalls: [agent.readCall(scratch.write(`${name}.txt`, `The file of ${name} was read.\n`))] };
    });
  }
  mock.reply("The long turn is finished.");
  await live.prompt("Take the long way.");
  assert.ifError(failures[0]);
  assert.equal(mock.turns.length, before + actions.length + 1, "the turn did not go on to its end");
  return mock.turns.slice(before + 1);
}

/** Starts a command that folds or undoes, and resolves to its process once the job waits for the companion. */
export async function queueJob({ scratch, agent }, command, ...args) {
  const child = scratch.spawn(process.execPath, [CLI, command, agent.sessionFile(), ...args], { stdio: "ignore" });
  const isQueued = (file) => {
    const { pending } = JSON.parse(readFileSync(file, "utf8"));
    return pending && !pending.fold === (command === "undo");
  };
  const folder = join(scratch.home, ".foldcheck", "sessions");
  await until(
    `the ${command} to be queued`,
    () => existsSync(folder) && scratch.find(folder, /\.json$/).some(isQueued),
  );
  return child;
}

export const queueFold = (rig) => queueJob(rig, "compact", "--commit", "--keep-turns", "1");
