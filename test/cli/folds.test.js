// What has to outlive fold after fold: the person's words, pins and edits.
import assert from "node:assert/strict";
import { join } from "node:path";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turn, turns, writeSession } from "../support/sessions/index.js";

const RULES = [
  "Quantities go in grams for this client",
  "The warehouse closes at 15:30 on Fridays, so cut-offs move with it.",
  "Rechnungen tragen die Kundennummer oben rechts.",
  "Les prix s’affichent avec une virgule.",
  "Los envíos a Canarias van sin IVA.",
  "Даты пишем в формате ДД.ММ.ГГГГ",
  "金額は税込みで表示します。",
  "优惠券按门店分开统计",
  "أسماء العملاء تبقى بالعربية",
  "Reviews appear after two days:\n- verified buyers first\n- then the rest",
];
const PROSE =
  "The user asked why several pages show the wrong total. The agent read the code and found that each line " +
  "is rounded before the lines are added up, so the total drifts by a cent.";

describe("repeated folds", () => {
  let scratch;
  beforeEach(() => {
    scratch = makeScratch();
  });
  afterEach(() => scratch.remove());

  const run = async (...args) => (await foldcheck(scratch, ...args, "--json")).json;
  const propose = (session, ...options) => run("compact", session.file, "--keep-turns", 0, ...options);
  async function fold(session, ...options) {
    const result = await propose(session, "--commit", ...options);
    assert.deepEqual([result.outcome, result.verdict], ["committed", "pass"], JSON.stringify(result.findings));
    return result.summary;
  }
  const count = (summary, text) => summary.split(text).length - 1;

  for (const format of ["claude-code", "pi", "codex", "gemini-cli", "qwen-code", "chat", "chat-array"]) {
    it(`keep ten rules, both kinds of pin and an edit through five folds of ${format}`, async () => {
      const ruled = RULES.map((prompt, index) => ({ ...turn(index + 1), prompt }));
      const session = writeSession(format, scratch, [turn(0), ...ruled]);
      const pins = ["The till's clock runs on UTC.", "Отчёт уходит в бухгалтерию."];
      await run("pin", session.file, pins[0]);
      await run("pin", session.file, pins[1], "--workspace");
      const edit = "Our staging shop is called heron.";
      const draft = (await propose(session)).summary.replace("\n\n## ", `\n${edit}\n\n## `);
      let summary = await fold(session, "--summary-file", scratch.write("edited.md", `${draft}\n`));
      assert.equal(summary, draft);

      for (let round = 2; round <= 5; round++) {
        session.append(turns(3, { from: round * 10, resultChars: 6000 }));
        summary = await fold(session);
        for (const text of [...RULES, ...pins, edit]) assert.ok(summary.includes(text), `fold ${round} lost ${text}`);
      }
      const places = RULES.map((rule) => summary.lastIndexOf(rule));
      assert.deepEqual(
        places,
        places.toSorted((a, b) => a - b),
      );
      const once = [...pins, edit, "<previous-context-summary>"];
      assert.deepEqual(
        once.filter((text) => count(summary, text) !== 1),
        [],
      );
    });
  }

  it("carry what a summary file added, until the person deletes it", async () => {
    const session = writeSession("pi", scratch, turns(4));
    const added = "Marketing launches its winter campaign next Tuesday.";
    await fold(session, "--summary-file", scratch.write("prose.md", `${PROSE} ${added}`));
    session.append(turns(4, { from: 5 }));
    const { summary } = await propose(session);
    assert.ok(summary.includes(`its author is unknown)\n- ${added}\n\n`), summary);
    assert.ok(!summary.includes("Added by the user"), summary);

    const shorter = scratch.write("edited.md", summary.replace(`- ${added}\n`, ""));
    assert.equal((await propose(session, "--summary-file", shorter, "--commit", "--force")).outcome, "committed");
    session.append(turns(4, { from: 9 }));
    assert.ok(!(await fold(session)).includes(added));
  });

  it("keep a restored fact, though the budget would drop it again", async () => {
    const session = writeSession("pi", scratch, [turn(1), { ...turn(2), prompt: RULES[1] }, ...turns(12, { from: 3 })]);
    const tight = ["--max-summary-tokens", 300];
    const { summary } = await propose(session, ...tight);
    assert.ok(!summary.includes(RULES[1]));
    const restored = scratch.write(
      "edited.md",
      summary.replace(/^- User, turn 1: Task.*\n/m, `$&- User, turn 2: ${RULES[1]}\n`),
    );
    await propose(session, ...tight, "--summary-file", restored, "--commit", "--force");
    for (const from of [20, 30, 40]) {
      session.append(turns(3, { from }));
      const result = await propose(session, ...tight, "--commit", "--force");
      assert.deepEqual([result.outcome, count(result.summary, RULES[1])], ["committed", 1], result.summary);
      assert.ok(!result.findings.some(({ message }) => message.includes(RULES[1])));
    }
  });

  it("get back what the agent's own compaction lost", async () => {
    const session = writeSession("claude-code", scratch, [turn(1), { ...turn(2), prompt: RULES[0] }]);
    session.compact("Done.").append(turns(3, { from: 3 }));
    assert.ok((await fold(session)).includes(RULES[0]));
  });

  it("give a pin to its own session or workspace alone, until it is removed", async () => {
    const [first, second] = [1, 2].map((number) => writeSession("pi", scratch, turns(3), { number }));
    const elsewhere = writeSession("pi", { ...scratch, workspace: join(scratch.root, "other") }, turns(3), {
      number: 3,
    });
    await run("pin", first.file, "Only here.");
    await run("pin", first.file, "All over the shop.", "--workspace");
    const pinsIn = async (session) => (await propose(session)).summary.match(/Only here|All over the shop/g) ?? [];
    assert.deepEqual(await Promise.all([first, second, elsewhere].map(pinsIn)), [
      ["All over the shop", "Only here"],
      ["All over the shop"],
      [],
    ]);
    await run("pin", second.file, "All over the shop.", "--remove");
    assert.deepEqual(await run("pin", first.file), [{ text: "Only here.", scope: "session" }]);
  });
});
