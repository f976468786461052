// What counts as the person's words. Each case is a user-role message, and the words in it if there are any.
import assert from "node:assert/strict";
import { writeSession } from "../../support/sessions/index.js";
import { read, typed, useScratch } from "./helpers.js";

const WORDS = "Keep prices in cents.";
const REMINDED = [`<system-reminder>The date has changed.</system-reminder>\n${WORDS}`, WORDS];
const OURS = ["<previous-context-summary>\nEarlier work.\n</previous-context-summary>"];
const MARKUP = ["<b>Bold</b> breaks the <basket> page.", "<b>Bold</b> breaks the <basket> page."];

const MESSAGES = {
  "claude-code": [
    REMINDED,
    MARKUP,
    [`<ide_opened_file>src/basket.js</ide_opened_file>${WORDS}`, WORDS],
    ["<command-name>/clear</command-name><command-args></command-args>"],
    ["<command-name>/review</command-name><command-args>the basket</command-args>", "/review the basket"],
    ["<local-command-stdout>Done</local-command-stdout>"],
    ["[Request interrupted by user]"],
  ],
  pi: [MARKUP, [`<skill name="tidy">Sort the imports.</skill>\n\n${WORDS}`, WORDS]],
  "codex-legacy": [
    MARKUP,
    OURS,
    ["<environment_context>\n<cwd>/shop</cwd>\n</environment_context>"],
    ["# AGENTS.md instructions\n\nIndent with tabs."],
    ["<turn_aborted>\nStopped.\n</turn_aborted>"],
    [`# Context from my IDE setup:\n\n## Active file: basket.js\n\n## My request for Codex:\n${WORDS}`, WORDS],
  ],
  "gemini-cli": [
    MARKUP,
    OURS,
    ["/stats"],
    ["System: Please continue."],
    [`${WORDS}\n--- Content from referenced files ---\nexport const total = 1;`, WORDS],
  ],
  "qwen-code": [REMINDED, MARKUP],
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

  for (const [format, call] of Object.entries(ANSWERS)) {
    it(`include an answer to ${format}'s question, and not a file that looks like one`, async () => {
      const lookalike = { name: "read_file", args: {}, result: call.result };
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
