// Runs the small failing inputs of ../shared/cases through the built command line.
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { foldcheck } from "../../test/support/cli.js";
import { makeScratch } from "../../test/support/scratch.js";

const typedIn = (rows) => rows.map(({ typed = "" }) => typed).join("\n");
const stateIn = ({ summary = "" }) => summary.split(/^(?=## )/m).find((part) => part.startsWith("## State")) ?? "";

/** Whether the command's JSON meets each kind of expectation. */
const HOLDS = {
  json: (json, fields) => Object.entries(fields).every(([name, value]) => json[name] === value),
  verdictNot: (json, verdict) => [json].flat().every((each) => each.verdict && each.verdict !== verdict),
  typed: (json, texts) => [texts].flat().every((text) => typedIn(json).includes(text)),
  notTyped: (json, texts) => ![texts].flat().some((text) => typedIn(json).includes(text)),
  summaryHas: (json, texts) => texts.every((text) => json.summary?.includes(text)),
  summaryLacks: (json, texts) => !!json.summary && !texts.some((text) => json.summary.includes(text)),
  stateHas: (json, texts) => texts.every((text) => stateIn(json).includes(text)),
  stateLacks: (json, texts) => !!json.summary && !texts.some((text) => stateIn(json).includes(text)),
  tokensOver: (json, least) => json.tokens > least,
  tokensBeforeOver: (json, least) => json.tokensBefore > least,
  onlyMissingFacts: (json) => json.every(({ findings }) => findings.every(({ check }) => check === "missing-fact")),
};

export default async function cases(shared) {
  const folder = join(shared, "cases");
  const names = readdirSync(folder).filter((name) => existsSync(join(folder, name, "case.json")));
  let met = 0;
  for (const name of names) {
    const { args, expect } = JSON.parse(readFileSync(join(folder, name, "case.json"), "utf8"));
    const scratch = makeScratch();
    cpSync(join(folder, name), scratch.workspace, { recursive: true });
    // The originals may be read-only, and a copy keeps their mode.
    for (const file of readdirSync(scratch.workspace, { recursive: true }))
      chmodSync(join(scratch.workspace, file), 0o700);
    const { json } = await foldcheck(scratch, ...args, "--json");
    scratch.remove();
    const unmet = Object.keys(expect).filter((kind) => json.error || !HOLDS[kind](json, expect[kind]));
    if (unmet.length) console.log(`  ${name}: ${json.error ?? `${unmet.join(", ")} does not hold`}`);
    else met++;
  }
  console.log(`Cases: ${met} of ${names.length} hold.`);
}
