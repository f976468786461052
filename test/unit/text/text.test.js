import assert from "node:assert/strict";
import { withoutCode } from "../../../src/core/text/markdown.ts";
import { afterReasoning, withoutReasoning } from "../../../src/core/text/reasoning.ts";
import { sentencesOf } from "../../../src/core/text/sentences.ts";
import { wholeWordsOf, wordsOf } from "../../../src/core/text/words.ts";

describe("text", () => {
  it("has words, with names in parts or whole", () => {
    assert.deepEqual(wordsOf("Don’t edit src/tax_rate.js"), ["don't", "edit", "src", "tax", "rate", "js"]);
    assert.deepEqual(wholeWordsOf("Edit src/tax_rate.js. 消費税"), ["Edit", "src/tax_rate.js", "消費", "費税"]);
  });

  it("has sentences, which no abbreviation or inline code ends", () => {
    const sentences = ["Use rye, e.g. Dark rye.", "Run `echo a. B` now!", "tax.js is done。", "次"];
    assert.deepEqual(
      sentencesOf(sentences.join(" ")).map(({ text }) => text),
      sentences,
    );
  });

  it("keeps its offsets without code, and shows a fence that never closes", () => {
    assert.equal(withoutCode("a\n- ```js\n      x\n```\nb").text.replace(/\s/g, "_"), "a_____________________b");
    assert.deepEqual(withoutCode("a\n```js\nx").open, { start: 2, end: 7 });
  });

  it("loses its reasoning, and keeps a tag that it only mentions", () => {
    const text = "<think>Hm.</think>\nIt strips <think> tags.";
    assert.equal(afterReasoning(text), "It strips <think> tags.");
    assert.equal(withoutReasoning(text), `${" ".repeat(18)}\nIt strips <think> tags.`);
  });
});
