import assert from "node:assert/strict";
import fc from "fast-check";
import { findAccountingFaults } from "../../support/accounting.js";
import { agent, bulk, call, edit, shell, summarise, user } from "../facts/support.js";

const REQUEST = user("Receipts show the wrong tax on takeaway bread. Find out why.");
const notice = (kind, name, content, more) => ({ role: "user", kind, name, content, ...more });
const IMAGE = { kind: "image", name: "till.png", mediaType: "image/png", bytes: 52_000 };
const rules = (topic, count) =>
  Array.from(
    { length: count },
    (_, n) => `${n + 1}. Check the ${topic} of ${"bread rolls cakes pies".split(" ")[n % 4]} in ${"x".repeat(n + 1)}.`,
  ).join("\n");

describe("every message before the cut", () => {
  const words = fc
    .array(
      fc.constantFrom("rye", "line 7:", ", line 3)", "`oat`", "“tax”", "\n", "\n\n", "- ", "```", "塩", "rateFor", "…"),
      { maxLength: 60, size: "max" },
    )
    .map((pieces) => `Note ${pieces.join(" ")}.`);
  const message = fc
    .tuple(fc.nat(12), words)
    .map(([kind, text]) =>
      [
        () => user(text),
        () => user("", { attachments: [IMAGE] }),
        () => agent(text),
        () => shell("./till.sh", text, { said: text.slice(0, 20) }),
        () => [edit("src/tax.js"), shell("npm test", "3 passed")],
        () => call("never_seen", { text }, text, { attachments: [IMAGE] }),
        () => call("Task", { description: "Audit", prompt: text }, text),
        () => ({ role: "tool", content: text, toolCallId: "lost" }),
        () => notice("unknown", "mystery", text),
        () => notice("notification", undefined, text),
        () => notice("instructions", text.slice(0, 9), text),
        () => notice(undefined, undefined, text),
        () => ({ ...agent(text), kind: "provider-error" }),
      ][kind](),
    );

  it("is quoted or pointed at, and every line fetches what it names, in a continued session too", () => {
    fc.assert(
      fc.property(fc.array(message, { maxLength: 40, size: "max" }), fc.nat(40), (messages, continuedAt) => {
        const all = [REQUEST, bulk(9000), messages].flat(3);
        const history = all.map((each, index) =>
          index < continuedAt
            ? { ...each, session: `s${index >> 4}`, line: 1 + (index % 16) }
            : { ...each, line: index - continuedAt + 1 },
        );
        const drafted = summarise(history);
        assert.deepEqual(findAccountingFaults(drafted.material.history, drafted), []);
        assert.deepEqual(drafted.judgement.findings, []);
      }),
      { seed: 19, numRuns: 80 },
    );
  });

  it("is named where it stood, as what it is", () => {
    const { summary } = summarise([
      REQUEST,
      bulk(),
      user("", { attachments: [IMAGE] }),
      notice("unknown", "mystery", '{"oven":3}'),
      { ...agent("Overloaded"), kind: "provider-error" },
      notice("resent", undefined, "Today is Monday."),
      call("Task", { description: "Audit the till", prompt: "Look." }, "The rate is fixed at 19."),
    ]);
    const lines = [
      "- Attached, line 4: image “till.png” (image/png, 52 kB)",
      '- Unknown record, line 5: “mystery” {"oven":3}',
      "- Provider's error, line 6: Overloaded",
      "- Tools, line 9: gave a subagent “Audit the till”",
      "- Report, line 9: “Audit the till”",
    ];
    assert.ok(summary.includes(lines.join("\n")), summary);
    assert.match(summary, /“Audit the till”, line 9: The rate is fixed at 19\./);
    assert.doesNotMatch(summary, /Monday/);
  });
});

describe("what the person typed", () => {
  const list = rules("price", 60);

  it("is whole, or the verdict is lossy", () => {
    const history = [user(list), bulk()];
    const [roomy, tight] = [undefined, 500].map((maxSummaryTokens) => summarise(history, { maxSummaryTokens }));
    assert.deepEqual([roomy.summary.includes(list), roomy.judgement.verdict], [true, "pass"]);
    assert.deepEqual([tight.items[0].fate, tight.judgement.verdict], ["shortened", "lossy"]);
  });

  it("may lose the middle of a marked paste, and nothing else", () => {
    const paste = Array.from({ length: 3000 }, (_, n) => `at oven.js:${n}`).join("\n");
    const { summary, judgement } = summarise([
      user(`${list}\n${paste}\nLeave the timer.`, { pastes: [paste] }),
      bulk(),
    ]);
    assert.deepEqual([summary.includes(list), judgement.verdict], [true, "pass"]);
    assert.match(summary, /shortened from line 1:.*\[… clipped …\].*Leave the timer\./s);
  });

  it("opens the summary if it is the request in hand, with the answer that followed", () => {
    const history = [
      REQUEST,
      bulk(),
      user("Now move the rates into a table."),
      agent("Shall I use CSV for the table of rates?"),
      user("yes"),
    ];
    assert.deepEqual(summarise(history).summary.split("\n").slice(1, 4), [
      "## Request in hand (recorded)",
      "- The user, in turn 2, line 4: “Now move the rates into a table.”",
      "- The user's last words, in turn 3, line 6, answering “Shall I use CSV for the table of rates?”: “yes”",
    ]);
    assert.match(
      summarise(history, { tail: [REQUEST] }).summary,
      /^.*\n.*\n- It is the user's newest message, which comes after/,
    );
  });
});

