import assert from "node:assert/strict";
import { NO_EDITS } from "../../../src/core/summary/item.ts";
import { agent, bulk, call, edit, shell, summarise, user } from "../facts/support.js";

const SECRET = "hunter2-Rye-9981";
const request = (n) => `Shelf ${n} holds tray T${n * 3}, and its labels take font F${n * 11} from now on.`;
const work = (turns) => [
  ...Array.from({ length: turns }, (_, n) => [
    user(request(n)),
    edit(`/home/baker/projects/corner-bakery/shelves/shelf-${n}.js`),
    agent(`The labels of shelf ${n} were too wide. The template had a fixed margin.`),
  ]),
  call("TodoWrite", { todos: [{ content: "Print a trial sheet", status: "in_progress" }] }),
  bulk(9000),
];
const withEdits = (history, edits, options) => summarise(history, { edits: { ...NO_EDITS, ...edits }, ...options });

describe("what the person keeps", () => {
  for (const maxSummaryTokens of [150, 400, 900]) {
    it(`turns a lossy summary of ${maxSummaryTokens} tokens into a passing one, each turn once and in order`, () => {
      const { judgement } = summarise(work(40), { maxSummaryTokens });
      assert.equal(judgement.verdict, "lossy");
      const kept = judgement.findings.map(({ factId }) => factId);
      const restored = withEdits(work(40), { kept }, { maxSummaryTokens });
      assert.deepEqual(restored.judgement.findings, []);
      assert.deepEqual(
        restored.summary.match(/(?<=^- User, turn \d+: ).*/gm),
        Array.from({ length: 40 }, (_, n) => request(n)),
      );
      assert.doesNotMatch(restored.summary, /Others were left out/);
    });
  }

  it("is quoted whole whatever the budget, and marked if the file changed since", () => {
    const text = Array.from({ length: 400 }, (_, n) => `const rate${n} = ${n};`).join("\n");
    const history = [user(request(0)), call("Read", { file_path: "rates.js" }, text), edit("rates.js"), bulk()];
    const { summary, items, judgement } = withEdits(history, { kept: ["e2"] }, { maxSummaryTokens: 300 });
    const { fate, span } = items.find(({ id }) => id === "e2");
    assert.deepEqual([fate, judgement.verdict], ["quoted", "pass"]);
    assert.match(summary.slice(span.start, span.end), /^- Output, line 3, read rates.js; may be outdated .*line 4/);
    assert.equal(summary.split(text).length, 2);
  });
});

describe("what the person drops", () => {
  const history = [
    user(request(0)),
    bulk(),
    shell("./stock.sh", "spelt: 41"),
    agent("Spelt is low."),
    user(request(1)),
  ];

  it("is only pointed at", () => {
    const { summary, items, judgement } = withEdits(history, { dropped: ["e4", "e5"] });
    assert.doesNotMatch(summary, /spelt: 41|Spelt is low/);
    assert.match(summary, /\[…\] from line 6/);
    assert.deepEqual([items[4].fate, items[5].fate, judgement.verdict], ["pointed", "pointed", "pass"]);
  });

  it("needs approval if it must be kept, but only in the fold in which it is dropped", () => {
    const now = withEdits(history, { dropped: ["e6"] });
    const later = summarise(history, { material: { dropped: ["e6"] } });
    assert.deepEqual([now.judgement.verdict, later.judgement.verdict], ["lossy", "pass"]);
    for (const { summary } of [now, later]) assert.doesNotMatch(summary, /Shelf 1/);
    assert.ok(withEdits(history, { kept: ["e6"] }, { material: { dropped: ["e6"] } }).summary.includes(request(1)));
  });
});

describe("what the person strikes out", () => {
  const history = [
    user(`Log in to the till with ${SECRET} and find out why the receipts are wrong.`),
    bulk(),
    // A line of steps cuts the command short in the middle of the passage.
    shell(`npm test -- ${"-v ".repeat(22)}${SECRET}`, `Logged in with ${SECRET}\n3 passed`),
    agent(`I used ${SECRET}. The receipts round each line.`),
  ];

  it("can be of any length", () => {
    const dump = Array.from({ length: 4000 }, (_, n) => `till_${n} has the code C${n * 7}.`).join("\n");
    const { summary } = withEdits([...history, shell("cat codes", `Codes:\n${dump}`)], { struck: [dump] });
    assert.match(summary, /Codes:\n\[… struck out …\]\n```/);
  });

  it("leaves no piece anywhere, in this fold or a later one", () => {
    const prose = `The user asked why the receipts of the till are wrong, and gave ${SECRET} to log in.`;
    const now = withEdits(history, { struck: [SECRET] }, { prose });
    const later = summarise(history, { material: { struck: [SECRET], notes: [`It is ${SECRET}.`] } });
    for (const { summary } of [now, later]) assert.doesNotMatch(summary, /hunter/);
    assert.deepEqual(
      now.judgement.findings.map(({ check }) => check),
      ["missing-fact"],
    );
    assert.deepEqual(later.judgement.findings, []);
  });
});

describe("what is written into a whole summary", () => {
  const red = shell("npm test", "Exit code 1\n2 failed, 46 passed", { isError: true });
  const history = [...work(2), red, agent("Two tests fail:\n\n- rounding\n- margins")];
  const CLAIM = "Everything is committed and pushed, and all 48 tests pass.";
  const { summary, judge, judgement } = summarise(history);

  for (const [where, pattern, added] of [
    ["under State", /^## State.*/m, `\n- ${CLAIM}`],
    ["to a reply", /fixed margin\.$/m, ` ${CLAIM}`],
    ["to a reply of several lines", /^- margins/m, `\n\n${CLAIM}`],
    ["to a reply's label", /^- Agent, turn 2:$/m, ` ${CLAIM}`],
    ["as a reply", /^## Conversation.*/m, `\n- Agent, turn 1: ${CLAIM}`],
    ["to a line of steps", /^- Tools.*/m, `. ${CLAIM}`],
    ["to the working set", /^rye,4.*/m, `\n${CLAIM}`],
    ["as a task", /^## Open tasks.*/m, `\n- ${CLAIM}`],
  ]) {
    it(`is checked as prose if it is added ${where}`, () => {
      const edited = summary.replace(pattern, (found) => found + added);
      const { verdict, findings } = judge(edited);
      assert.deepEqual([judgement.verdict, verdict === "pass"], ["pass", false]);
      assert.ok(edited.slice(findings[0].span.start, findings[0].span.end).includes(CLAIM));
    });
  }

  it("is caught if it changes a recorded ending", () => {
    const edited = summary.replace(/(Last test run, line \d+): failed[^.;]*/, "$1: passed");
    assert.deepEqual([edited === summary, judge(edited).verdict === "pass"], [false, false]);
  });

  it("passes if it claims nothing false, and if sentences are only deleted", () => {
    assert.deepEqual(judge(summary.replace("fixed margin.", "fixed margin. Ask before printing.")).findings, []);
    assert.deepEqual(judge(summary.replace("The labels of shelf 0 were too wide. ", "")).findings, []);
  });

  it("is checked as prose if it is the person's own, which follows the opening as it was written", () => {
    const own = "Print on Monday.\nCheck twice.\nCheck twice.";
    assert.match(withEdits(history, { prose: own }).summary, new RegExp(`”\n\nThe user adds:\n${own}\n\n## `));
    assert.notEqual(withEdits(history, { prose: CLAIM }).judgement.verdict, "pass");
  });
});
