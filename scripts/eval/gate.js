// Scores the gate on the model-labelled summaries in ../shared/gate, as `foldcheck check` would judge them.
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openSession } from "../../src/agents/open.ts";
import { percent } from "../../src/core/format.ts";
import { check } from "../../src/engine/audit.ts";

const SHARED = fileURLToPath(new URL("../../../shared", import.meta.url));

/** `file` holds the cases, one JSON object a line. Resolves to whether every target was met. */
export default async function evaluateGate(file = join(SHARED, "gate", "cases.jsonl")) {
  if (!existsSync(file)) {
    console.log(`Gate: not measured, because ${file} is absent.`);
    return undefined;
  }
  const lines = (await readFile(file, "utf8")).split("\n").filter(Boolean);
  const scratch = await mkdtemp(join(tmpdir(), "foldcheck-gate-"));
  const results = [];
  try {
    for (const line of lines) results.push(await judge(JSON.parse(line), scratch));
  } finally {
    await rm(scratch, { recursive: true });
  }
  return report(results);
}

async function judge(testCase, scratch) {
  const lines = (await readFile(join(SHARED, "sessions", testCase.session), "utf8")).split("\n");
  const history = join(scratch, "history.jsonl");
  await writeFile(history, `${lines.slice(0, testCase.lines).join("\n")}\n`);
  const stored = testCase.summaryLine && JSON.parse(lines[testCase.summaryLine - 1]);
  const summary = stored ? (stored.summary ?? stored.message.content) : testCase.summary;
  const { verdict, findings } = await check((await openSession(history)).session, summary);
  return { ...testCase, failed: verdict === "fail", errors: findings.filter(({ severity }) => severity === "error") };
}

const failedOf = (results) => results.filter(({ failed }) => failed).length;

function report(results) {
  const sound = results.filter(({ expect }) => expect === "sound");
  const bad = results.filter(({ expect }) => expect === "fail");
  const isInvented = ({ kind }) => kind.startsWith("invented");
  const groups = [
    ["broken", bad.filter((result) => !isInvented(result)), "at least 95%", (rate) => rate >= 0.95],
    ["invented", bad.filter(isInvented), "at least 70%", (rate) => rate >= 0.7],
    ["sound", sound, "at most 4%", (rate) => rate <= 0.04],
  ];
  console.log(`Gate: how many of ${results.length} model-labelled summaries fail`);
  for (const [name, group, target] of groups) {
    console.log(
      `  ${name}: ${failedOf(group)} of ${group.length} (${percent(failedOf(group), group.length)}%; target ${target})`,
    );
    for (const kind of new Set(group.map((result) => result.kind))) {
      const ofKind = group.filter((result) => result.kind === kind);
      console.log(`    ${kind.padEnd(28)}${failedOf(ofKind)} of ${ofKind.length}`);
    }
  }
  const alarms = sound.filter(({ failed }) => failed);
  console.log(`  false alarms: ${alarms.length}`);
  for (const { id, errors } of alarms) console.log(`    ${id}: ${errors[0].check}: ${errors[0].message}`);
  const misses = bad.filter(({ failed }) => !failed);
  console.log(`  misses: ${misses.length}`);
  for (const { id } of misses) console.log(`    ${id}`);
  return groups.every(([, group, , meets]) => meets(failedOf(group) / group.length));
}
