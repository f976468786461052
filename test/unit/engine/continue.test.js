import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { continuations } from "../../../src/agents/continuations.ts";
import { openSession } from "../../../src/agents/open.ts";
import { toOpening } from "../../../src/agents/sources.ts";
import { lineReferences } from "../../../src/core/record/references.ts";
import { tokensIn } from "../../../src/core/session/message.ts";
import { storedAt } from "../../../src/core/session/stored.ts";
import { ContinuationReview } from "../../../src/engine/continue/continuation-review.ts";

import { readPins, setPin } from "../../../src/engine/preferences/pins.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { useScratch } from "../agents/helpers.js";
import { assertOutcome, holdOpen, KEEP_ONE, proposalFor } from "./helpers.js";
import { accept, add, deleteLines, openReview, verdictOf } from "./review-helpers.js";

const KEY = `sk-${"A1b2".repeat(8)}`;
const RULE = "Quantities go in grams for this client.";
const NOTE = "Refunds are rounded by the bank.";

describe("continuing a session", () => {
  const place = useScratch();
  let built;
  beforeEach(() => {
    const prompts = [RULE, `Use the key ${KEY} for the shop.`].map((prompt, index) => ({ ...turn(index + 2), prompt }));
    built = writeSession("claude-code", place, [turn(1), ...prompts, ...turns(2, { from: 4 })]);
  });
  async function start(destination, how = "start") {
    const review = new ContinuationReview(built.file, destination, {
      settings: () => KEEP_ONE,
      onChange: async () => {},
    });
    await review[how](destination);
    return review;
  }

  it("masks secrets, names the source, and leaves a running source as it is", async () => {
    holdOpen(place, built);
    const bytes = readFileSync(built.file);
    const review = await start({ id: "codex" });
    const { summary } = review.proposal;
    assert.deepEqual(
      [verdictOf(review), summary.includes(KEY), summary.includes(built.sessionId)],
      ["pass", false, true],
    );
    assert.ok(summary.includes("Use the key [masked] for the shop."));
    const { created } = await accept(review, { by: "gate" });
    assert.ok(readFileSync(created.file, "utf8").includes(JSON.stringify(summary)));
    const { sources } = (await openSession(created.file)).session.continues;
    assert.deepEqual([readFileSync(built.file), sources[0].file], [bytes, built.file]);
  });

  it("takes the pins to another folder", async () => {
    await setPin({ owner: place.workspace, text: NOTE }, true);
    const dir = join(place.home, "elsewhere");
    mkdirSync(dir);
    const { session } = await openSession((await accept(await start({ id: "pi", dir }))).created.file);
    assert.deepEqual([session.cwd, (await readPins(session)).map(({ text }) => text)], [dir, [NOTE]]);
    await assert.rejects(start({ id: "pi", dir: join(dir, "missing") }), /is not a folder/);
  });

  it("masks secrets in replies, pins, commands and their output too", async () => {
    const call = { name: "Bash", args: { command: `SHOP=${KEY} npm test` }, result: `Refused: ${KEY}`, isError: true };
    built.append([{ prompt: "Test it.", steps: [{ text: `Trying ${KEY}.`, calls: [call] }, { text: "It fails." }] }]);
    await setPin({ owner: built.file, text: `Never print ${KEY} again.` }, true);
    const { created } = await accept(await start({ id: "pi" }), { by: "gate" });
    const stored = readFileSync(created.file, "utf8");
    assert.ok(!stored.includes(KEY));
    for (const text of ["Trying [masked].", "SHOP=[masked] npm test", "Refused: [masked]", "print [masked] again"]) {
      assert.ok(stored.includes(text), text);
    }
  });

  it("takes at most a quarter of the window of the target's usual model", async () => {
    const wordy = (each) => ({ ...each, steps: [{ text: `${each.prompt} ${"It rounds each line. ".repeat(150)}` }] });
    built = writeSession("claude-code", place, turns(60).map(wordy));
    const size = async () => tokensIn((await start({ id: "pi" })).proposal.summary);
    const usual = await size();
    const { provider, model } = (await openSession(writeSession("pi", place, turns(1)).file)).session;
    const providers = { [provider]: { models: [{ id: model, contextWindow: 32_000 }] } };
    place.scratch.write(join(place.home, ".pi", "agent", "models.json"), { providers });
    const small = await size();
    assert.ok(small > 4000 && small <= 8000 && usual > 2 * small && usual <= 32_000, `${usual}, then ${small}`);
  });

  it("tells the target how to fetch a line of the source, by what the source's lines are", async () => {
    const footer = async () => (await start({ id: "codex" })).proposal.summary.split("\n").at(-2);
    assert.match(await footer(), /read the line of that number/);
    built = writeSession("cline", place, turns(2));
    assert.match(await footer(), /the number of a message/);
    built = writeSession("chat", place, turns(2));
    assert.match(await footer(), /foldcheck show FILE LINE/);
  });

  it("works for a session of one short turn", async () => {
    built = writeSession("pi", place, [{ prompt: "Rename the till module.", steps: [{ text: "Done." }] }]);
    assertOutcome(await accept(await start({ id: "claude-code" }), { by: "gate" }), "committed");
  });

  it("needs approval for a lossy summary, and shows its outcome after a reload", async () => {
    const review = await start({ id: "pi" });
    await deleteLines(review, RULE);
    assertOutcome(await accept(review, { by: "gate" }), "kept", /needs your approval/);
    const { created } = await accept(review);
    assert.deepEqual((await start({ id: "pi" }, "show")).state.outcome.created, created);
    assert.equal(verdictOf(await start({ id: "pi" })), "pass");
  });

  it("keeps out what was struck out, of its file, its history and a second hop, and carries the person's note", async () => {
    await deleteLines(await openReview(built), `the key ${KEY} for the shop`);
    const review = await start({ id: "pi" });
    await deleteLines(review, "in grams");
    await add(review, `${NOTE} Log in with mysql -pPlum12Tart`);
    for (const next of [async () => review, () => start({ id: "codex" })]) {
      built = (await accept(await next())).created;
      const { history } = (await openSession(built.file)).session;
      const stored = readFileSync(built.file, "utf8");
      assert.doesNotMatch(stored + JSON.stringify(history), /in grams|for the shop|Plum12Tart/);
      assert.ok(stored.includes(`${NOTE} Log in with mysql -p[masked]`) && stored.includes("for this client"));
    }
  });

  it("recognises its text where it was pasted, and no other text", async () => {
    const review = await start({ id: "text" });
    const { summary } = review.proposal;
    await accept(review);
    const sourcesOf = async (prompt, number) => {
      const { file } = writeSession("copilot-chat", place, [{ prompt, steps: [{ text: "Understood." }] }], { number });
      return (await openSession(file)).session.continues?.sources.map((source) => source.file);
    };
    assert.deepEqual(await sourcesOf(`${summary.replaceAll("\n", "\r\n")}\nGo on.`, 2), [built.file]);
    assert.equal(await sourcesOf(summary.replace(RULE, "Ounces."), 3), undefined);
  });

  it("makes a whole fold an opening whose lines name their session", async () => {
    const { summary } = await proposalFor(built, {}, { ...KEEP_ONE, keepTurns: 0 });
    const prompt = await toOpening({ summary, mark: { v: 1, id: "a" } }, (await openSession(built.file)).session);
    const { file } = writeSession("copilot-chat", place, [{ prompt, steps: [{ text: "Understood." }] }], { number: 2 });
    const { history } = (await openSession(file)).session;
    const references = lineReferences(prompt);
    assert.ok(references.length && references.length === lineReferences(summary).length);
    for (const { line, session } of references) assert.ok(session && storedAt(history, line, 0, session).length);
  });

  it("finds its source by a record of the first release, as it was at the time", async () => {
    const { created } = await accept(await start({ id: "pi" }));
    rmSync(continuations.folder, { recursive: true });
    await continuations.put(created.file, { file: created.file, source: built.file });
    built.now = () => new Date(Date.now() + 60_000).toISOString();
    built.append(turns(1, { from: 9 }));
    const typed = (await openSession(created.file)).session.history.map((entry) => entry.typed).join();
    assert.deepEqual([typed.includes(RULE), typed.includes("Task 9")], [true, false]);
  });

  it("keeps edits from the fold's draft, and through a change of agent, and leaves that draft", async () => {
    await add(await openReview(built), NOTE);
    const review = await start({ id: "pi" });
    await deleteLines(review, RULE);
    await review.start({ id: "text" });
    assert.deepEqual(
      [NOTE, RULE].map((text) => review.proposal.summary.includes(text)),
      [true, false],
    );
    assert.equal((await accept(review)).created.file, undefined);
    assert.ok((await openReview(built, "show")).proposal.summary.includes(NOTE));
  });
});
