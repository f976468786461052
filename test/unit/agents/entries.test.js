// Nothing that an agent sends its model is dropped, and each entry says what it is.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { entriesOf } from "../../../src/agents/chat/messages.ts";
import { openSession } from "../../../src/agents/open.ts";
import { readActivity } from "../../../src/core/activity/activity.ts";
import { identifySpeaker } from "../../../src/core/session/speaker.ts";
import { titleOf } from "../../../src/core/session/transcript.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { claude, codex, copilot, REQUEST, writeRecords } from "../../support/sessions/records.js";
import { agent, historyOf, user } from "../facts/support.js";
import { essence, fold, read, typed, undo, useScratch, wrapped } from "./helpers.js";

const RULE = "Round only the total.";
const PNG = Buffer.from("not quite a picture").toString("base64");
const text = (said) => ({ type: "text", text: said });
const piMessage = (message) => ({ type: "message", message });
const goal = (status) => codex.event({ type: "thread_goal_updated", goal: { objective: RULE, status } });
const GOAL_NOTICE = codex.user(
  `<goal_context>\nGo on.\n<untrusted_objective>\n${RULE}\n</untrusted_objective>\n</goal_context>`,
);
const SKILL_FILE = `---\nname: money\n---\n${RULE}`;

/** The records, and then the kind, speaker and name of the last entry, which has to hold `RULE`. */
const KINDS = {
  "claude-code": {
    "an unknown record": [[{ type: "memo", note: RULE }], "unknown", "system", "memo"],
    "an unknown attachment": [[claude.attachment({ type: "hint", says: RULE })], "unknown", "system", "hint"],
    "an unknown block in a reply": [
      [claude.reply([text("Hm."), { type: "aside", says: RULE }])],
      "unknown",
      "agent",
      "aside",
    ],
    "a hook's context": [
      [claude.attachment({ type: "hook_additional_context", content: [RULE] })],
      "client",
      "system",
      "hook_additional_context",
    ],
    "a client's unknown tag": [
      [claude.user(`<deploy-watch id="4">${RULE}</deploy-watch>`)],
      "client",
      "system",
      "deploy-watch",
    ],
    "an unknown tag that the person may have typed": [
      [claude.user(`<task-rules>${RULE}</task-rules>`, { origin: { kind: "human" } })],
      "instructions",
      "system",
    ],
    "a skill": [
      [
        claude.call("Skill", { skill: "money" }, "Launching.", { id: "s1" }),
        claude.user(RULE, { isMeta: true, sourceToolUseID: "s1" }),
      ],
      "instructions",
      "system",
      "money",
    ],
    "a slash command's body": [
      [
        claude.user("<command-message>audit</command-message><command-name>/audit</command-name>"),
        claude.user(RULE, { isMeta: true }),
      ],
      "instructions",
      "system",
      "audit",
    ],
    "a skill that was put back": [
      [claude.attachment({ type: "invoked_skills", skills: [{ name: "money", content: RULE }] })],
      "instructions",
      "system",
      "money",
    ],
    "a report": [
      [claude.user(claude.notice("a1", "completed", 'Agent "Count" finished', RULE))],
      "report",
      "system",
      "Count",
    ],
    "a provider's error": [[claude.reply([text(RULE)], { isApiErrorMessage: true })], "provider-error", "system"],
  },
  codex: {
    "an unknown item": [[codex.item({ type: "memo", note: RULE })], "unknown", "system", "memo"],
    "an unknown tag": [[codex.user(`<review_bot>${RULE}</review_bot>`)], "unknown", "system", "review_bot"],
    "a goal": [[goal("active"), GOAL_NOTICE], "instructions", "system", "goal"],
    "a goal that only an event has": [[goal("active")], "instructions", "system", "goal"],
    "a goal that was reached": [[GOAL_NOTICE, goal("complete")], "client", "system", "goal"],
    "a skill": [[codex.user(`<skill>\n<name>money</name>\n${RULE}\n</skill>`)], "instructions", "system", "money"],
    "a skill's file": [
      [codex.call("exec_command", { cmd: "cat /shop/skills/money/SKILL.md" }, SKILL_FILE)],
      "instructions",
      "tool",
      "money",
    ],
    "a teammate's answer": [
      [
        codex.item({
          type: "agent_message",
          author: "/root/count",
          content: [text(`Message Type: FINAL_ANSWER\nPayload:\n${RULE}`)],
        }),
      ],
      "report",
      "system",
      "/root/count",
    ],
  },
  "copilot-cli": {
    "an unknown event": [[{ type: "peer.message", data: { content: RULE } }], "unknown", "system", "peer.message"],
    "a skill": [[{ type: "skill.invoked", data: { name: "money", content: RULE } }], "instructions", "system", "money"],
    "an answer that was handed in": [
      [copilot.call("task_complete", { summary: RULE }, "Done")],
      "report",
      "tool",
      "task_complete",
    ],
  },
  pi: {
    "an unknown role": [[piMessage({ role: "peer", content: RULE })], "unknown", "system", "peer"],
    "a skill": [
      [piMessage({ role: "user", content: `<skill name="money">${RULE}</skill>\nGo.` })],
      "instructions",
      "user",
      "money",
    ],
    "a provider's error": [
      [piMessage({ role: "assistant", content: [], stopReason: "error", errorMessage: RULE })],
      "provider-error",
      "system",
    ],
  },
  "gemini-cli": {
    "an unknown type": [[{ type: "peer", content: RULE }], "unknown", "system", "peer"],
    "an unknown part": [
      [{ type: "gemini", content: [{ executableCode: { code: RULE } }] }],
      "unknown",
      "agent",
      "executableCode",
    ],
  },
  "qwen-code": {
    "an unknown type": [
      [{ type: "peer", message: { role: "user", parts: [{ text: RULE }] } }],
      "unknown",
      "system",
      "peer",
    ],
    "a report": [
      [
        {
          type: "user",
          subtype: "notification",
          message: { role: "user", parts: [{ text: claude.notice("a1", "completed", "Done", RULE) }] },
        },
      ],
      "report",
      "system",
    ],
  },
};

