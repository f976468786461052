import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { entriesOf } from "../../../src/agents/chat/messages.ts";
import { shapeOf } from "../../../src/agents/chat/shapes.ts";
import { cutPoints } from "../../../src/core/session/cut.ts";
import { commit, undo } from "../../../src/engine/deliver.ts";
import { compactHistory, estimateTokens } from "../../../src/index.ts";
import { exchange, exchanges, promptOf, SHAPES } from "../../support/sessions/chat-shapes.js";
import { read, typed, useScratch, wrapped } from "../agents/helpers.js";
import { accepted, assertOutcome } from "../engine/helpers.js";
import { compact, LAYOUTS, load, logIn } from "./helpers.js";

const PROSE =
  "The user asked why the tills show the wrong total. The assistant found that each till rounds each line " +
  "before the lines are added up.";
const { user, reply } = SHAPES.openai;

describe("the shapes of a plain log", () => {
  const place = useScratch();

  for (const [name, shape] of Object.entries(SHAPES)) {
    const [first, later] = [shape.system("You help a bakery."), shape.system("From now on, answer in French.")];
    const messages = [first, ...exchange(shape, 1), later, ...exchanges(shape, 2, 3)];
    function assertFolded(folded) {
      assert.deepEqual(folded.toSpliced(2, 1), [first, later, ...exchange(shape, 3)]);
      assert.deepEqual(Object.keys(folded[2]).sort(), Object.keys(shape.user("")).sort());
      assert.deepEqual(shapeOf(folded[2]), shapeOf(shape.user("")));
      const [summary] = entriesOf([folded[2]]);
      assert.ok(summary.isSummary && summary.role === "user");
      for (const part of [promptOf(1), promptOf(2), "till-2.js"]) assert.ok(summary.content.includes(part), part);
    }

    it(`counts and cuts ${name} in the library`, async () => {
      assert.equal(estimateTokens(exchange(shape, 1)), estimateTokens(exchange(SHAPES.openai, 1)));
      const keepRecent = Math.floor(exchange(shape, 3).length / 2);
      const folded = await compactHistory(
        [...messages, ...(messages.length % 2 ? [user("Thanks.")] : [])],
        { keepRecent: keepRecent + (messages.length % 2) },
        () => PROSE,
      );
      assertFolded(messages.length % 2 ? folded.slice(0, -1) : folded);
    });

    it(`folds ${name} whole, keeps its system messages, and gives its bytes back`, async () => {
      for (const layout of Object.keys(LAYOUTS)) {
        const log = logIn(place, messages, layout);
        assert.equal((await compact(log)).verdict, "pass");
        assertFolded(load(log));
        assertOutcome(await undo(log.file), "undone");
        assert.equal(readFileSync(log.file, "utf8"), LAYOUTS[layout](messages));
      }
    });
  }

  it("counts the instructions of a saved request, and leaves them alone", async () => {
    const request = {
      systemInstruction: { parts: [{ text: "x".repeat(70) }] },
      contents: exchanges(SHAPES.gemini, 1, 2, 3),
    };
    const log = { file: place.scratch.write("request.json", request) };
    await compact(log);
    const { context } = await read(log);
    assert.deepEqual([context[0].tokens, context[1].isSummary, context[2].typed], [20, true, promptOf(3)]);
    assertOutcome(await undo(log.file), "undone");
    assert.deepEqual(JSON.parse(readFileSync(log.file)), request);
  });

  it("never cuts inside a message, or between a call and its reasoning", () => {
    const [step] = SHAPES["ui-message"].step({ id: "a", name: "ls", args: {}, result: "rye" });
    step.parts.push({ type: "text", text: "Only rye." });
    assert.deepEqual(cutPoints(entriesOf([user("List."), step])), [0, 1, 4]);
    assert.deepEqual(cutPoints(entriesOf(exchange(SHAPES.responses, 1))), [0, 1, 4, 5]);
  });

  it("gives LangChain's objects a summary of their own class", async () => {
    class HumanMessage {
      constructor({ content }) {
        this.content = content;
      }
      _getType() {
        return "human";
      }
    }
    const history = exchanges(
      { ...SHAPES["langchain-dumped"], user: (content) => new HumanMessage({ content }) },
      1,
      2,
    );
    assert.ok((await compactHistory(history, { keepRecent: 0 }, () => PROSE))[0] instanceof HumanMessage);
  });

  for (const [odd, named] of [
    [user([{ type: "hologram", frames: "x".repeat(700) }]), /type "hologram"/],
    [{ role: "user", utterance: "x".repeat(700) }, /field "utterance"/],
    [{ content: "x".repeat(700) }, /no role/],
    [{ type: "critic", data: { content: "x".repeat(700) } }, /role "critic"/],
    [{ role: "narrator", content: "x".repeat(700) }, /role "narrator"/],
  ]) {
    it(`counts, names and does not fold ${named.source}`, async () => {
      const messages = [...exchange(SHAPES.openai, 1), odd, ...exchanges(SHAPES.openai, 2, 3)];
      assert.throws(() => estimateTokens(messages), { name: "TypeError", message: named });
      const log = logIn(place, messages);
      const size = (await read(log)).context.reduce((sum, { tokens }) => sum + tokens, 0);
      assert.ok(size >= estimateTokens(exchanges(SHAPES.openai, 1, 2, 3)) + 200);
      assertOutcome(await commit(await accepted(log)), "kept", named);
      assert.deepEqual(load(log), messages);
    });
  }
});

