// Files that version 1 of the stored formats wrote. Every release has to read them: add fixtures, never change one.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { continuations } from "../../../src/agents/continuations.ts";
import { announcements } from "../../../src/engine/connect/presence.ts";
import { commit, drain, drainAll, undo } from "../../../src/engine/deliver.ts";
import { briefText, readSessionBrief } from "../../../src/engine/preferences/briefs.ts";
import { readPins } from "../../../src/engine/preferences/pins.ts";
import { reviewers } from "../../../src/engine/review/reviewers.ts";
import { readState, sendEvent, states, withState } from "../../../src/engine/session-state.ts";
import { readConfig } from "../../../src/engine/stored-config.ts";
import { claimOffer } from "../../../src/engine/watch/due-offers.ts";
import { digest } from "../../../src/files/store.ts";
import { turns } from "../../support/sessions/index.js";
import { conversation, read, typed, useScratch } from "../agents/helpers.js";
import { assertOutcome, storePart, summariesIn } from "./helpers.js";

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

  /** Files a part of the fixture's state under the address of the session's copy, in its old folder. Gives it. */
  function adopt(folder, name) {
    const pathOf = (key) => join(place.home, ".foldcheck", folder, `${digest(key)}.json`);
    const [old, { file }] = [resolveAddress(name), copyOf(name)];
    const text = readFileSync(pathOf(old), "utf8").replaceAll(JSON.stringify(old), JSON.stringify(file));
    place.scratch.write(pathOf(file), text);
    return { ...JSON.parse(text), path: pathOf(file) };
  }

  it("has a queued fold and a queued undo applied", async () => {
    const [pi, codex] = [copyOf("unfolded"), copyOf("codex")];
    const [{ fold, path }] = [adopt("queue", "unfolded"), adopt("queue", "codex")];
    const results = await drainAll(assert.ifError);
    const outcomes = [pi, codex].map(({ file }) => results.find((result) => result.file === file).outcome);
    assert.deepEqual(outcomes, ["committed", "undone"]);
    assert.deepEqual([await summariesIn(pi), await summariesIn(codex), existsSync(path)], [[fold.summary], [], false]);
  });

  it("has a torn write completed from its journal", async () => {
    const copy = copyOf("unfolded");
    appendFileSync(copy.file, adopt("journal", "unfolded").text.slice(0, 100));
    await drain(copy.file);
    assert.deepEqual(await summariesIn(copy), [(await readState(UNFOLDED)).pending.fold.summary]);
  });

  for (const part of ["draft", "last", "handoff"]) {
    it(`has the fold in the part "${part}" committed`, async () => {
      const { fold } = (await readState(UNFOLDED))[part];
      assertOutcome(await commit({ ...fold, ...copyOf("unfolded") }), "committed");
    });
  }

  it("has the parts of a session's state moved into one file", async () => {
    const { file } = copyOf("unfolded");
    const old = ["drafts", "queue", "receipts", "outcomes"].map((folder) => adopt(folder, "unfolded"));
    await withState(file, async () => {});
    const { draft, pending, last, outcome } = await states.get(file);
    assert.deepEqual(
      [...[draft, pending, last].map(({ fold }) => fold.summary), outcome.type],
      [...old.slice(0, 3).map(({ fold }) => fold.summary), "cancelled"],
    );
    assert.deepEqual(
      old.filter(({ path }) => existsSync(path)),
      [],
    );
  });

  it("keeps a draft that an earlier release stores beside a newer one, until that is gone", async () => {
    const { file } = copyOf("unfolded");
    const { fold } = (await readState(UNFOLDED)).draft;
    await storePart(file, "draft", { fold: { ...fold, id: "newer", file } });
    adopt("drafts", "unfolded");
    await sendEvent(file, { type: "discard" });
    assert.equal((await readState(file)).draft.fold.id, fold.id);
  });

  it("has pins, briefs, offers and announcements read", async () => {
    const pins = await readPins({ file: UNFOLDED, cwd: "/srv/invoices/src" });
    assert.deepEqual(pins, [{ text: "Prices are whole cents.", owner: "/srv/invoices" }]);
    assert.equal(await readSessionBrief(UNFOLDED), await briefText("conversation"));
    const due = { file: UNFOLDED, due: true, dueReason: "fill", dueAt: 100_000, recordedTokens: null, window: 200_000 };
    assert.equal(await claimOffer({ ...due, tokens: 121_000 }), false);
    assert.equal(await claimOffer({ ...due, tokens: 160_000 }), true);
    assert.equal((await announcements.get(UNFOLDED)).window, 200_000);
    assert.deepEqual((await reviewers.get("4243")).workspaces, ["/srv/shop"]);
    assert.equal((await continuations.get(UNFOLDED)).source, "/srv/sessions/codex.jsonl");
    const config = await readConfig();
    assert.deepEqual([config["connectedAgents.summary"], config.maxSummaryTokens], ["record", 9000]);
  });

  it("has every folder of stored state read", () => {
    const sources = readdirSync(SOURCE, { recursive: true }).filter((name) => name.endsWith(".ts"));
    const names = sources.flatMap((name) => [
      ...readFileSync(join(SOURCE, name), "utf8").matchAll(/new Store(?:<.*>)?\(\s*"(\w+)"/g),
    ]);
    const folders = [V1, `${V1}-additions`].flatMap((fixtures) => readdirSync(join(fixtures, "home")));
    assert.deepEqual(
      folders.filter((folder) => !names.some(([, name]) => name === folder)),
      [],
    );
  });

  it("is told from a later version, whose files are named and left alone", async () => {
    const later = JSON.stringify({ v: 2, file: UNFOLDED });
    const file = place.scratch.write(states.pathOf(UNFOLDED), later);
    await assert.rejects(drain(UNFOLDED), /format version 2, which needs a newer Foldcheck/);
    assert.equal(readFileSync(file, "utf8"), later);

    const marked = readFileSync(copyOf("pi").file, "utf8").replaceAll('"foldcheck":{"v":1', '"foldcheck":{"v":2');
    const session = place.scratch.write("later.jsonl", marked);
    assertOutcome(await undo(session), "kept", /format version 2, which needs a newer Foldcheck/);
    assert.equal(readFileSync(session, "utf8"), marked);
  });
});
