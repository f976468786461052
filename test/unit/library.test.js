import assert from "node:assert/strict";
import * as library from "../../src/index.ts";

const { checkSummary, compactHistory, estimateTokens, shouldCompact } = library;

const user = (content) => ({ role: "user", content });
const assistant = (content, toolCalls) => ({ role: "assistant", content, ...(toolCalls && { toolCalls }) });
const SYSTEM = { role: "system", content: "You help a bakery with its tills." };
const RULE = "Quantities go in grams for this client";
const PROSE =
  "The user asked why the tills show the wrong total. The assistant read the till logs and found that each " +
  "line is rounded before the lines are added up. No fix has been made yet.";

/** Four messages. */
const exchange = (number, prompt = `Why does till ${number} show the wrong total?`) => [
  user(prompt),
  assistant("", [{ id: `call-${number}`, name: "read", args: { path: `logs/till-${number}.log` } }]),
  { role: "tool", toolCallId: `call-${number}`, content: `till ${number}: rye, 4.005, rounded\n`.repeat(200) },
  assistant(`Till ${number} rounds each line before the lines are added up, so the total is wrong.`),
];
const exchanges = (count, from = 1) => Array.from({ length: count }, (_, index) => exchange(from + index)).flat();
const sized = (count, characters) => Array.from({ length: count }, () => user("x".repeat(characters)));
const unused = () => assert.fail("summarize was called");