describe("an entry", () => {
  const place = useScratch();
  for (const [format, cases] of Object.entries(KINDS)) {
    for (const [what, [records, kind, speaker, name]] of Object.entries(cases)) {
      it(`of ${format} is made for ${what}, and outlasts a fold and its undo`, async () => {
        const built = writeRecords(format, place, ...records);
        const { history, context, readOnly } = await read(built);
        const entry = history.at(-1);
        assert.deepEqual([entry.kind, identifySpeaker(entry), entry.name, readOnly], [kind, speaker, name, undefined]);
        assert.ok((entry.body ?? entry.content).includes(RULE));
        await fold(built, "I will look");
        assert.deepEqual(essence((await undo(built)).context), essence(context));
      });
    }
  }

  const SCREENSHOTS = {
    "claude-code": claude.user([{ type: "image", source: { type: "base64", media_type: "image/png", data: PNG } }]),
    codex: codex.item({
      type: "message",
      role: "user",
      content: [{ type: "input_image", image_url: `data:image/png;base64,${PNG}` }],
    }),
    "copilot-cli": {
      type: "user.message",
      data: { content: "", attachments: [{ type: "blob", mimeType: "image/png", data: PNG }] },
    },
    pi: piMessage({ role: "user", content: [{ type: "image", mimeType: "image/png", data: PNG }] }),
    "gemini-cli": { type: "user", content: [{ inlineData: { mimeType: "image/png", data: PNG } }] },
  };
  for (const [format, record] of Object.entries(SCREENSHOTS)) {
    it(`of ${format} that is only a screenshot is a prompt, and has the image's bytes`, async () => {
      const entry = (await read(writeRecords(format, place, record))).history.at(-1);
      const [{ kind, mediaType, data, bytes }] = entry.attachments;
      assert.deepEqual([entry.typed, kind, mediaType, data, bytes], ["", "image", "image/png", PNG, 19]);
    });
  }

  it("has the document that a tool read", async () => {
    const document = { type: "document", source: { type: "base64", media_type: "application/pdf", data: PNG } };
    const { history } = await read(writeRecords("claude-code", place, claude.call("Read", {}, [document])));
    assert.deepEqual(
      history.at(-1).attachments.map(({ kind, data }) => [kind, data]),
      [["document", PNG]],
    );
  });

  it("marks a paste only where the record does", async () => {
    const pasted = claude.user('Why this?\n<pasted_content id="0a1f">\nError 7\n</pasted_content id="0a1f">');
    const { history } = await read(writeRecords("claude-code", place, pasted));
    assert.deepEqual(
      [history[0].pastes, history.at(-1).typed, history.at(-1).pastes],
      [undefined, "Why this?\nError 7", ["Error 7"]],
    );
  });

  it("is made once for a notification that is queued and then delivered", async () => {
    const content = claude.notice("a1", "completed", "Done", RULE);
    const queued = ["enqueue", "dequeue"].map((operation) => ({ type: "queue-operation", operation, content }));
    const { history } = await read(writeRecords("claude-code", place, queued, claude.user(content)));
    assert.equal(history.filter(({ kind }) => kind === "report").length, 1);
  });
});

