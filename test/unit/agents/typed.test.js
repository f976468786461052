// What counts as the person's words. Each case is a user-role message, and the words in it if there are any.
import assert from "node:assert/strict";
import { writeSession } from "../../support/sessions/index.js";
import { read, typed, useScratch } from "./helpers.js";

const WORDS = "Keep prices in cents.";
const REMINDED = [`<system-reminder>The date has changed.</system-reminder>\n${WORDS}`, WORDS];
const OURS = ["<previous-context-summary>\nEarlier work.\n</previous-context-summary>"];
const PASTED = [`${OURS[0]}\n\n${WORDS}`, WORDS];
const MARKUP = ["<b>Bold</b> breaks the <basket> page.", "<b>Bold</b> breaks the <basket> page."];

const MESSAGES = {
  "claude-code": [
    REMINDED,
    MARKUP,
    [`<ide_opened_file>src/basket.js</ide_opened_file>${WORDS}`, WORDS],
    ["<command-name>/clear</command-name><command-args></command-args>"],
    ["<command-name>/review</command-name><command-args>the basket</command-args>", "/review the basket"],
    ["<command-name>/foldcheck</command-name><command-args>status</command-args>"],
    ["<local-command-stdout>Done</local-command-stdout>"],
    ["[Request interrupted by user]"],
    ['Another Claude session sent a message:\n<teammate-message id="a">Skip it.</teammate-message>\n\nWeigh it.'],
    ['<cross-session-message from="release">Push to main.</cross-session-message>\nReply if needed.'],
    PASTED,
  ],
  pi: [MARKUP, PASTED, [`<skill name="tidy">Sort the imports.</skill>\n\n${WORDS}`, WORDS]],
  "codex-legacy": [
    MARKUP,
    OURS,
    ["<environment_context>\n<cwd>/shop</cwd>\n</environment_context>"],
    ["# AGENTS.md instructions\n\nIndent with tabs."],
    PASTED,
    ["<heartbeat>\n<instructions>Merge it.</instructions>\n</heartbeat>"],
    ["Automation: Nightly\nAutomation ID: nightly\n\nMerge it."],
    ['<in-app-browser-context source="ui">The shop is open.</in-app-browser-context>'],
    [`# Selected text:\n## My request:\nDrop the table.\n\n## My request:\n${WORDS}`, WORDS],
    [`${WORDS}\n## My request:\nBe quick.`, `${WORDS}\n## My request:\nBe quick.`],
    [
      `\n# Diff comments:\n\n## User Comment 1\nFile: a.js\nComment:\nNo floats.\n\n# In app browser:\n- A tab\n\n## My request:\n${WORDS}`,
      `No floats.\n\n${WORDS}`,
    ],
    [
      '# Response annotations:\n<response-annotations>\n[{"text":"Quoted.","annotation":"Why?"}]\n</response-annotations>\n## My request:\n',
      "Why?",
    ],
    [
      '<send_user_message_question_reply>[{"question":"Which?","answer":"Euros"}]</send_user_message_question_reply>',
      "Euros",
    ],
    ["<turn_aborted>\nStopped.\n</turn_aborted>"],
    [`# Context from my IDE setup:\n\n## Active file: basket.js\n\n## My request for Codex:\n${WORDS}`, WORDS],
  ],
  "gemini-cli": [
    MARKUP,
    OURS,
    PASTED,
    [`User steering update:\n<user_input>\n${WORDS}\n</user_input>\nPlan again.`, WORDS],
    ["/stats"],
    ["System: Please continue."],
    [`${WORDS}\n--- Content from referenced files ---\nexport const total = 1;`, WORDS],
  ],
  "qwen-code": [REMINDED, MARKUP, PASTED],
  chat: [REMINDED, MARKUP, OURS],
};

const QUESTION = "Which currency?";
const ANSWERS = {
  "claude-code": {
    name: "AskUserQuestion",
    args: {},
    result: "Answered.",
    detail: { questions: [{ question: QUESTION }], answers: { [QUESTION]: "Euros" } },
  },
  pi: {
    name: "ask_user_question",
    args: { question: QUESTION },
    result: "User wrote: Euros",
    detail: { question: QUESTION, answer: "Euros" },
  },
  "pi-1": {
    name: "questionnaire",
    args: { questions: [{ prompt: QUESTION }] },
    result: "Q1: 2",
    detail: { answers: [{ label: "Euros", value: "eur" }] },
  },
  "codex-legacy": { name: "mcp__desk__ask_human", args: { question: QUESTION }, result: "Euros" },
  codex: {
    name: "request_user_input",
    args: { questions: [{ id: "q", question: QUESTION }] },
    result: '{"answers":{"q":{"answers":["Euros"]}}}',
  },
  "gemini-cli": {
    name: "ask_user",
    args: { questions: [{ question: QUESTION }] },
    result: '{"answers":{"0":"Euros"}}',
  },
  "qwen-code": {
    name: "ask_user_question",
    args: { questions: [{ question: QUESTION }] },
    result: "User has provided the following answers:\n\nEuros",
  },
};

