import assert from "node:assert/strict";
import { recall } from "../../src/core/session/recall.ts";
import { agent, call, edit, historyOf, shell, user } from "./facts/support.js";

const lines = (query, ...messages) => recall(historyOf(messages), query).map(({ entry }) => entry.line);

describe("recall", () => {
  it("searches prompts, replies, arguments and output, in any case", () => {
    const history = [user("Order SPELT."), agent("Spelt is dear."), shell("stock spelt", "spelt: 4"), agent("Done.")];
    assert.deepEqual(lines("spelt", history), [1, 2, 3, 4]);
  });

  it("ranks all of the words above some, and an original above a summary of it", () => {
    assert.equal(lines("rye starter", user("Buy rye."), shell("cat log", "the rye starter died"))[0], 3);
    assert.deepEqual(lines("rye", user("Buy rye."), { role: "user", content: "Buy rye.", isSummary: true }), [1, 2]);
  });

  it("finds where a much-mentioned file was changed, and where a name began", () => {
    const talk = Array.from({ length: 30 }, (_, n) => agent(`Note ${n} on oven.js and preheat.`));
    assert.ok(lines("oven.js", talk, edit("src/oven.js"), talk).slice(0, 3).includes(31));
    assert.equal(lines("preheat", talk)[0], 1);
  });

  it("takes a joined name as one, finds a word inside a name, and a short word only whole", () => {
    assert.equal(lines("git+ssh", agent("Use git+ssh here."), user("Is git on ssh?"))[0], 1);
    assert.deepEqual(lines("discount", agent("See applyDiscountRules.")), [1]);
    assert.deepEqual(lines("tax", agent("A syntax error."), agent("The tax.")), [2]);
  });

  it("searches scripts without spaces, signs, and arguments as they were meant", () => {
    assert.deepEqual(lines("小麦粉", user("数量は小麦粉から数える"), user("砂糖も")), [1]);
    assert.deepEqual(lines("(*", agent("a (* b"), agent("a b")), [1]);
    assert.deepEqual(lines("oat", call("Write", { content: "rye\noat" })), [1]);
  });

  it("gives one short line around the match, and no more hits than asked for", () => {
    const history = historyOf(shell("cat log", `${"fine\n".repeat(5000)}the mixer jammed\n${"fine\n".repeat(5000)}`));
    assert.match(recall(history, "mixer jammed")[0].excerpt, /^….{0,100}the mixer jammed.{0,200}…$/);
    assert.equal(recall(historyOf(user("rye"), agent("rye"), user("rye")), "rye", 2).length, 2);
  });

  it("finds nothing for an empty or absent query", () => {
    assert.deepEqual([lines(" ", user("rye")), lines("barley", user("rye"))], [[], []]);
  });
});