describe("text in the person's place", () => {
  const place = useScratch();
  const refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";
  const NOT_TYPED = {
    "a wish to talk about a question": [
      "claude-code",
      claude.call("AskUserQuestion", {}, `${refusal}The user wants to clarify these questions.`, { isError: true }),
    ],
    "an autopilot's answer": [
      "copilot-cli",
      copilot.call("ask_user", { question: "Euros?" }, "User responded: The user is not available to respond. Decide."),
    ],
  };
  for (const [name, [format, records]] of Object.entries(NOT_TYPED)) {
    it(`is not theirs if it is ${name}`, async () => {
      assert.deepEqual(typed(await read(writeRecords(format, place, records))), [REQUEST]);
    });
  }

  it("is theirs beside a client's block, and in tags that they typed", async () => {
    const beside = claude.user([text("<tab-list>till.js</tab-list>"), text(RULE)]);
    const tagged = claude.user(`<my-rule>${RULE}</my-rule>`, { promptSource: "typed" });
    const quoting = claude.user("Stop hook feedback: remove it.", { promptSource: "typed" });
    assert.deepEqual(typed(await read(writeRecords("claude-code", place, beside, tagged, quoting))), [
      REQUEST,
      RULE,
      `<my-rule>${RULE}</my-rule>`,
      "Stop hook feedback: remove it.",
    ]);
  });

  for (const [format, { user }] of Object.entries({ "claude-code": claude, codex })) {
    it(`is theirs in ${format} after a host's instructions, which are kept apart`, async () => {
      const added = "<system_instruction>\nName the branch first.\n</system_instruction>";
      const { typed, kind, body } = (await read(writeRecords(format, place, user(`${added}\n\n${RULE}`)))).history.at(
        -1,
      );
      assert.deepEqual([typed, kind, body], [RULE, "client", added]);
    });
  }

  it("is not theirs if Cline wrote it", async () => {
    const built = writeSession("cline", place, []);
    built.store([
      built.message("user", [
        text(`<task>\n${RULE}\n</task>`),
        text("<environment_details>till.js</environment_details>"),
      ]),
      ...built.prompt("[TASK RESUMPTION] Go on."),
      ...built.prompt("The user approved switching to act mode. Continue with the approved plan now."),
    ]);
    assert.deepEqual(typed(await read(built)), [RULE]);
  });

  it("is a command's result in a plain log, if a line calls it that", () => {
    for (const content of ["Exit code: 1\nOutput:\n2 failed", "Command output:\n2 failed"]) {
      const messages = [user(REQUEST), agent("Now:\n```bash\npytest\n```"), { role: "user", content }];
      assert.deepEqual(typed({ history: entriesOf(messages) }), [REQUEST]);
    }
  });

  for (const output of [
    "<returncode>1</returncode>\n<output>\n2 failed\n</output>",
    '{"returncode": 1, "output": "2 failed"}',
  ]) {
    it(`is a command's result in a plain log, if it is framed as ${output.slice(0, 13)}`, () => {
      const history = entriesOf(
        [user(REQUEST), agent("Now:\n```bash\npytest\n```"), { role: "user", content: output }].map(
          ({ role, content }) => ({ role, content }),
        ),
      );
      assert.deepEqual(typed({ history }), [REQUEST]);
      assert.deepEqual(
        readActivity(history)
          .runs()
          .map(({ command, outcome }) => [command, outcome.status]),
        [["pytest", "failed"]],
      );
    });
  }
});

describe("the title of a session that has no name", () => {
  const TITLES = {
    "the first request, after a local command": [[user("/model opus"), user(RULE), agent("Yes.")], RULE],
    "a command that the agent answered": [[user("/review till"), agent("Yes."), user(RULE)], "/review till"],
    "the heading of an approved plan": [
      [user("", { approvedPlan: "# Count in cents\n1. Go." }), agent("Yes.")],
      "Count in cents",
    ],
    "the request that a continued session's summary quotes": [
      [
        { role: "user", isSummary: true, content: wrapped(`- User, turn 1: /model opus\n- User, turn 2: ${RULE}`) },
        user("Go on."),
      ],
      RULE,
    ],
  };
  for (const [name, [messages, title]] of Object.entries(TITLES)) {
    it(`is ${name}`, () => assert.equal(titleOf(historyOf(messages)), title));
  }
});

describe("a file that may be an agent's", () => {
  const place = useScratch();
  const messages = [{ role: "user", content: RULE }];

  it("is Cline's whatever else its header holds", async () => {
    const { file } = writeSession("cline", place, turns(1));
    writeFileSync(file, JSON.stringify({ layout: { pages: 1 }, ...JSON.parse(readFileSync(file, "utf8")) }));
    assert.equal((await openSession(file)).agent.id, "cline");
  });

  it("is never rewritten as a plain log, by its fields or by its name", async () => {
    const byFields = place.scratch.write(
      "a.json",
      JSON.stringify({ messages, version: 1, agent: "lead", sessionId: "s" }),
    );
    const byName = place.scratch.write("s1/s1.messages.json", JSON.stringify({ messages }));
    for (const file of [byFields, byName]) assert.match((await read({ file })).readOnly, /never rewritten/);
    assert.equal(
      (await read({ file: place.scratch.write("b.json", JSON.stringify({ messages, sessionId: "s" })) })).readOnly,
      undefined,
    );
  });
});

describe("the prefix's parts", () => {
  const place = useScratch();

  it("are named where Claude Code records them", async () => {
    const snapshot = claude.attachment({ type: "prompt_snapshot", systemPrompt: ["x".repeat(700)] });
    const { prefixParts } = await read(
      writeRecords(
        "claude-code",
        place,
        snapshot,
        claude.attachment({ type: "skill_listing", content: "x".repeat(70) }),
      ),
    );
    assert.deepEqual(
      prefixParts.map(({ name, tokens }) => [name, tokens]),
      [
        ["System prompt", 200],
        ["List of skills", 20],
      ],
    );
  });
});
