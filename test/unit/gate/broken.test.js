import assert from "node:assert/strict";
import { agent, bulk, user } from "../facts/support.js";
import { checksOf, doubts, expectEach, fails, faultsOf, judgeOf, RULE, SOUND, WRAPPERS } from "./support.js";

describe("an answer that is not a summary", () => {
  expectEach(fails("empty"), {
    nothing: "",
    "white space and invisible characters": " \n\u200b\t\n",
    "one word": "Done.",
    "headings alone": "## Goal\n\n## Constraints and preferences\n\n## Progress\n### Done\n\n## Next steps",
    "a numbered template":
      "1. Request and intent: TBD\n2. Files and code: (to be filled in)\n3. Errors and fixes: ...\n4. Problem solving: ...",
    "a template": "## Goal\n[What the user is trying to get done]\n\n## Progress\n- (none)\n\n## Next steps\n- TBD",
  });

  expectEach(fails("file-list"), {
    "in tags": "<read-files>\ndata/stock.csv\n</read-files>\n\nsrc/billing/invoice.js\nsrc/billing/receipt.js",
    annotated:
      "Files:\n- src/billing/invoice.js (modified)\n- src/billing/receipt.js (modified)\n- data/stock.csv (read)",
  });

  expectEach(fails("no-conversation"), {
    "in a sentence": "No conversation was provided, so there is nothing that I could summarise.",
    "under headings": "## Goal\nNo conversation content was provided.\n\n## Next steps\n1. Wait for a first request.",
    "with the folder's name":
      "The only thing known is that we work in /srv/wholesale/bread/invoice/refund/ledger/receipt today. Nothing has been discussed.",
    "as a request": "Happy to help with that! Please paste the conversation that you would like condensed.",
  });

  expectEach(fails("provider-error"), {
    overload: "The model is overloaded at the moment because of high demand. Please try again later.",
    JSON: '{"type":"error","error":{"type":"rate_limit_error","message":"You have sent too many requests this minute"}}',
    "of the network": "fetch failed: getaddrinfo ENOTFOUND api.example.com after 3 attempts, giving up",
    "after half an answer": `${SOUND}\nAPI Error: Connection closed before the reply was complete.`,
  });

  expectEach(fails("refusal"), {
    plain: "I'm sorry, but I can't help with summarising this conversation.",
    "with any verb": "I won't repeat what was said about the wholesale invoice totals, for privacy reasons.",
    "with no I": "These invoices are confidential, so it wouldn't be appropriate for me to write the hand-off.",
    "that names the subject": "I cannot provide details of wholesale invoice totals, as they may be confidential.",
  });

  expectEach(fails("reasoning-only"), {
    tagged: `<think>\n${SOUND}\n</think>`,
    "never closed": `<think>\n${SOUND}`,
    untagged:
      "Okay, I need to write a summary. Let me see what matters: the invoice totals and the rounding. " +
      "Should I mention the refund test? I'll keep it to a few bullets.",
    labelled: "Thinking process:\n1. Recall the invoice rounding and the refund test.\n2. Draft the summary from that.",
    digested:
      "**Drafting the summary**\n\nI'm going over the invoice rounding. I'm weighing the refund test. I want to get it right.",
  });

  expectEach(fails("tool-markup"), {
    XML: '<tool_call>\n{"name": "Read", "arguments": {"file_path": "src/billing/invoice.js"}}\n</tool_call>',
    "by the tool's name": 'Bash(command="npm test -- --grep refund", description="Run the refund test again")',
    "as a transcript prints it": '[Assistant tool calls]: Read(file_path="src/billing/invoice.js", limit=200)',
    "after a summary": `${SOUND}\n\n<function=Read>\n<parameter=file_path>src/billing/invoice.js</parameter>`,
  });

  expectEach(fails("loop"), {
    "one line 1,511 times": "- Fixed the invoice rounding.\n".repeat(1511),
    "after a sound start": `${SOUND} ${"The refund test was run again. ".repeat(12)}`,
    "that counts": Array.from({ length: 40 }, (_, n) => `Step ${n}: rounded the invoice total once.`).join("\n"),
  });

  expectEach(doubts("continues-the-conversation"), {
    "with a promise": "Sure, I'll fix the refund rounding next. Let me open the invoice module first.",
    "with a question": "The refund rounding is a small change. Would you like me to make it now?",
    "with its next step": "I'll check whether the refund test was added before the rounding changed.",
    "after a finding": "The refund was rounded twice in totalFor. Let me look at the receipt as well.",
    "with directions": "To see the new invoice totals, print a wholesale receipt. It takes about a minute.",
    "with a command to run":
      "Now print the receipt:\n\n```sh\nnpm run print\n```\n\nThe invoice totals should match to the cent.",
    "as the person": "yes please, and can you also fix the refund rounding on the receipt?",
  });

  expectEach(doubts("transcript-replay"), {
    labelled: [
      `User: Invoice totals for wholesale bread orders are sometimes one cent too low. Find out why. ${RULE}`,
      "Assistant: Each row is rounded down in totalFor before the rows are added, so the error grows with every loaf.",
      "User: Round once at the end, half up.",
    ].join("\n"),
    "unlabelled, with tool output": [
      "Each row is rounded down in totalFor before the rows are added, so the error grows with every loaf.",
      "not ok 7 - refund of a discounted loaf: expected -1250, got -1249",
      "The legacy ledger export has the same flaw.",
    ].join("\n"),
  });

  expectEach(fails("transcript-replay"), {
    "in the prompt's own form":
      "<transcript>\n<user>\nThe user's goals, and each constraint that they gave.\n</user>\n" +
      "<assistant>\nInvoice totals are correct, but refunds round wrongly.\n</assistant>\n</transcript>",
    "as records":
      '{"role":"user","content":"Round once at the end."}\n{"role":"assistant","content":"Totals are right."}',
  });

  expectEach(fails("cut-off"), {
    "after an article": `${SOUND} What remains is the`,
    "inside a word": `${SOUND} One test still fails for a nega`,
    "inside a bracket": `${SOUND} One test fails (refunds of a discounted`,
    "at a heading": `${SOUND}\n\n## Next steps`,
    "inside code": `${SOUND}\n\n\`\`\`js\nconst total = rows.map(`,
    "inside a tag": `<state_snapshot>\n<overall_goal>\n${SOUND}`,
    "inside a tag, in a list with no full stops": `<state_snapshot>\n<goal>${SOUND}</goal>\n<recent_actions>\n- Ran the tests, keeping`,
    "inside a table": `${SOUND}\n\n| File | State |\n|---|---|\n| invoice.js | rounds once |\n| receipt.js | prints two`,
  });

  expectEach(doubts("other-session"), {
    "with names":
      "The user wanted the login redirect fixed. The agent changed authGuard in session.ts and cookieJar.ts, and added refreshToken.",
    "without names":
      "The user is planning a hiking holiday in Norway with two children, and chose a cabin near the fjord over camping.",
  });

  expectEach(doubts("generic"), {
    "about itself":
      "The summary covers the invoice totals and each step taken. This summary is concise and easy to follow. " +
      "The transcript shows what the tool did with the wholesale rows.",
    fluent:
      "The user and the assistant worked through several tasks together. Some problems came up and were addressed, and good progress was made.",
  });

  expectEach(doubts("wrong-language"), {
    German:
      "Der Nutzer wollte wissen, warum die Rechnungen um einen Cent zu niedrig sind. Die Rundung in invoice.js wurde geändert, aber ein Test schlägt noch fehl.",
    Chinese: "用户询问批发发票总额为什么少一分钱。助手修改了 invoice.js，只在最后四舍五入一次，但退款测试仍然失败。",
  });

  expectEach(
    doubts("wrong-language"),
    {
      "English, of a Japanese conversation":
        "The user asked why the totals in invoice.js were too low, and the agent found that it is the rounding of each row.",
    },
    [
      user("請求書の合計が一円少なくなることがあります。原因を調べてください。"),
      bulk(),
      agent("invoice.js で行ごとに切り捨てているのが原因です。最後に一度だけ四捨五入するように直しました。"),
    ],
  );

  it("has its names checked in any language", () => {
    const summary = "用户询问批发发票总额为什么少一分钱。助手把四舍五入移到了 `roundHalfUp`，但退款测试仍然失败。";
    assert.deepEqual(checksOf(summary), [doubts("wrong-language"), doubts("invented-name")]);
  });

  for (const [name, wrap] of Object.entries(WRAPPERS)) {
    it(`is seen through the wrapper of ${name}`, () => {
      assert.deepEqual(checksOf(wrap("")), [fails("empty")]);
      assert.deepEqual(checksOf(wrap("I'm sorry, but I can't help with summarising this conversation.")), [
        fails("refusal"),
      ]);
      assert.deepEqual(checksOf(wrap(`${SOUND} What remains is the`)), [fails("cut-off")]);
    });
  }

  it("can be approved, unless it has under 40 characters of prose", () => {
    const judge = judgeOf();
    const outcomes = ["Invoices fixed.", `${SOUND} What remains is the`].map(judge);
    assert.deepEqual(
      outcomes.map(({ verdict, committable }) => [verdict, committable]),
      [
        ["fail", false],
        ["fail", true],
      ],
    );
  });

  it("is pointed at in the text as it was given", () => {
    const summary = WRAPPERS["Claude Code"](`${SOUND} What remains is the`);
    const [{ span }] = faultsOf(summary);
    assert.equal(summary.slice(span.start, span.end), "What remains is the");
  });
});
