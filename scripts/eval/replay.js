// Cuts real sessions in mid-work, and counts how much of what the agent used in its next steps a fold would have kept.
// It needs no labels and no model. FOLDCHECK_EVAL_SESSIONS names a folder of further sessions.
import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { openSession } from "../../src/agents/open.ts";
import { CHARS_PER_TOKEN } from "../../src/core/session/message.ts";
import { storedText } from "../../src/core/session/stored.ts";
import { callText } from "../../src/core/text/call-text.ts";
import { listSessionSets } from "./session-sets.js";
import { offlineProposal } from "./shared.js";

const STEPS_AHEAD = 20;
const FEWEST_STEPS = 45;
/** In characters. */
const SMALLEST_CONTEXT = 150_000;
const MOST_POINTS = 3;
/** With fewer needs than this, a point's share is noise. */
const FEWEST_NEEDS = 3;
const TARGETS = {
  "summary alone": "78% of names and 58% of lines in 15,000 tokens",
  "summary and tail": "88% and 75% in 25,000",
};

const squeeze = (text) => text.replace(/\s+/g, " ");
const writeOut = (entries) => entries.map(storedText).join("\n");
const findNames = (text) => (text.match(/[A-Za-z_][\w-]{7,}/g) ?? []).filter((word) => /[a-z][A-Z]|[_\d]/.test(word));
const findLines = (text) =>
  text
    .split("\n")
    .map((line) => squeeze(line.replace(/^[-+ ]/, "")).trim())
    .filter(({ length }) => length >= 30);
/** Without the names of the tool and of its parameters. */
const writeArguments = (call) =>
  callText(call)
    .slice(call.name.length)
    .replace(/^\w+: /gm, "");

/** One point in each long stretch between compactions, 70% of the way through its steps. */
export function findPoints({ history, compactions }) {
  const starts = [0, ...compactions.map(({ line }) => line)];
  const points = starts.flatMap((start, index) => {
    const stretch = history.filter(({ line }) => line > start && line < (starts[index + 1] ?? Infinity));
    const steps = stretch.flatMap(({ toolCalls }, place) => (toolCalls?.length ? place : []));
    const step = Math.min(Math.floor(0.7 * steps.length), steps.length - STEPS_AHEAD - 1);
    const past = stretch.slice(0, steps[step]);
    if (steps.length < FEWEST_STEPS || writeOut(past).length < SMALLEST_CONTEXT) return [];
    return { past, future: stretch.slice(steps[step], steps[step + STEPS_AHEAD]) };
  });
  return points.slice(0, MOST_POINTS);
}

/** The names and lines in the next calls that the old context had, and that nothing had shown again. */
export function findNeeds({ past, future }) {
  const before = writeOut(past);
  const [knownNames, knownText] = [new Set(findNames(before)), squeeze(before)];
  const needs = { names: new Set(), lines: new Set() };
  let since = "";
  for (const entry of future) {
    const used = (entry.toolCalls ?? []).map(writeArguments).join("\n");
    for (const name of findNames(used)) if (knownNames.has(name) && !since.includes(name)) needs.names.add(name);
    for (const line of findLines(used)) if (knownText.includes(line) && !since.includes(line)) needs.lines.add(line);
    since += ` ${squeeze(storedText(entry))}`;
  }
  return needs;
}

/** Each point of a session, opened as it was then. */
export async function openPoints(file, scratch) {
  const lines = (await readFile(file, "utf8")).split("\n");
  const points = [];
  for (const point of findPoints((await openSession(file)).session)) {
    const copy = join(await mkdtemp(join(scratch, "s")), basename(file));
    await writeFile(copy, `${lines.slice(0, point.future[0].line - 1).join("\n")}\n`);
    points.push({ past: point.past, needs: findNeeds(point), opened: await openSession(copy) });
  }
  return points;
}

export function scoreText(text, needs) {
  const kept = squeeze(text);
  const shareOf = (needed) =>
    needed.size < FEWEST_NEEDS ? undefined : [...needed].filter((each) => kept.includes(each)).length / needed.size;
  return { names: shareOf(needs.names), lines: shareOf(needs.lines), tokens: text.length / CHARS_PER_TOKEN };
}

async function scorePoint({ past, needs, opened }) {
  const { summary } = await offlineProposal(opened, { keepTurns: 0 });
  const usual = await offlineProposal(opened, {});
  const cutLine = usual.plan.tail[0]?.line ?? Infinity;
  return {
    "summary alone": scoreText(summary, needs),
    "last characters, as many": scoreText(writeOut(past).slice(-summary.length), needs),
    "summary and tail": scoreText(usual.summary + writeOut(past.filter(({ line }) => line >= cutLine)), needs),
  };
}

export function describeScores(scores) {
  const mean = (key) => {
    const values = scores.flatMap((score) => score[key] ?? []);
    return values.reduce((sum, value) => sum + value, 0) / values.length;
  };
  const percent = (key) => `${(100 * mean(key)).toFixed(0)}% of ${key}`;
  return `${percent("names")}, ${percent("lines")}, ${Math.round(mean("tokens"))} tokens`;
}

export default async function replay(_shared, scratch) {
  for (const [name, files] of await listSessionSets()) {
    const rows = [];
    for (const file of files) for (const point of await openPoints(file, scratch)) rows.push(await scorePoint(point));
    console.log(`Replay on ${name}, ${rows.length} points`);
    for (const fold of Object.keys(rows[0] ?? {})) {
      const target = TARGETS[fold] ? `; target ${TARGETS[fold]}` : "";
      console.log(`  ${fold}: ${describeScores(rows.map((row) => row[fold]))}${target}`);
    }
  }
}
