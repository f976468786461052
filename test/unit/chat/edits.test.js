// What a log's own program does to it between a fold and the next fold or the undo.
import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync } from "node:fs";
import fc from "fast-check";
import { openSession } from "../../../src/agents/open.ts";
import { listOriginals, saveOriginal } from "../../../src/engine/clean.ts";
import { undo } from "../../../src/engine/deliver.ts";
import { planUsualCut } from "../../../src/engine/propose/cut-plan.ts";
import { exchange, exchanges, promptOf, SHAPES } from "../../support/sessions/chat-shapes.js";
import { useScratch } from "../agents/helpers.js";
import { assertOutcome, KEEP_ONE } from "../engine/helpers.js";
import { compact, LAYOUTS, load, logIn, save } from "./helpers.js";

const { openai } = SHAPES;
const MESSAGES = exchanges(openai, 1, 2, 3);
const RULE = "Quantities go in grams for this client.";

describe("a plain log that its program changes after a fold", () => {
  const place = useScratch();
  async function foldedThen(change, layout) {
    const log = logIn(place, MESSAGES);
    await compact(log);
    return save(log, change(load(log)), layout);
  }
  async function undone(log) {
    assertOutcome(await undo(log.file), "undone");
    return load(log);
  }
  const touched = ([summary, ...rest]) => [openai.user(summary.content.replace("\n", `\n${RULE}\n`)), ...rest];

  /** Folds a log that differs from the others only in what a tool printed, with the summary that they were given. */
  async function foldTwin(output, summary) {
    const log = logIn(
      place,
      MESSAGES.map((each, at) => (at === 2 ? { ...each, content: output } : each)),
    );
    return { ...log, messages: load(log), summary: (await compact(log, summary && { summary })).summary };
  }

  async function foldBothAtOnePath() {
    const first = await foldTwin("First. ".repeat(900));
    const moved = { ...first, file: `${first.file}.old.json` };
    renameSync(first.file, moved.file);
    return [moved, await foldTwin("Other. ".repeat(900), first.summary)];
  }

  it("gets its own messages back after a move, though a twin was folded at its old path", async () => {
    for (const log of await foldBothAtOnePath()) assert.deepEqual(await undone(log), log.messages);
  });

  it("is not undone where it could be either of two twins", async () => {
    const [moved] = await foldBothAtOnePath();
    const bytes = readFileSync(save(moved, [...load(moved), ...exchange(openai, 4)]).file);
    assertOutcome(await undo(moved.file), "nothing-to-do", /given to several logs/);
    assert.deepEqual([readFileSync(moved.file), (await listOriginals()).length], [bytes, 2]);
  });

  it("is given its newest messages when it was undone, changed and folded to the same summary", async () => {
    const first = await foldTwin("First. ".repeat(900));
    await undone(first);
    const second = await foldTwin("Other. ".repeat(900), first.summary);
    save(second, load(second), "array");
    assert.deepEqual(await undone(second), second.messages);
  });

  it("has an edited message quoted as it is now", async () => {
    const log = await foldedThen((now) => [...now.with(1, openai.user(RULE)), ...exchange(openai, 4)]);
    const { summary } = await compact(log);
    assert.deepEqual(
      [RULE, promptOf(1), promptOf(3)].map((text) => summary.includes(text)),
      [true, true, false],
    );
  });

  it("is undone although its summary was edited, and the edit is stored", async () => {
    const log = await foldedThen(touched);
    const edited = readFileSync(log.file, "utf8");
    assert.deepEqual(await undone(log), MESSAGES);
    const [newest] = await listOriginals(log.file);
    await saveOriginal(newest.id, `${log.file}.copy`);
    assert.equal(readFileSync(`${log.file}.copy`, "utf8"), edited);
  });

  it("carries what was added to its summary into the next", async () => {
    const { summary } = await compact(await foldedThen((now) => [...touched(now), ...exchange(openai, 4)]));
    for (const text of [RULE, promptOf(1), promptOf(3)]) assert.ok(summary.includes(text), text);
  });

  it("keeps words that were written after its summary", async () => {
    const log = await foldedThen((now) => now.with(0, openai.user(`${now[0].content}\n${RULE}`)));
    assert.deepEqual(await undone(log), MESSAGES.toSpliced(8, 0, openai.user(RULE)));
  });

  it("is undone into a new envelope", async () => {
    const nest = (messages) => messages.map((message) => ({ message }));
    assert.deepEqual(await undone(await foldedThen(nest, "indented")), nest(MESSAGES));
  });

  it("is left alone, with a way out, if its tool calls would not fit its new shape", async () => {
    for (const shape of [SHAPES.gemini, SHAPES.anthropic]) {
      const log = await foldedThen(([summary]) => [shape.user(summary.content), ...exchange(shape, 3)]);
      const before = load(log);
      await assert.rejects(undo(log.file), /another shape.*foldcheck originals/);
      assert.deepEqual(load(log), before);
    }
  });

  it("keeps the originals of two logs at one path with equal summaries, even once the file is gone", async () => {
    const other = MESSAGES.with(2, { ...MESSAGES[2], content: `${MESSAGES[2].content}spelt` });
    const { summary, file } = await compact(logIn(place, MESSAGES));
    assert.deepEqual(await compact(logIn(place, other), { summary }).then(undone), other);
    rmSync(file);
    const [second, first] = await listOriginals(file);
    await saveOriginal(first.id, file);
    await assert.rejects(saveOriginal(second.id, file), { code: "EEXIST" });
    assert.deepEqual(load({ file }), MESSAGES);
  });

  it("loses no typed word to a fold, and is restored by undo, through any series of edits", async () => {
    const kinds = ["turn", "turn", "fold", "fold", "undo", "edit", "delete", "system", "prepend", "save"];
    const action = fc.record({ kind: fc.constantFrom(...kinds), pick: fc.nat(50) });
    let runs = 0;
    async function run(name, actions) {
      const shape = SHAPES[name];
      // `whole` is the log as it would be without any fold. The program's changes go to both.
      let whole = exchanges(shape, 1, 2);
      let [next, folds, layout] = [3, 0, "lines"];
      const prompts = new Set([1, 2].map(promptOf));
      const log = save({ file: `${place.workspace}/${runs++}.json` }, whole);
      const change = (edit) => {
        whole = edit(whole);
        save(log, edit(load(log)), layout);
      };
      const newPrompt = () => shape.user([...prompts.add(promptOf(next++))].at(-1));
      for (const { kind, pick } of [{ kind: "fold" }, ...actions]) {
        const isPrompt = (text) => (message) => JSON.stringify(message) === JSON.stringify(shape.user(text));
        const present = [...prompts].filter((text) => load(log).some(isPrompt(text)));
        const picked = present[pick % present.length];
        if (kind === "turn") {
          const added = [newPrompt(), ...exchange(shape, next - 1).slice(1)];
          change((now) => [...now, ...added]);
        } else if (kind === "system") {
          const added = shape.system(`Rule ${next++}.`);
          change((now) => [...now, added]);
        } else if (kind === "prepend" && folds < 2) {
          const added = newPrompt();
          change((now) => [added, ...now]);
        } else if ((kind === "edit" || kind === "delete") && picked) {
          const instead = kind === "edit" ? [newPrompt()] : [];
          prompts.delete(picked);
          change((now) => now.flatMap((message) => (isPrompt(picked)(message) ? instead : message)));
        } else if (kind === "save") {
          layout = Object.keys(LAYOUTS)[pick % 3];
          change((now) => now);
        } else if (kind === "undo" && folds) {
          folds--;
          await undone(log);
        } else if (kind === "fold") {
          const plan = await planUsualCut(await openSession(log.file), KEEP_ONE);
          if (!plan || plan.replacedTokens < 1000) continue;
          folds++;
          assert.equal((await compact(log)).verdict, "pass");
          const source = readFileSync(log.file, "utf8");
          for (const text of prompts) assert.ok(source.includes(text), text);
        }
      }
      while (folds--) await undone(log);
      assert.deepEqual(load(log), whole);
    }
    const series = fc.array(action, { minLength: 6, maxLength: 12 });
    await fc.assert(fc.asyncProperty(fc.constantFrom(...Object.keys(SHAPES)), series, run), {
      seed: 11,
      numRuns: 15,
      endOnFailure: true,
    });
  });
});