describe("the library", () => {
  it("exports four functions", () => {
    assert.deepEqual(Object.keys(library), ["checkSummary", "compactHistory", "estimateTokens", "shouldCompact"]);
  });

  const BAD_HISTORIES = [
    [undefined, /must be an array/],
    ["hello", /must be an array/],
    [[user("a"), null], /Message 1 has no role/],
    [[{ role: "narrator", content: "a" }, user("a")], /Message 0 has no role/],
  ];
  it("names what is wrong with a history, in every function", async () => {
    for (const [history, message] of BAD_HISTORIES) {
      const error = { name: "TypeError", message };
      assert.throws(() => estimateTokens(history), error);
      assert.throws(() => shouldCompact(history, null), error);
      assert.throws(() => checkSummary(history, PROSE), error);
      await assert.rejects(compactHistory(history, {}, unused), error);
    }
  });

  it("names an option that makes no sense", async () => {
    const bad = { threshold: [50, -1, Number.NaN], contextWindow: ["8000", null], keepRecent: [-1, 1.5, Infinity] };
    for (const [name, values] of Object.entries(bad)) {
      for (const value of values) {
        const error = { name: "RangeError", message: new RegExp(name) };
        assert.throws(() => shouldCompact([], null, { [name]: value }), error);
        await assert.rejects(compactHistory([], { [name]: value }, unused), error);
      }
    }
  });

  describe("estimateTokens", () => {
    it("rounds up each text by itself", () => {
      assert.deepEqual([[], sized(1, 0), sized(1, 7), sized(1, 8), sized(3, 1)].map(estimateTokens), [0, 0, 2, 3, 3]);
    });

    it("counts a call's name and its arguments as JSON, or as they are if they are a string", () => {
      const calls = [
        { id: "uncounted", name: "read", args: { a: 12 } },
        { id: "uncounted", name: "ls", args: "1234567" },
      ];
      assert.equal(estimateTokens([assistant("a", calls)]), 1 + (2 + 3) + (1 + 2));
    });

    it("takes a reply with no content, and content in parts", () => {
      assert.equal(estimateTokens([assistant(null), user([{ type: "text", text: "x".repeat(35) }])]), 10);
    });
  });

  describe("shouldCompact", () => {
    const options = { threshold: 0.5, contextWindow: 100, keepRecent: 1 };

    it("gives the larger of usage and estimate", () => {
      assert.deepEqual(
        [null, 0, 55, 70].map((usage) => shouldCompact(sized(6, 35), usage, options)),
        [60, 60, 60, 70],
      );
    });

    it("is null up to and at the threshold", () => {
      assert.deepEqual(
        [null, 50, 51].map((usage) => shouldCompact(sized(6, 1), usage, options)),
        [null, null, 51],
      );
    });

    it("is null for a short history, however large", () => {
      assert.equal(shouldCompact(sized(5, 3500), 9000, options), null);
    });

    it("defaults to half of a million tokens and twenty messages", () => {
      assert.equal(shouldCompact(sized(20, 1), 500_001), 500_001);
      assert.equal(shouldCompact(sized(20, 1), 500_000, {}), null);
      assert.equal(shouldCompact(sized(19, 1), 900_000, {}), null);
    });

    it("refuses a usage that is no number", () => {
      for (const usage of [Number.NaN, "70"]) assert.throws(() => shouldCompact([], usage), /lastPromptTokens/);
    });
  });

  describe("compactHistory", () => {
    it("gives the system messages, the wrapped summary and the recent messages, and changes nothing", async () => {
      const history = [SYSTEM, SYSTEM, ...exchange(0, RULE), ...exchanges(6)];
      const before = structuredClone(history);
      const given = [];
      const result = await compactHistory(history, undefined, async (older) => given.push(older) && PROSE);
      assert.deepEqual([given, history], [[history.slice(2, -16)], before]);
      assert.deepEqual(result.toSpliced(2, 1), [SYSTEM, SYSTEM, ...history.slice(-16)]);
      assert.equal(result.at(-1), history.at(-1));
      const { role, content } = result[2];
      assert.equal(role, "user");
      assert.match(content, /^<previous-context-summary>\n.*\n<\/previous-context-summary>$/s);
      assert.ok(content.includes(PROSE) && content.includes(RULE));
    });

    it("widens the tail to the start of a step", async () => {
      const history = exchanges(3);
      assert.deepEqual((await compactHistory(history, { keepRecent: 1 }, () => PROSE)).slice(1), history.slice(-3));
    });

    it("keeps no tail on request, but for a call that waits for its result", async () => {
      const history = exchanges(3);
      assert.equal((await compactHistory(history, { keepRecent: 0 }, () => PROSE)).length, 1);
      const waiting = await compactHistory(history.slice(0, -2), { keepRecent: 0 }, () => PROSE);
      assert.deepEqual(waiting.slice(1), [history.at(-3)]);
    });

    it("gives a copy when nothing is older", async () => {
      const compacted = await compactHistory(exchanges(7), {}, () => PROSE);
      for (const history of [[], [SYSTEM], [SYSTEM, ...exchanges(4)], compacted]) {
        const result = await compactHistory(history, {}, unused);
        assert.deepEqual(result, history);
        assert.notEqual(result, history);
      }
    });

    it("keeps one summary, and a rule word for word, through five folds", async () => {
      let history = [SYSTEM, ...exchange(0, RULE)];
      for (let round = 1; round <= 5; round++) {
        history = await compactHistory([...history, ...exchanges(3, round * 10)], { keepRecent: 2 }, () => PROSE);
        assert.equal(history.length, 6);
        assert.ok(history[1].content.includes(`- User, turn 1: ${RULE}\n`));
        assert.equal(history[1].content.split("<previous-context-summary>").length, 2);
      }
    });

    it("rejects with what summarize threw", async () => {
      const error = new Error("The provider is down.");
      const failing = compactHistory(exchanges(7), {}, () => Promise.reject(error));
      await assert.rejects(failing, (thrown) => thrown === error);
    });

    it("rejects a failing summary with its findings, even if lossy ones are allowed", async () => {
      for (const prose of [
        "",
        undefined,
        "Done.",
        "I am sorry, but I cannot help with summarising this conversation.",
      ]) {
        await assert.rejects(
          compactHistory(exchanges(7), { allowLossy: true }, () => prose),
          ({ message, cause }) => cause.verdict === "fail" && message.includes(cause.findings[0].message),
        );
      }
    });

    it("keeps every prompt of a chat whose replies are shorter than its prompts", async () => {
      for (const turns of [12, 100]) {
        const prompts = Array.from({ length: turns }, (_, till) => `Why does till ${till} show the wrong total, then?`);
        const history = prompts.flatMap((prompt) => [
          user(prompt),
          assistant("It rounds each line of the till logs first."),
        ]);
        const prose = "The user asked why the tills show the wrong total. Each of them rounds each line first.";
        const [{ content }] = await compactHistory(history, { keepRecent: 1 }, () => prose);
        for (const prompt of prompts.slice(0, -1)) assert.ok(content.includes(prompt), prompt);
        assert.deepEqual(content.match(/\[…\].*/g), ["[…] from line 2"]);
      }
    });

    it("takes a lossy summary only with allowLossy", async () => {
      const history = Array.from({ length: 500 }, (_, till) => [
        user(`Why does till ${till} show the wrong total? It is the one by shelf ${till * 7} of the market hall.`),
        assistant("I read the till logs: each line is rounded before the lines are added up."),
      ]).flat();
      await assert.rejects(
        compactHistory(history, {}, () => PROSE),
        ({ cause }) => cause.verdict === "lossy",
      );
      assert.equal((await compactHistory(history, { allowLossy: true }, () => PROSE)).length, 17);
    });

    it("takes no doubt, even with allowLossy", async () => {
      const doubted = `${PROSE} The user said “move all of the tills to the basement before the inspection”.`;
      await assert.rejects(
        compactHistory(exchanges(7), { allowLossy: true }, () => doubted),
        ({ cause }) => cause.verdict === "lossy" && cause.findings.some(({ check }) => check !== "missing-fact"),
      );
    });

    it("refuses a summarize that is no function, or gives no string", async () => {
      await assert.rejects(compactHistory(exchanges(7), {}), /must be a function/);
      await assert.rejects(
        compactHistory(exchanges(7), {}, () => ({ text: PROSE })),
        /must resolve to a string/,
      );
    });
  });

  describe("checkSummary", () => {
    const history = [SYSTEM, ...exchange(1), ...exchange(2, RULE)];
    const whole = `${PROSE} The user asked “${history[1].content}” and said “${RULE}”.`;

    it("passes a summary that has the person's words", () => {
      assert.deepEqual(checkSummary(history, whole), { verdict: "pass", findings: [] });
    });

    it("calls one lossy that lacks a rule, and names the rule", () => {
      const { verdict, findings } = checkSummary(history, whole.replace(` and said “${RULE}”`, ""));
      assert.equal(verdict, "lossy");
      assert.deepEqual(findings, [{ check: "missing-fact", severity: "warning", message: findings[0].message }]);
      assert.ok(findings[0].message.includes(RULE));
    });

    it("fails an empty one, and doubts one that invents a change", () => {
      assert.equal(checkSummary(history, "").verdict, "fail");
      const { verdict, findings } = checkSummary(
        history,
        `${whole} The assistant edited src/payroll/wages.js to fix it.`,
      );
      assert.equal(verdict, "lossy");
      assert.deepEqual(findings, [{ check: "invented-file", severity: "warning", message: findings[0].message }]);
    });

    it("refuses a summary that is no string", () => {
      assert.throws(() => checkSummary(history, null), { name: "TypeError", message: /must be a string/ });
    });
  });
});
