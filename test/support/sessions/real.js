// Sessions that a real agent writes itself, in a rig, from scripted replies.
import assert from "node:assert/strict";
import { foldcheck } from "../cli.js";
import { turn } from "./script.js";

export const RULE = "Prices are whole cents in this project.";

/** Writes the project's instructions under each name that an agent looks for. */
export function writeInstructions({ scratch, agent }) {
  const names = { "claude-code": "CLAUDE.md", "gemini-cli": "GEMINI.md", "qwen-code": "QWEN.md" };
  scratch.write(names[agent.id] ?? "AGENTS.md", `${RULE}\n`);
}

/**
 * Makes the files and queues the replies for the script's turn `number`. Gives its prompt, its answer, and `outputs`:
 * for each call, a word that is only in that call's result.
 */
export function stageTurn({ scratch, mock, agent }, number, options) {
  const { prompt, steps } = turn(number, { resultChars: 8000, ...options });
  for (const { text, calls = [] } of steps) {
    mock.reply({
      text,
      toolCalls: calls.map(({ args, result }) => agent.readCall(scratch.write(args.file_path, result))),
    });
  }
  const outputs = steps.flatMap(({ calls = [] }) => calls.map(({ result }) => result.match(/\w+_rule20\b/)[0]));
  return { prompt, answer: steps.at(-1).text, outputs };
}

/** Has the agent run that turn. `request` is the first that it made. */
export async function playTurn(rig, number, options) {
  const staged = stageTurn(rig, number, options);
  const { requests } = await rig.agent.run(staged.prompt);
  return { ...staged, request: requests[0] };
}

/** Runs a command of ours on the rig's session, and gives its JSON. */
export async function ask({ scratch, agent }, command, ...args) {
  const { json, stderr } = await foldcheck(scratch, command, agent.sessionFile(), ...args, "--json");
  assert.ok(json, stderr);
  return json;
}

const timesIn = (request, text) => request.text.split(text).length - 1;

export function assertOnce(request, texts) {
  for (const text of texts) assert.equal(timesIn(request, text), 1, `the request should hold this once: ${text}`);
}

/** A summary of ours may quote anything, so only its opening tag counts. */
export function assertAbsent(request, texts) {
  const outside = request.text.replace(/(?<=<previous-context-summary>).*?<\/previous-context-summary>/gs, "");
  for (const text of texts) assert.ok(!outside.includes(text), `the request should not hold: ${text}`);
}

export const wholeOf = (...played) => played.flatMap(({ prompt, outputs, answer }) => [prompt, ...outputs, answer]);
