// Audits of sessions on disk, which hold more than their messages.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openSession } from "../../../src/agents/open.ts";
import { recordLabel } from "../../../src/core/record/hook-label.ts";
import { audit } from "../../../src/engine/propose/audit.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { useScratch } from "../agents/helpers.js";

const PROSE =
  "The user asked why several pages show the wrong total. The agent read the code and found that each line " +
  "is rounded before the lines are added up, so the total drifts by a cent.";

describe("the audit of a stored session", () => {
  const place = useScratch();
  const findingsOf = async ({ file }, pins) => audit((await openSession(file)).session, pins).at(-1).findings;
  const doubtsOf = async (built) =>
    (await findingsOf(built)).flatMap(({ check, message }) => (check === "missing-fact" ? [] : message));

  it("finds a name in the records' metadata, and a figure in their data", async () => {
    const built = writeSession("claude-code", place, turns(3));
    built.store([{ type: "pr-link", branch: "fix_rounding_drift", prNumber: 4817, uuid: "a1-7351-b2" }]);
    built.compact(`${PROSE} The branch is fix_rounding_drift. It has PR 4817. It has 7351 rows.`);
    assert.deepEqual(await doubtsOf(built), [
      'The history does not give the figure 7351. The summary says: "It has 7351 rows."',
    ]);
  });

  it("finds a name in a subagent's file", async () => {
    const built = writeSession("claude-code", place, turns(3)).compact(`${PROSE} The cause is in sumLedgerRows.`);
    assert.match((await doubtsOf(built))[0], /never mentions sumLedgerRows/);
    const folder = join(built.file.replace(/\.jsonl$/, ""), "subagents");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "agent-1.jsonl"), '{"text":"function sumLedgerRows() {}"}\n');
    assert.deepEqual(await doubtsOf(built), []);
  });

  for (const format of ["claude-code", "codex", "pi", "gemini-cli", "qwen-code", "copilot-cli"]) {
    it(`takes no summary of ${format} for a witness of another`, async () => {
      const summary = `${PROSE} The cause is in sumLedgerRows.`;
      const built = writeSession(format, place, turns(3)).compact(summary);
      built.append(turns(3, { from: 4 })).compact(`${summary} It is still open.`);
      assert.match((await doubtsOf(built)).join(), /never mentions sumLedgerRows/);
    });
  }

  it("holds a compaction in between to what it was given, and the newest to everything", async () => {
    const [kept, lost] = ["Never touch the migrations folder.", "Do not print receipts in colour."];
    const built = writeSession(
      "claude-code",
      place,
      [kept, lost].map((prompt, index) => ({ ...turn(index + 1), prompt })),
    );
    built
      .compact(`${PROSE} ${kept}`)
      .append(turns(2, { from: 3 }))
      .compact(`${PROSE} The cause is in sumLedgerRows.`);
    const rows = audit((await openSession(built.append(turns(2, { from: 5 })).compact(PROSE).file)).session);
    const named = rows.map(({ findings }) =>
      [kept, lost, "sumLedgerRows"].filter((text) => findings.some(({ message }) => message.includes(text))),
    );
    assert.deepEqual(named, [[lost], [kept, "sumLedgerRows"], [kept, lost]]);
  });

  it("knows a prompt that Copilot CLI keeps beside its summary", async () => {
    const prompt = "Quantities go in grams for this client";
    const built = writeSession("copilot-cli", place, [{ ...turn(1), prompt }, ...turns(2, { from: 2 })]);
    assert.deepEqual(await doubtsOf(built.compact(`${PROSE} The user said "${prompt}".`)), []);
  });

  it("misses no pin that the hook put back", async () => {
    const pins = [{ text: "Prices include tax.", time: 0 }];
    const missesPin = async (built) => (await findingsOf(built, pins)).some(({ message }) => /^A pin/.test(message));
    const built = writeSession("codex", place, turns(3)).compact(PROSE);
    assert.equal(await missesPin(built), true);
    const text = `<foldcheck-record>\n${recordLabel(1)}\n\n## Pinned\n- Prices include tax.\n</foldcheck-record>`;
    const payload = { type: "message", role: "developer", content: [{ type: "input_text", text }] };
    assert.equal(await missesPin(built.store([{ type: "response_item", payload }])), false);
  });
});
