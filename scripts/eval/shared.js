// The public sessions and model-labelled probes, which live beside the project and not in it.
import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { openSession } from "../../src/agents/open.ts";
import { DEFAULT_CONFIG } from "../../src/engine/config.ts";
import { planUsualCut } from "../../src/engine/propose/cut-plan.ts";
import { propose } from "../../src/engine/propose/proposal.ts";

export const SHARED = fileURLToPath(new URL("../../../shared", import.meta.url));

export const sessionPath = (name) => join(SHARED, "sessions", name);
export const manifest = async () => JSON.parse(await readFile(sessionPath("manifest.json"), "utf8"));

export async function retentionPoints() {
  const text = await readFile(join(SHARED, "retention/probes.jsonl"), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Opens a copy of a session's first lines, made under `scratch`. */
export async function openStart(name, lines, scratch) {
  const text = await readFile(sessionPath(name), "utf8");
  const copy = join(await mkdtemp(join(scratch, "s")), basename(name));
  await writeFile(copy, `${text.split("\n").slice(0, lines).join("\n")}\n`);
  return openSession(copy);
}

/** What `foldcheck compact` proposes with these settings, or `undefined` if there is nothing to fold. */
export async function offlineProposal(opened, settings) {
  const plan = await planUsualCut(opened, { ...DEFAULT_CONFIG, ...settings });
  return plan && propose(plan, { maxSummaryTokens: settings.maxSummaryTokens });
}

export const share = (part, whole) => `${part}/${whole} (${((100 * part) / (whole || 1)).toFixed(1)}%)`;

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Such as "27 pass, 2 lossy". */
export const tally = (names) =>
  [...new Set(names)].map((name) => `${names.filter((other) => other === name).length} ${name}`).join(", ");