describe("instructions in force", () => {
  const skill = (text, more) => notice("instructions", "labels", text, more);
  const TICKET = rules("label", 20);

  it("are quoted whole as they were last loaded, or the verdict is lossy", () => {
    const history = [REQUEST, skill(rules("weight", 30)), bulk(), skill(rules("font", 30))];
    const { summary, judgement } = summarise(history);
    assert.deepEqual(
      [summary.includes(rules("font", 30)), summary.includes("weight"), judgement.verdict],
      [true, false, "pass"],
    );
    assert.match(summarise(history, { maxSummaryTokens: 300 }).judgement.findings[0].message, /^Instructions in force/);
  });

  it("lapse once the agent's own compaction has dropped them and a new turn has begun", () => {
    const compacted = [
      REQUEST,
      skill(TICKET),
      bulk(),
      { role: "user", content: "The till was mended.", isSummary: true },
    ];
    const { summary } = summarise([...compacted, user("Now the rolls."), bulk()]);
    assert.deepEqual([summary.includes(TICKET), summary.includes("- Instructions, line 2: “labels”")], [false, true]);
    assert.ok(summarise([...compacted, bulk()]).summary.includes(TICKET));
    const undone = compacted.with(-1, { ...compacted.at(-1), isUndone: true });
    assert.ok(summarise([...undone, user("Now the rolls."), bulk()]).summary.includes(TICKET));
  });

  it("are only named if the agent's own compaction puts them back", () => {
    const history = [REQUEST, skill(TICKET, { isRestored: true }), bulk()];
    const { summary, judgement } = summarise(history, { isAgentRestoring: true });
    assert.deepEqual([summary.includes(TICKET), judgement.verdict], [false, "pass"]);
    assert.ok(summarise(history).summary.includes(TICKET));
  });

  it("include the ticket or the attached document that a request pointed at, and no other", () => {
    const mustKeep = (...history) =>
      summarise([...history, bulk()]).facts.flatMap(({ kind, text }) => (kind === "instructions" ? text : []));
    const fetched = shell("gh issue view 412", TICKET);
    const attached = user("do this", { content: "Attached: /tmp/in/brief.txt\n\ndo this" });
    assert.deepEqual(mustKeep(user("Fix issue 412."), fetched), [TICKET]);
    assert.deepEqual(mustKeep(attached, shell("cat /tmp/in/brief.txt", TICKET)), [TICKET]);
    assert.deepEqual(mustKeep(user("Fix issue 41."), fetched), []);
    for (const [request, command] of [
      ["Fix issue #7.", "gh issue view 7"],
      ["Fix issue #77.", "gh api repos/shop/till/issues/77"],
      ["Do what SPEC.md says.", "head -200 SPEC.md"],
      ["Implement the spec.", "Get-Content SPEC.md"],
    ]) {
      assert.deepEqual(mustKeep(user(request), shell(command, TICKET)), [TICKET], command);
    }
    assert.deepEqual(mustKeep(user("Is v0.16.0 out?"), shell("gh release view v0.16.0", TICKET)), []);
    const code = [..."abcdefghijkl"].map((name) => `fn ${name}();`).join("\n");
    const mixed = `${TICKET.replaceAll("\n", " ")}\n${code}`;
    assert.deepEqual(mustKeep(attached, shell("cat /tmp/in/brief.txt", mixed)), [mixed]);
  });

  it("are carried on when only the summary is left, without its references to lines that are gone", () => {
    const first = summarise([REQUEST, skill(TICKET), bulk(), shell("ls"), shell("npm test", "3 passed")]).summary;
    const history = [{ role: "user", content: first, isSummary: true }, user("Now the rolls."), bulk()];
    const second = summarise(history, { material: { partial: true } });
    assert.ok(second.summary.includes(`“labels”, line 1:\n\`\`\`\n${TICKET}`));
    assert.deepEqual([findAccountingFaults(second.material.history, second), second.judgement.findings], [[], []]);
  });
});
