// What the writers carry over a fold and an undo. The real agents judge the same in test/agents/parity.test.js.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { readPlanChange } from "../../../src/agents/claude-code/plan-file.ts";
import { joinReminders, readSetup } from "../../../src/agents/claude-code/setup.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { buildFold, fold, read, undo, undoOf, useScratch } from "./helpers.js";

describe("what a fold carries over", () => {
  const place = useScratch();

  it("gives Pi the sum of its system messages, in a second fold and an undo too", async () => {
    const built = writeSession("pi", place, turns(3));
    function patch(message) {
      const link = { id: built.newId(), parentId: built.records().at(-1).id };
      built.store([{ type: "message", ...link, message: { role: "system", content: "", ...message } }]);
    }
    function assertLead(sections, tools) {
      const { systemMessage } = built.records().at(-1);
      assert.deepEqual([systemMessage.sections.rules, systemMessage.sections.docs], sections);
      assert.deepEqual(systemMessage.toolsAdded.slice(-tools.length), tools);
    }
    patch({ sections: { rules: "Old.", docs: "Docs." }, toolsAdded: [{ name: "grep" }, { name: "find" }] });
    await fold(built, "Task 2");
    assertLead(["Old.", "Docs."], [{ name: "grep" }, { name: "find" }]);
    patch({ sections: { rules: "New.", docs: null }, toolsRemoved: [{ name: "find" }] });
    await fold(built, "Task 3");
    await undo(built);
    await undo(built);
    assertLead(["New.", undefined], [{ name: "grep" }]);
  });

  it("lists for Codex's reviewer the prompts of an older rollout, each once, and none that was taken back", async () => {
    const built = writeSession("codex-legacy", place, turns(4));
    built.store([{ type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 1 } }]);
    await fold(built, "Task 2");
    await fold(built.append([turn(5)]), "Task 5");
    await undo(built);
    const { payload } = built.records().findLast(({ type }) => type === "compacted");
    assert.deepEqual(
      payload.retained_context.user_messages.map(({ text }) => text),
      [1, 2, 3, 5].map((number) => turn(number).prompt),
    );
    assert.equal(payload.replacement_history_metadata.length, payload.replacement_history.length);
  });

  it("repeats the person's answers after each of our Codex checkpoints, once", async () => {
    const answer = { type: "verified_answer", call_id: "call_1", questions: [{ question: "Push?", answer: "No." }] };
    const built = writeSession("codex", place, turns(3)).store([{ type: "retained_context", payload: answer }]);
    await fold(built, "Task 2");
    const { append } = await undoOf(await read(built));
    assert.deepEqual(
      append.flatMap(({ type, payload }) => (type === "retained_context" ? payload : [])),
      [answer],
    );
  });

  it("drops signed thinking from Qwen Code's tail, and keeps what is unsigned", async () => {
    const built = writeSession("qwen-code", place, turns(2));
    const records = built.records();
    const thoughts = [
      { thought: true, text: "Signed.", thoughtSignature: "c2ln" },
      { thought: true, text: "Unsigned." },
    ];
    records.findLast(({ message }) => message?.role === "model").message.parts.unshift(...thoughts);
    writeFileSync(built.file, "");
    built.store(records);
    const written = JSON.stringify(await buildFold(await read(built), "Task 2"));
    assert.deepEqual([written.includes("Signed."), written.includes("Unsigned.")], [false, true]);
  });

  it("drops signed thinking from Cline's tail, and keeps what is unsigned", async () => {
    const built = writeSession("cline", place, turns(2));
    const transcript = JSON.parse(readFileSync(built.file, "utf8"));
    const thoughts = [
      { type: "thinking", thinking: "Signed.", signature: "c2ln" },
      { type: "thinking", thinking: "Unsigned." },
    ];
    transcript.messages.findLast(({ role }) => role === "assistant").content.unshift(...thoughts);
    writeFileSync(built.file, JSON.stringify(transcript));
    const { text } = await buildFold(await read(built), "Task 2");
    assert.deepEqual([text.includes("Signed."), text.includes("Unsigned.")], [false, true]);
  });
});

describe("Claude Code's set-up", () => {
  const remind = (type) => ({
    setup: readSetup({ type: "attachment", attachment: { type }, rendered: [{ content: type }] }),
  });

  it("restates the folded reminders, but not a mode that has ended since", () => {
    const links = ["environment", "date", "plan_mode", "skill_listing", "plan_mode_exit"].map(remind);
    assert.equal(joinReminders(links.slice(0, 4), 3), "environment\nplan_mode");
    assert.equal(joinReminders(links, 4), "environment\nskill_listing");
  });

  it("has the plan as an edit left it", () => {
    const edit = { originalFile: "Charge the fee.", oldString: "the fee", newString: "$&1" };
    assert.equal(readPlanChange({ ...edit, filePath: "/home/a/.claude/plans/fees.md" }).body, "Charge $&1.");
    assert.equal(readPlanChange({ ...edit, filePath: "/project/plans/fees.md" }), undefined);
  });
});
