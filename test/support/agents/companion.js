// A real agent with its companion loaded, and the steps that the companions' tests share.
import assert from "node:assert/strict";
import { foldcheck } from "../cli.js";
import { ask, stageTurn } from "../sessions/real.js";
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