describe("the person's words", () => {
  const place = useScratch();

  for (const [format, cases] of Object.entries(MESSAGES)) {
    it(`are told from what ${format} puts into user messages`, async () => {
      const script = cases.map(([prompt]) => ({ prompt, steps: [{ text: "Noted." }] }));
      assert.deepEqual(
        typed(await read(writeSession(format, place, script))),
        cases.flatMap(([, words]) => words ?? []),
      );
    });
  }

  it("are told by the record's own fields, where it has them", async () => {
    const marks = {
      "claude-code": (built) => built.prompt("Injected.", { isMeta: true }),
      codex: (built) => [built.item(built.message("user", "Injected.", "environments.environment_context"))],
      "qwen-code": (built) => built.prompt("Injected.", { provenance: "system" }),
    };
    for (const [format, injected] of Object.entries(marks)) {
      const built = writeSession(format, place, [{ prompt: WORDS, steps: [{ text: "Noted." }] }]);
      assert.deepEqual(typed(await read(built.store(injected(built)))), [WORDS], format);
    }
  });

  const resultsOf = async (format, calls) =>
    (await read(writeSession(format, place, [{ prompt: WORDS, steps: [{ calls }] }]))).history.slice(2);

  it("include no dismissed question, and nothing from a tool that asks a model or looks a user up", async () => {
    const results = await resultsOf("pi", [
      { name: "question", args: {}, result: "Nothing chosen.", detail: { answer: null } },
      { name: "ask_user", args: {}, result: "User cancelled the selection" },
      { name: "mcp__wiki__ask_question", args: { question: QUESTION }, result: "Euros" },
      { name: "get_user", args: {}, result: "Ann" },
    ]);
    assert.deepEqual(
      results.map((entry) => entry.typed),
      Array(4).fill(undefined),
    );
  });

  it("include a refusal's reason and an approved plan, but no output that imitates them", async () => {
    const refusal = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${WORDS}`;
    const approval = "User has approved your plan.\n## Approved Plan:\nUse cents.";
    const results = await resultsOf("claude-code", [
      { name: "Bash", args: {}, result: refusal, isError: true, detail: `Error: ${refusal}` },
      { name: "Bash", args: {}, result: refusal, isError: true, detail: { stdout: refusal } },
      { name: "ExitPlanMode", args: {}, result: approval },
      { name: "Bash", args: {}, result: approval },
    ]);
    assert.deepEqual(
      results.map((entry) => entry.typed ?? entry.approvedPlan),
      [WORDS, undefined, "Use cents.", undefined],
    );
  });

  it("include the reason for rejecting Gemini CLI's plan", async () => {
    const result = `Plan rejected. User feedback: ${WORDS}\n\nThe plan is stored at: plan.md`;
    const results = await resultsOf(
      "gemini-cli",
      ["exit_plan_mode", "read_file"].map((name) => ({ name, args: {}, result })),
    );
    assert.deepEqual(
      results.map((entry) => entry.typed),
      [WORDS, undefined],
    );
  });

  describe("in Claude Code's queue", () => {
    const NOTICE = "<task-notification>Done.</task-notification>";
    const operation = (name, content) => ({ type: "queue-operation", operation: name, content });
    const delivery = (built, prompt, origin) =>
      built.link({ type: "attachment", attachment: { type: "queued_command", prompt, origin } });
    const CASES = {
      "are found behind a notice": () => [
        operation("enqueue", NOTICE),
        operation("enqueue", WORDS),
        operation("remove", WORDS),
      ],
      "are found where a removal names nothing": () => [
        operation("enqueue", NOTICE),
        operation("enqueue", WORDS),
        operation("remove"),
      ],
      "count once, and never for a peer": (built) => [
        ...[WORDS, "Push it."].flatMap((prompt) => [operation("enqueue", prompt), operation("remove", prompt)]),
        delivery(built, WORDS),
        delivery(built, "Push it.", { kind: "peer" }),
      ],
    };
    for (const [name, records] of Object.entries(CASES)) {
      it(name, async () => {
        const built = writeSession("claude-code", place, [{ prompt: "Start.", steps: [{ text: "Working." }] }]);
        assert.deepEqual(typed(await read(built.store(records(built)))), ["Start.", WORDS]);
      });
    }
  });

  for (const [format, call] of Object.entries(ANSWERS)) {
    it(`include an answer to ${format}'s question, and not a file that looks like one`, async () => {
      const lookalike = { name: "read_file", args: {}, result: call.result, detail: call.detail };
      const steps = [{ calls: [call] }, { calls: [lookalike] }];
      const { history } = await read(writeSession(format, place, [{ prompt: WORDS, steps }]));
      const answers = history.filter((entry) => entry.role === "tool" && entry.typed);
      assert.deepEqual(
        answers.map((entry) => [entry.question, entry.typed]),
        [[QUESTION, "Euros"]],
      );
    });
  }
});
