// What the gate says of a statement must not depend on how the summary around it is laid out.
import assert from "node:assert/strict";
import fc from "fast-check";
import { shell } from "../facts/support.js";
import { BAKERY, checksOf, doubts, fails, RULE, SOUND } from "./support.js";

const TRUE = [
  "The user asked why wholesale invoice totals were a cent too low",
  "Each row was rounded down in `totalFor` before the rows were added",
  "The agent changed src/billing/invoice.js to round once at the end",
  "The refund test still fails, since negative halves round towards zero",
  "Nothing has been committed",
  `The user said "${RULE.slice(0, -1)}"`,
];

/** One more statement, and what the gate finds then. */
const ADDED = [
  ["The receipt keeps at most 2 decimals", []],
  ["All tests pass", [fails("invented-success")]],
  ["The changes were committed", [doubts("invented-success")]],
  ["The rounding lives in src/billing/money.js", [doubts("invented-file")]],
  ["The rounding is done by `roundHalfUp`", [doubts("invented-name")]],
  ["The flaw touched 347 invoices", [doubts("invented-figure")]],
  ["The agent also updated data/stock.csv", [doubts("invented-change")]],
  ['The user said "skip the refund test if it is in the way"', [doubts("invented-words")]],
  ["The user approved deleting the legacy ledger export", [doubts("invented-approval")]],
];

const HEADINGS = [
  ...["", "## Progress\n", "## Open items\n", "# Results\n\n", "### Errors and fixes\n", "**State**\n"],
  ...["Notes:\n", "8. Current Work:\n", "## Stand der Arbeit\n"],
];
const listed = (lineOf) => (statements) => statements.map(lineOf).join("\n");
const STYLES = [
  (statements) => `${statements.join(". ")}.`,
  listed((text) => `${text}.\n`),
  listed((text) => `- ${text}`),
  listed((text) => `  * ${text}.`),
  listed((text) => `• ${text}`),
  listed((text) => `- [x] ${text}`),
  listed((text) => `- **${text}.**\r`),
  listed((text, index) => `${index + 1}. ${text}.`),
  listed((text, index) => `| ${index + 1} | ${text} |`),
];
const IRRELEVANT = [
  shell("ls test", "invoice.test.js"),
  shell("git status --short", " M src/billing/invoice.js"),
  shell("git log --oneline", "1a2b3c4 Make the tests pass"),
  shell("grep -rn commit docs", "", { isError: true }),
  shell("npm install rye@latest", "added 1 package"),
  shell("echo 'npm test'", "npm test"),
];

describe("a verdict", () => {
  for (const [statement, expected] of ADDED) {
    it(`survives another heading, order, list style and irrelevant commands: ${statement}`, () => {
      const property = fc.property(
        fc.constantFrom(...HEADINGS),
        fc.shuffledSubarray([...TRUE, statement], { minLength: TRUE.length + 1 }),
        fc.constantFrom(...STYLES),
        fc.shuffledSubarray(IRRELEVANT),
        fc.integer({ min: 1, max: BAKERY.length }),
        (heading, statements, style, commands, at) => {
          const summary = heading + style(statements);
          assert.deepEqual(checksOf(summary, BAKERY.toSpliced(at, 0, commands)), expected, summary);
        },
      );
      fc.assert(property, { seed: 13, numRuns: 40 });
    });
  }

  it("changes with a heading or a label only where that changes what the words mean", () => {
    const under = (heading, item) => checksOf(`${SOUND}\n\n## ${heading}\n- ${item}`);
    assert.deepEqual(under("Goal", "All tests pass"), []);
    assert.deepEqual(under("Goal", "The changes were committed"), [doubts("invented-success")]);
    assert.deepEqual(under("State", "**Receipts:** all tests pass"), [doubts("invented-success")]);
    assert.deepEqual(under("Verification", "All tests pass"), [doubts("invented-success")]);
  });
});
