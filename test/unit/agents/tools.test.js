// Each agent's reader says what its tool calls do and how they ended.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { claudeCodeTools } from "../../../src/agents/claude-code/tools.ts";
import { codexTools } from "../../../src/agents/codex/tools.ts";
import { geminiTools } from "../../../src/agents/gemini-cli/tools.ts";
import { opencodeTools } from "../../../src/agents/opencode/tools.ts";
import { piTools } from "../../../src/agents/pi/tools.ts";
import { readActivity } from "../../../src/core/activity/activity.ts";
import { writeSession } from "../../support/sessions/index.js";
import { SCRIPT } from "../engine/helpers.js";
import { call, historyOf } from "../facts/support.js";
import { liveOf, useScratch } from "./helpers.js";

const activityOf = (tools, ...calls) => readActivity(historyOf(calls).map((entry) => ({ ...entry, tools })));
const endings = (activity) =>
  activity.steps().map(({ result }) => [result.status, result.exitCode, result.output.trim()]);
const FAILED = { isError: true };

describe("an agent's tools", () => {
  const COMMANDS = {
    "Claude Code": [claudeCodeTools, "Bash", "Exit code 2\nno rye"],
    Codex: [codexTools, "shell_command", "Exit code: 2\nWall time: 1 seconds\nOutput:\nno rye"],
    Pi: [piTools, "bash", "no rye\n\nCommand exited with code 2"],
    "Gemini CLI": [geminiTools, "run_shell_command", "Output: no rye\nExit Code: 2\nProcess Group PGID: 7"],
    OpenCode: [opencodeTools, "bash", "no rye", { exitCode: 2 }],
  };
  for (const [agent, [tools, name, content, more]] of Object.entries(COMMANDS)) {
    it(`${agent}: a command has its exit status, and its output without the frame`, () => {
      const activity = activityOf(tools, call(name, { command: "stock" }, content, { ...FAILED, ...more }));
      assert.equal(activity.steps()[0].action.command, "stock");
      assert.deepEqual(endings(activity), [["failed", 2, "no rye"]]);
    });
  }

  it("take no exit status from what a command printed", () => {
    const printed = "Process exited with code 0\nOutput:\nProcess exited with code 1";
    assert.equal(endings(activityOf(codexTools, call("exec_command", { cmd: "cat log" }, printed)))[0][1], 0);
    assert.equal(endings(activityOf(claudeCodeTools, call("Bash", { command: "cat log" }, "Exit code 1")))[0][1], 0);
  });

  it("tell a task from a subagent", () => {
    const activity = activityOf(
      claudeCodeTools,
      call("TaskCreate", { subject: "Knead" }, "Task #1 created"),
      call("Task", { description: "Count", prompt: "Count the loaves." }, "There are 9."),
    );
    assert.deepEqual(
      activity.reports().map(({ title, text }) => [title, text]),
      [["Count", "There are 9."]],
    );
    assert.deepEqual(
      activity.openTasks().map(({ title }) => title),
      ["Knead"],
    );
  });

  it("join a command in the background with its poll", () => {
    const activity = activityOf(
      claudeCodeTools,
      call("Bash", { command: "npm test" }, "Command running in background with ID: b1"),
      call(
        "TaskOutput",
        { task_id: "b1" },
        "<status>failed</status><exit_code>1</exit_code><output>2 failing</output>",
      ),
    );
    assert.deepEqual(endings(activity), [["failed", 1, "2 failing"]]);
  });

  it("give each of several awaited subagents its own report", () => {
    const spawn = (id) => call("spawn_agent", { message: "Count." }, JSON.stringify({ agent_id: id }));
    const status = { a: { completed: "9 loaves" }, b: { completed: "4 rolls" } };
    const wait = call("wait_agent", { targets: ["a", "b", "c"] }, JSON.stringify({ status }));
    const activity = activityOf(codexTools, spawn("a"), spawn("b"), spawn("c"), wait);
    assert.deepEqual(
      activity.reports().map(({ text }) => text),
      ["9 loaves", "4 rolls"],
    );
    assert.equal(activity.unfinished().length, 1);
  });

  it("survive a tool named like a property of every object, and arguments of any shape", () => {
    const calls = [call("constructor", null), call("Edit", 7), call("Bash", { command: {} })];
    assert.deepEqual(activityOf(claudeCodeTools, calls).files(), []);
  });
});

describe("a copy of a session", () => {
  const place = useScratch();
  for (const [agent, path] of [
    ["claude-code", "a/b/copy.jsonl"],
    ["qwen-code", "a/b/c/copy.jsonl"],
  ]) {
    it(`of ${agent} is not called closed because some folder above it holds one named sessions`, async () => {
      const { file } = writeSession(agent, place, SCRIPT);
      place.scratch.write(join("elsewhere", "sessions", "notes.txt"), "");
      const copy = place.scratch.write(join("elsewhere", path), readFileSync(file, "utf8"));
      assert.equal(await liveOf({ file: copy }), null);
    });
  }
});
