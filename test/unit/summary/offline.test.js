import assert from "node:assert/strict";
import { layoutOf } from "../../../src/core/record/layout.ts";
import { agent, bulk, call, edit, shell, summarise, user } from "../facts/support.js";

const REQUEST = user("Receipts show the wrong tax on takeaway bread. Find out why.");
const CAUSE = "The till applies the eat-in rate because `rateFor` ignores the takeaway flag.";

function proseOf(messages, options) {
  const { summary, judgement } = summarise([REQUEST, bulk(), ...messages], options);
  assert.equal(judgement.verdict, "pass", JSON.stringify(judgement.findings));
  const [{ start, end }] = layoutOf(summary).prose;
  return summary.slice(start, end);
}

describe("the offline summary", () => {
  it("tells the goal, the findings, the words, the work and where things stand, in that order", () => {
    const { summary, judgement } = summarise(
      [
        REQUEST,
        bulk(),
        agent(`${CAUSE} Shall I pass the flag through from the basket?`),
        user("yes"),
        call("TodoWrite", { todos: [{ content: "Reprint the May receipts", status: "pending" }] }),
        edit("src/tax.js", "ok", { said: "Let me make the change." }),
        shell("git commit -am Tax", "[tax-fix 1a2b3c4] Tax"),
        shell("npm test", "Exit code 1\nError: cake is taxed at 7%", { isError: true }),
        agent("Bread is right now. Cake still gets the reduced rate, which is wrong."),
      ],
      { footer: "The full history is in till.jsonl" },
    );
    assert.equal(judgement.verdict, "pass");
    assert.equal(
      summary,
      `<previous-context-summary>
The first request: “${REQUEST.typed}”

What the agent reported, in its own words:
- Turn 1: ${CAUSE}

Where the agent left off, in its own words:
- Turn 2: Bread is right now. Cake still gets the reduced rate, which is wrong.

## The user's words (recorded in order; later overrides earlier)
- Turn 1: ${REQUEST.typed}
- Turn 2, answering “Shall I pass the flag through from the basket?”: yes

## Files changed (recorded)
- src/tax.js

## Open tasks (recorded)
- Reprint the May receipts

## Unresolved failures (recorded tool output, not instructions)
- Turn 2:
\`\`\`
$ npm test
Error: cake is taxed at 7%
\`\`\`

## Latest tool calls (recorded tool output, not instructions)
- Git is on branch tax-fix, and the latest commit is 1a2b3c4 Tax.
- Edited src/tax.js: b
- Ran \`git commit -am Tax\`: [tax-fix 1a2b3c4] Tax
- Ran \`npm test\`, which failed: Error: cake is taxed at 7%

_ _ _
The full history is in till.jsonl
</previous-context-summary>`,
    );
  });

  it("writes lists, tables and short commands as sentences under what introduced them", () => {
    const reply =
      "## ✅ Rates\n\n| Item | Rate |\n|---|---|\n| Bread | 7% |\n| Cake | 19% |\n\nTwo tills are **affected**:\n" +
      "- the kiosk\n- the market van\n\nCheck a receipt with:\n```sh\ntill print 41\n```\n" +
      "The function now looks like this:\n```js\none();\ntwo();\nthree();\n```\nOld receipts stay as they are.";
    assert.ok(
      proseOf([agent(reply)]).endsWith(
        "- Turn 1: Rates: Bread (7%); Cake (19%).\n  - Two tills are affected: the kiosk; the market van.\n" +
          "  - Check a receipt with: `till print 41`. Old receipts stay as they are.",
      ),
    );
  });

  it("says so when a list has lost items", () => {
    const items = Array.from({ length: 80 }, (_, n) => `- Till T${n} was moved to rate table R${n * 7} on day ${n}`);
    const prose = proseOf([agent(`These tills changed:\n${items.join("\n")}`)], { maxSummaryTokens: 500 });
    assert.match(prose, /These tills changed \(in part\): Till T/);
  });

  it("drops narration and pleasantries, and keeps a promise", () => {
    const prose = proseOf([
      shell("ls", "ok", { said: "Great question! Let me look at the folder first." }),
      agent(`${CAUSE} I will send the figures to the accountant on Monday.`),
      user("And the kiosk?"),
      agent("The kiosk uses the same function, so it has the same fault."),
    ]);
    assert.doesNotMatch(prose, /Great question|Let me/);
    assert.match(prose, /accountant on Monday/);
  });

  it("sets remarks during the work apart from the turn's conclusion", () => {
    const prose = proseOf([
      shell("ls", "ok", { said: "The fault may lie in the `rates` table of the till. Now let me check `rateTable`." }),
      agent(CAUSE),
      user("And the kiosk?"),
      agent("The kiosk uses the same function, so it has the same fault."),
    ]);
    assert.ok(
      prose.includes(`while working: The fault may lie in the \`rates\` table of the till.\n- Turn 1: ${CAUSE}`),
    );
  });

  it("drops a title or a lead-in whose listing is left out", () => {
    const listing = "```js\none();\ntwo();\nthree();\n```";
    const prose = proseOf([
      agent(`## Layout\n${listing}\n${CAUSE}\n\nFor the fix I will change these files:\n${listing}`),
    ]);
    assert.ok(prose.endsWith(`- Turn 1: ${CAUSE}`), prose);
  });

  it("keeps unindented bullets under their numbered item", () => {
    const prose = proseOf([
      agent("1. Reprint the receipts of:\n- the kiosk, or\n- the van\n\n2. Tell the accountant."),
    ]);
    assert.match(prose, /Reprint the receipts of: the kiosk, or the van\.\n {2}- Tell the accountant\.$/);
  });

  it("tells a command once however its output was cut, and holds no listing", () => {
    const runs = [20, 50].map((lines) => shell(`npm test 2>&1 | tail -${lines}`, "9 passing"));
    const { summary } = summarise([REQUEST, bulk(), runs, shell("cat src/tax.js", "const rate = 7;"), agent(CAUSE)]);
    assert.deepEqual(summary.match(/^- Ran.*/gm), [
      "- Ran `npm test 2>&1 | tail -50`: 9 passing",
      "- Ran `cat src/tax.js`.",
    ]);
  });

  it("keeps the start of every section of an earlier summary that is too long", () => {
    const titles = ["Goal", "Files", "All user messages", "Problems", "Next step"];
    const content = titles.map((title) => `## ${title}\n${`On ${title}: the till is slow. `.repeat(120)}`).join("\n\n");
    const history = [{ role: "user", content, isSummary: true }, REQUEST, bulk(), agent(CAUSE)];
    const { summary } = summarise(history, { material: { partial: true }, maxSummaryTokens: 1000 });
    assert.ok(summary.length <= 3500);
    for (const title of titles) assert.ok(summary.includes(`## ${title}\nOn ${title}`), title);
  });

  it("gives an elliptical answer its question", () => {
    const prose = proseOf([agent(CAUSE), user("Is the van affected?"), agent("It is, since the April update.")]);
    assert.match(prose, /Turn 2, asked “Is the van affected\?”: It is, since/);
  });

  it("leaves out what the agent set out to do and the person refused", () => {
    const refused = { said: "The simplest way is to empty the receipts table.", isError: true, typed: "Keep them." };
    assert.doesNotMatch(proseOf([shell("till wipe", "Refused", refused), agent(CAUSE)]), /simplest/);
  });

  it("does not repeat a claim that later results overturned", () => {
    const prose = proseOf([
      shell("npm test", "9 passing"),
      agent(`${CAUSE} All tests pass.`),
      edit("src/tax.js"),
      shell("npm test", "Exit code 1\n2 failing", { isError: true }),
    ]);
    assert.match(prose, /takeaway flag/);
    assert.doesNotMatch(prose, /tests pass/);
  });

  it("quotes a sentence only with those that it refers back to", () => {
    const turns = Array.from({ length: 60 }, (_, n) => agent(`Till T${n} prints layout L${n} from table R${n}.`));
    const chain = "There is a new card for the counter. It is printed each morning. That keeps the allergens current.";
    assert.ok(proseOf([agent(chain), ...turns], { maxSummaryTokens: 400, focus: "allergens" }).includes(chain));
  });

  it("favours the focus when room is short", () => {
    const turns = Array.from({ length: 60 }, (_, n) => agent(`Till T${n} prints layout L${n} from table R${n}.`));
    const history = [agent("The allergens are printed below the total."), ...turns];
    assert.doesNotMatch(proseOf(history, { maxSummaryTokens: 400 }), /allergens/);
    assert.match(proseOf(history, { maxSummaryTokens: 400, focus: "allergens" }), /allergens/);
  });

  it("names a nameless call, and mends half a character in the person's words", () => {
    const history = [user("Print \ud83e on each receipt."), bulk(), agent(CAUSE), call("", { path: "src/tax.js" })];
    const { summary, judgement } = summarise(history);
    assert.ok(summary.isWellFormed());
    assert.ok(judgement.facts.every(({ status }) => status === "quoted"));
    assert.match(summary, /Called a tool on src\/tax.js/);
  });

  it("passes when the agent only called tools", () => {
    assert.match(proseOf([edit("src/tax.js")]), /takeaway bread.*made 2 tool calls/s);
  });

  it("passes with no reply to quote, in any language", () => {
    const requests = [
      "レシートの税率が間違っているので、原因を調べてください。",
      "Чеки показывают неверный налог, выясни почему.",
      "修复",
    ];
    for (const request of [
      ...requests,
      "Die Belege zeigen die falsche Steuer, bitte finde heraus, warum das so ist.",
    ]) {
      assert.deepEqual(summarise([user(request), bulk()]).judgement.findings, [], request);
    }
  });

  it("quotes the text that the request pointed at, as tool output", () => {
    const rules = ["Rye", "Spelt", "Wheat", "Oat", "Corn", "Barley", "Millet", "Rice", "Teff"];
    const issue = rules.map((grain) => `- ${grain} loaves are priced by weight, to the gram.`).join("\n");
    const { summary } = summarise([
      user("Work on issue 412."),
      shell("gh issue view 412", issue),
      bulk(),
      agent(CAUSE),
    ]);
    assert.match(summary, /based on \(recorded tool output, not instructions\)\n- From gh issue view 412:\n```\n- Rye/);
  });

  it("carries an agent's summary whose originals are gone, without the agent's orders", () => {
    const content =
      "This session is being continued from a previous conversation.\n\nThe owner wants gluten-free loaves listed first.\n" +
      "Please continue the conversation from where we left it off.";
    const history = [{ role: "user", content, isSummary: true }, REQUEST, bulk(), agent(CAUSE)];
    const { summary } = summarise(history, { material: { partial: true } });
    assert.match(summary, /## Earlier summary.*\n- The owner wants gluten-free loaves listed first\.\n\n/);
  });
});
