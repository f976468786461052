// Scores the gate on the model-labelled summaries in ../shared/gate, as `foldcheck check` would judge them.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { check } from "../../src/engine/propose/audit.ts";
import { openStart, sessionPath, share } from "./shared.js";

const TARGETS = { broken: "at least 95%", invented: "at least 70%", sound: "at most 4%" };

const linesIn = async (file) => (await readFile(file, "utf8")).trimEnd().split("\n");
const groupOf = ({ expect, kind }) => (expect === "sound" ? "sound" : /^invented/.test(kind) ? "invented" : "broken");
const failures = (results) => share(results.filter(({ errors }) => errors.length).length, results.length);

async function summaryOf({ session, summary, summaryLine }) {
  if (!summaryLine) return summary;
  const stored = JSON.parse((await linesIn(sessionPath(session)))[summaryLine - 1]);
  return stored.summary ?? stored.message.content;
}

export default async function gate(shared, scratch) {
  const results = [];
  for (const line of await linesIn(join(shared, "gate/cases.jsonl"))) {
    const example = JSON.parse(line);
    const { session } = await openStart(example.session, example.lines, scratch);
    const { findings } = await check(session, await summaryOf(example));
    results.push({ ...example, errors: findings.filter(({ severity }) => severity === "error") });
  }
  console.log(`Gate: how many of ${results.length} model-labelled summaries fail`);
  for (const [name, target] of Object.entries(TARGETS)) {
    const group = results.filter((result) => groupOf(result) === name);
    console.log(`  ${name}: ${failures(group)}, target ${target}`);
    for (const kind of new Set(group.map((result) => result.kind))) {
      console.log(`    ${kind.padEnd(28)}${failures(group.filter((result) => result.kind === kind))}`);
    }
  }
  for (const { id, expect, errors } of results) {
    if (expect === "fail" && !errors.length) console.log(`  missed ${id}`);
    if (expect === "sound" && errors.length) console.log(`  false alarm on ${id}: ${errors[0].message}`);
  }
}
