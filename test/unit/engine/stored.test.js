// Files that version 1 of the stored formats wrote. Every release has to read them: add fixtures, never change one.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { applyJob, commit, mend, undo } from "../../../src/engine/commit/queue.ts";
import { journal } from "../../../src/engine/commit/session-writer.ts";
import { announcements } from "../../../src/engine/connect/presence.ts";
import { readSources } from "../../../src/engine/continue/sources.ts";
import { drafts, handoffs, jobs, outcomes, receipts } from "../../../src/engine/lifecycle/stores.ts";
import { briefText, readSessionBrief } from "../../../src/engine/preferences/briefs.ts";
import { readCompanionPreferences } from "../../../src/engine/preferences/companion-preferences.ts";
import { readPins } from "../../../src/engine/preferences/pins.ts";
import { reviewers } from "../../../src/engine/review/reviewers.ts";
import { claimOffer } from "../../../src/engine/watch/due-offers.ts";
import { turns } from "../../support/sessions/index.js";
import { conversation, read, typed, useScratch } from "../agents/helpers.js";
import { assertOutcome, summariesIn } from "./helpers.js";

const [V1, SOURCE] = ["../../fixtures/v1", "../../../src"].map((path) => fileURLToPath(new URL(path, import.meta.url)));
/** The address under which the stored state knows a session. */
const resolveAddress = (name) => `/srv/sessions/${name}.jsonl`;
const UNFOLDED = resolveAddress("unfolded");

describe("version 1 of the stored formats", () => {
  const place = useScratch();
  const copyOf = (name) => ({ file: join(place.workspace, `${name}.jsonl`) });
  beforeEach(() => {
    cpSync(join(V1, "home"), join(place.home, ".foldcheck"), { recursive: true });
    cpSync(join(`${V1}-additions`, "home"), join(place.home, ".foldcheck"), { recursive: true });
    cpSync(join(V1, "sessions"), place.workspace, { recursive: true });
  });

  // Each has five turns and an edited fold. Where a record can undo a fold, a second fold was made and undone.
  const folded = readdirSync(join(V1, "sessions")).map((name) => basename(name, ".jsonl"));
  for (const name of folded.filter((each) => each !== "unfolded")) {
    it(`has ${name}'s folds read, and undone with every turn kept`, async () => {
      const copy = copyOf(name);
      const { compactions } = await read(copy);
      assert.deepEqual(
        compactions.map(({ by, undone }) => `${by} ${undone ? "undone" : "in force"}`),
        ["foldcheck in force", ...(["chat", "claude-code-mod"].includes(name) ? [] : ["foldcheck undone"])],
      );
      assert.deepEqual(compactions[0].mark.notes, ["Round only the total."]);
      assert.deepEqual(await summariesIn(copy), [compactions[0].summary]);

      assertOutcome(await undo(copy.file), "undone");
      const { context } = await read(copy);
      const prompts = turns(5).map(({ prompt }) => prompt);
      assert.deepEqual([typed({ history: context }), conversation(context).length], [prompts, 20]);
    });
  }

  it("has a queued fold and a queued undo applied", async () => {
    const [pi, codex] = [copyOf("unfolded"), copyOf("codex")];
    const { fold } = await jobs.get(UNFOLDED);
    await jobs.put(pi.file, { ...pi, fold: { ...fold, ...pi } });
    await jobs.put(codex.file, { ...(await jobs.get(resolveAddress("codex"))), ...codex });
    assertOutcome(await applyJob(pi.file), "committed");
    assertOutcome(await applyJob(codex.file), "undone");
    assert.deepEqual([await summariesIn(pi), await summariesIn(codex)], [[fold.summary], []]);
  });

  it("has a torn write completed from its journal", async () => {
    const copy = copyOf("unfolded");
    const pending = await journal.get(UNFOLDED);
    appendFileSync(copy.file, pending.text.slice(0, 100));
    await journal.put(copy.file, { ...pending, ...copy });
    await mend(copy.file);
    assert.deepEqual(await summariesIn(copy), [(await jobs.get(UNFOLDED)).fold.summary]);
  });

  for (const [what, store] of Object.entries({ draft: drafts, receipt: receipts, handoff: handoffs })) {
    it(`has the fold in a ${what} committed`, async () => {
      const { fold } = await store.get(UNFOLDED);
      assertOutcome(await commit({ ...fold, ...copyOf("unfolded") }), "committed");
    });
  }

  it("has pins, briefs, offers and announcements read", async () => {
    const pins = await readPins({ file: UNFOLDED, cwd: "/srv/invoices/src" });
    assert.deepEqual(pins, [{ text: "Prices are whole cents.", owner: "/srv/invoices" }]);
    assert.equal(await readSessionBrief(UNFOLDED), await briefText("conversation"));
    const due = { file: UNFOLDED, due: true, dueAt: 100_000, recordedTokens: null, window: 200_000 };
    assert.equal(await claimOffer({ ...due, tokens: 121_000 }), false);
    assert.equal(await claimOffer({ ...due, tokens: 160_000 }), true);
    assert.equal((await announcements.get(UNFOLDED)).window, 200_000);
    assert.deepEqual((await reviewers.get("4243")).workspaces, ["/srv/shop"]);
    assert.equal((await outcomes.get(UNFOLDED)).type, "cancelled");
    assert.deepEqual(await readSources(UNFOLDED), ["/srv/sessions/codex.jsonl"]);
    assert.deepEqual(await readCompanionPreferences(), { summary: "record", maxSummaryTokens: 9000, untested: "ask" });
  });

  it("has a fixture for every folder of stored state", () => {
    const sources = readdirSync(SOURCE, { recursive: true }).filter((name) => name.endsWith(".ts"));
    const names = sources.flatMap((name) => [
      ...readFileSync(join(SOURCE, name), "utf8").matchAll(/new Store(?:<.*>)?\(\s*"(\w+)"/g),
    ]);
    const folders = [V1, `${V1}-additions`].flatMap((fixtures) => readdirSync(join(fixtures, "home")));
    assert.deepEqual(names.map(([, name]) => name).sort(), [...new Set(folders)].sort());
  });

  it("is told from a later version, whose files are named and left alone", async () => {
    const later = JSON.stringify({ v: 2, file: UNFOLDED });
    const file = place.scratch.write(jobs.pathOf(UNFOLDED), later);
    await assert.rejects(applyJob(UNFOLDED), /format version 2, which needs a newer Foldcheck/);
    assert.equal(readFileSync(file, "utf8"), later);

    const marked = readFileSync(copyOf("pi").file, "utf8").replaceAll('"foldcheck":{"v":1', '"foldcheck":{"v":2');
    const session = place.scratch.write("later.jsonl", marked);
    assertOutcome(await undo(session), "kept", /format version 2, which needs a newer Foldcheck/);
    assert.equal(readFileSync(session, "utf8"), marked);
  });
});
