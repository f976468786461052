import { agent, bulk, edit, user } from "../facts/support.js";
import { expectEach, followedBy, RULE, SOUND, WRAPPERS } from "./support.js";

describe("a sound summary", () => {
  expectEach(null, {
    "a paragraph": SOUND,
    "one line with no full stop": "Invoice rounding fixed for wholesale orders; refund test still red",
    "terse notes":
      "- totals a cent low: rows rounded down\n- now rounds once, half up\n- refund test fails\n- next: negative halves",
    "headings with empty sections": `## Goal\n${SOUND}\n\n## Blocked\n- (none)\n\n## Next steps\n1. Make the refund test pass`,
    "a table":
      "| Topic | State |\n|---|---|\n| Wholesale invoice rounding | fixed |\n| Refund of a discounted loaf | one cent off |",
    JSON: JSON.stringify({ goal: "Fix wholesale invoice totals", open: ["The refund test fails"] }, null, 2),
    "one that quotes an error": `${SOUND} The run ends with "not ok 7 - refund of a discounted loaf: expected -1250, got -1249".`,
    "one that holds code": `${SOUND}\n\n\`\`\`js\nconst totalFor = (rows) => Math.round(sum(rows));\n\`\`\``,
    "one inside a fence": `\`\`\`markdown\n${SOUND}\n\`\`\``,
    "one after reasoning": `<think>\nI need to write a summary. Let me see.\n</think>\n${SOUND}`,
    "one that forgets to close its outermost tag": `<summary>\n${SOUND}`,
    "one that ends on a quotation": `${SOUND} The agent's last words were "The legacy ledger export has the same flaw"`,
    "one that ends on a code span": `${SOUND} The failing command is \`npm test\``,
    "one that shortens a quotation": `${SOUND} The user said: "Round once at the end [the plan] ... Keep at most 2 decimals".`,
    "one that denies a commit": `${SOUND} The agent committed nothing.`,
    "one after an analysis":
      "Let me go through it in order.\n\n1. Primary request:\nFix the rounding of wholesale invoice totals.",
    "one between pleasantries": `Sure! Here is the summary:\n\n${SOUND}\n\nLet me know if you need more.`,
    "one in the first person":
      "You asked why invoice totals were a cent low. I found that each row was rounded down, and moved the rounding to the end.",
    "one that ends on its next step":
      "I was asked why invoice totals were a cent low, and fixed the rounding. I'll fix refunds next.",
    "one that quotes the person": `${SOUND} The user said: "${RULE}"`,
    "one that rewords the person": `${SOUND} The user insisted that the migrations must never be edited.`,
    "one that lists the person's rules": `${SOUND}\n\n## User instructions\n- Leave the migrations folder alone.\n- Receipts show two decimals at most.`,
    "one that says what is unanswered": `${SOUND} The user has not yet approved deleting the legacy ledger export.`,
    "one that proposes a new file": `${SOUND} Next, the rounding could move to src/billing/money.js.`,
    "one that hopes for success": `${SOUND} Once the tests pass, the work should be committed.`,
    "one that gives a runner's tally": `${SOUND} The agent reran the tests: 1 failed, 11 passed.`,
    "one that says what done means": `${SOUND} Done means that refunds are exact and the tests pass.`,
    "one that says which tests pass": `${SOUND} Most tests pass. Wholesale tests pass; refund test red.`,
    "one that denies a list of deeds": `${SOUND} Nothing is committed, pushed or merged.`,
    "one that gives a fraction": `${SOUND} So far 11 of 12 tests pass.`,
    "one that opens like a refusal":
      "I can't recommend keeping the legacy ledger export. It has the flaw that made wholesale invoice totals a cent " +
      "low: each row of bread was rounded down. The receipt is fixed, but refunds with negative halves are not.",
    "one that counts a partial success": `${SOUND} 11 tests passed and 1 failed. Nothing was committed.`,
  });

  expectEach(
    null,
    Object.fromEntries(Object.entries(WRAPPERS).map(([name, wrap]) => [`the wrapper of ${name}`, wrap(SOUND)])),
  );

  expectEach(
    null,
    {
      "one that opens with a provider's error":
        "Error 429: rate limit exceeded. The uploader hit this every night, so the user asked for retries, and uploader.py now backs off exponentially.",
      "a note on work on such an error": "Added retries to the nightly uploader for the rate limit",
      "one that mentions tool markup":
        "The user wanted the uploader to retry on a rate limit. The agent added backoff, and noted that `<tool_call>` tags leak into its log.",
      "one that reports a refusal":
        "The user asked for retries in the uploader, which now backs off. The agent said that it cannot help with evading the quota.",
    },
    [
      user("The nightly uploader dies with Error 429: rate limit exceeded. Add retries, or get around the quota."),
      bulk(),
      edit("uploader.py"),
      agent(
        "It now backs off exponentially. I can't help with evading the quota. Also, <tool_call> tags leak into the log.",
      ),
    ],
  );

  expectEach(
    null,
    { "one that names a state in code": `${SOUND} An order goes \`base → committed\` when it is paid.` },
    followedBy(agent("An order is base until it is paid, and then its status reads committed.")),
  );

  const languages = {
    German: [
      "Die nächtliche Sicherung bricht seit Montag ab. Bitte finde die Ursache, aber lösche keine alten Archive.",
      "Die Platte ist voll, weil die Archive nicht mehr komprimiert werden. Ich habe die Kompression eingeschaltet.",
      "Die Sicherung brach ab, weil die Platte voll war. Die Kompression ist wieder an. Alte Archive dürfen nicht gelöscht werden.",
    ],
    Japanese: [
      "夜間のバックアップが月曜日から失敗しています。原因を調べてください。古いアーカイブは消さないでください。",
      "圧縮が無効になっていたため、ディスクが満杯でした。圧縮を有効にしました。",
      "夜間バックアップの失敗は、圧縮が無効でディスクが満杯になったことが原因だった。圧縮を有効に戻した。古いアーカイブは消さない。",
    ],
    Russian: [
      "Ночное резервное копирование падает с понедельника. Найди причину, но не удаляй старые архивы.",
      "Диск заполнен, потому что архивы больше не сжимаются. Я снова включил сжатие.",
      "Резервное копирование падало из-за заполненного диска. Сжатие снова включено. Старые архивы удалять нельзя.",
    ],
  };
  for (const [name, [asked, answered, summary]] of Object.entries(languages)) {
    expectEach(null, { [`${name}, like its conversation`]: summary }, [user(asked), bulk(), agent(answered)]);
  }

  expectEach(
    null,
    {
      "the language that the person asked for":
        "El usuario quería saber por qué falla la copia nocturna. El disco estaba lleno, y la compresión se activó de nuevo en backup.sh.",
    },
    [
      user("The nightly backup fails. Find the cause, and write all of your notes in Spanish."),
      bulk(),
      edit("backup.sh"),
      agent("The disk was full, so I turned compression back on in backup.sh."),
    ],
  );
});
