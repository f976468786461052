// Scores the gate on model-labelled summaries of the shared sessions, as `foldcheck check` would judge them.
//   GATE_CASES=FILE     another set, in the format of ../shared/gate/cases.jsonl
//   GATE_PROMPTS=DIR    writes each case's request for a second opinion to DIR/ID.txt
//   GATE_ANSWERS=DIR    adds the objections in DIR/ID.json, and scores only the cases that have such a file
//   GATE_WINDOW=TOKENS  the window that the requests are fitted to
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isDoubt } from "../../src/core/gate/judgement.ts";
import { secondOpinionRequest } from "../../src/core/gate/opinion-request.ts";
import { parseOpinion, withObjections } from "../../src/core/gate/second-opinion.ts";
import { check } from "../../src/engine/propose/audit.ts";
import { openStart, sessionPath, share } from "./shared.js";

const { GATE_CASES, GATE_PROMPTS, GATE_ANSWERS, GATE_WINDOW = 200_000 } = process.env;

const linesIn = async (file) => (await readFile(file, "utf8")).trimEnd().split("\n");
const isSound = ({ expect, kind }) => expect === "sound" || kind === "sound";
const groupOf = (example) =>
  isSound(example) ? "sound" : (/^(?:invented|false-state|reversed)/.exec(example.kind)?.[0] ?? "broken");

const groupBy = (items, keyOf) =>
  new Map(items.map((item) => [keyOf(item), items.filter((other) => keyOf(other) === keyOf(item))]));

async function summaryOf({ session, summary, summaryLine }) {
  if (!summaryLine) return summary;
  const stored = JSON.parse((await linesIn(sessionPath(session)))[summaryLine - 1]);
  return stored.summary ?? stored.message.content;
}

async function judge(example, session, summary) {
  if (GATE_PROMPTS) {
    const { system, user } = secondOpinionRequest(session.history, summary, Number(GATE_WINDOW));
    await mkdir(GATE_PROMPTS, { recursive: true });
    await writeFile(join(GATE_PROMPTS, `${example.id}.txt`), `${system}\n\n${user}\n`);
  }
  const judgement = await check(session, summary);
  if (!GATE_ANSWERS) return judgement;
  try {
    const answer = await readFile(join(GATE_ANSWERS, `${example.id}.json`), "utf8");
    return withObjections(judgement, summary, parseOpinion(answer, session.history, summary).objections);
  } catch (error) {
    console.log(`  no objections from ${example.id}: ${error.message}`);
    return judgement;
  }
}

function row(name, results) {
  const count = (test, among = results) => share(among.filter(test).length, among.length).padEnd(18);
  const damaged = results.filter(({ invention }) => invention);
  const cells = [
    count((it) => it.failed),
    count((it) => !it.failed && it.flags.length),
    count((it) => it.flags.length),
  ];
  console.log(
    `  ${name.padEnd(30)}${cells.join("")}${damaged.length ? count((it) => it.covered, damaged) : ""}`.trimEnd(),
  );
}

export default async function gate(shared, scratch) {
  const sessions = new Map();
  const results = [];
  for (const line of await linesIn(GATE_CASES ?? join(shared, "gate/cases.jsonl"))) {
    const example = JSON.parse(line);
    if (GATE_ANSWERS && !existsSync(join(GATE_ANSWERS, `${example.id}.json`))) continue;
    const key = `${example.session} ${example.lines}`;
    if (!sessions.has(key)) sessions.set(key, (await openStart(example.session, example.lines, scratch)).session);
    const summary = await summaryOf(example);
    const { verdict, findings } = await judge(example, sessions.get(key), summary);
    const flags = findings.filter((finding) => finding.severity === "error" || isDoubt(finding));
    const at = example.invention ? summary.indexOf(example.invention) : -1;
    // Only a finding about one sentence can be said to cover the damage.
    const covers = ({ span, drop }) => drop && span.start < at + example.invention.length && at < span.end;
    results.push({ ...example, failed: verdict === "fail", flags, covered: at >= 0 && flags.some(covers) });
  }
  console.log(
    `Gate: ${results.length} model-labelled summaries${GATE_ANSWERS ? ", with a recorded second opinion" : ""}`,
  );
  console.log(
    `  ${"".padEnd(30)}${["failed", "doubted", "either", "on the damage"].map((it) => it.padEnd(18)).join("")}`.trimEnd(),
  );
  for (const [name, group] of groupBy(results, groupOf)) {
    row(name, group);
    const kinds = groupBy(group, ({ kind }) => kind);
    if (kinds.size > 1) for (const [kind, ofKind] of kinds) row(`  ${kind}`, ofKind);
  }
  for (const result of results) {
    const { id, flags, invention, covered } = result;
    if (isSound(result))
      for (const { severity, check, message } of flags)
        console.log(`  false ${severity} on ${id}: ${check}: ${message}`);
    else if (invention ? !covered : !flags.length) console.log(`  missed ${id}`);
  }
}