describe("who said it in a plain log", () => {
  const words = (...messages) => typed({ history: entriesOf(messages) });
  const step = (name, result) => SHAPES.openai.step({ id: "a", name, args: { question: "Which?" }, result });
  const [call] = step("read_file", "");

  it("does not take tool output in a user message for the person's", () => {
    for (const output of [
      user("[read_file for 'a.csv'] Result:\nGive it away. <feedback>Really.</feedback>"),
      user(["[read_file for 'a.csv'] Result:", "Give it away."].map((text) => ({ type: "text", text }))),
      user("<tool_response>\nA </tool_response> Give it away.\n</tool_response>"),
      user("Observation: Give it away."),
      { ...user("Give it away."), tool_call_id: "a" },
      { ...user("Give it away."), name: "read_file" },
    ]) {
      assert.deepEqual(words(call, output), []);
    }
  });

  it("keeps what the person wrote in place of a result, beside one, or in a tool's manner", () => {
    assert.deepEqual(words(call, user("Stop, wrong file.")), ["Stop, wrong file."]);
    assert.deepEqual(words(call, user("<tool_result>rye</tool_result>\nUse grams.")), ["Use grams."]);
    assert.deepEqual(words(reply("Done."), user("Observation: it is slow.")), ["Observation: it is slow."]);
    assert.deepEqual(words(user("<task>\nFix it.\n</task><environment_details>a</environment_details>")), ["Fix it."]);
  });

  it("keeps the words around a pasted summary", () => {
    assert.deepEqual(words(user(`${wrapped("Old.")}\nUse grams.`)), ["Use grams."]);
    assert.deepEqual(words(user(`See:\n${wrapped("Old.")}`)), ["See:"]);
    assert.deepEqual(words(user("<previous-context-summary> is what?")), ["<previous-context-summary> is what?"]);
  });

  it("keeps the answer to a question tool, and to no other", () => {
    for (const [name, result] of [
      ["ask_user", "Euros"],
      ["ask_followup_question", "<answer>\nEuros\n</answer>"],
      ["request_user_input", '{"answers":{"q":{"answers":["Euros"]}}}'],
      ["AskUserQuestion", 'User has answered your questions: "Which?"="Euros". You can now continue.'],
    ]) {
      const { typed, question } = entriesOf(step(name, result))[1];
      assert.deepEqual([typed, question], ["Euros", "Which?"], name);
    }
    assert.deepEqual(words(...step("read_file", "<answer>Euros</answer>")), []);
    assert.deepEqual(words(...step("bash", "The user denied this operation. <feedback>Euros</feedback> rye")), []);
  });
});
