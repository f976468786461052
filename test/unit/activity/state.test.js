// The state quotes what each agent recorded, however the result arrived.
import assert from "node:assert/strict";
import { readActivity } from "../../../src/core/activity/activity.ts";
import { stateBullets } from "../../../src/core/summary/state.ts";
import { claude, codex, copilot, writeRecords } from "../../support/sessions/records.js";
import { read, useScratch } from "../agents/helpers.js";

const bash = (command, output, fields) => claude.call("Bash", { command }, output, fields);
const background = (command, id) => bash(command, "It goes on elsewhere.", { toolUseResult: { backgroundTaskId: id } });
const ended = (id, status, code) => claude.notice(id, status, `Background command "Tests" ended (exit code ${code})`);
const exec = (...commands) =>
  commands.map((cmd) => `text(await tools.exec_command({cmd: ${JSON.stringify(cmd)}}));`).join("\n");
const script = (source, ...values) => codex.call("exec", source, codex.printed("completed", ...values));
const poll = (id) => `text(await tools.write_stdin({session_id: ${id}, chars: ""}))`;
const wait = (cell, state, ...values) => codex.call("wait", { cell_id: cell }, codex.printed(state, ...values));
const qwen = (type, part) => ({ type, message: { role: type === "assistant" ? "model" : "user", parts: [part] } });
const COMMITTED = "[cents 7ab34cd] Count in cents";

/** The records, what the state must hold, and what it must not. */
const CASES = {
  "claude-code": {
    "a job whose failure comes as a notification": [
      [background("npm test", "b1"), claude.user(ended("b1", "failed", 3))],
      /Last test run, line \d+: failed, exit status 3/,
      /recorded end/,
    ],
    "a notification that is only ever queued": [
      [
        background("npm test", "b1"),
        { type: "queue-operation", operation: "enqueue", content: ended("b1", "completed", 0) },
      ],
      /Last test run, line \d+: passed/,
    ],
    "output that is read from a job's file after its end": [
      [
        background("npm test", "b1"),
        claude.user(ended("b1", "failed", 1)),
        claude.call("Read", { file_path: "/tmp/tasks/b1.output" }, "  1→4 failing"),
      ],
      /failed, exit status 1\. It printed, at line \d+:\n```\n\$ npm test\n4 failing/,
    ],
    "a run that timed out into the background": [
      [background("cargo test", "b2")],
      /test run, line \d+: no end is recorded.*Job b2 /s,
      /passed/,
    ],
    "a job that was stopped": [
      [background("npm test", "b3"), claude.call("TaskStop", { task_id: "b3" }, "Stopped.")],
      /stopped before its end/,
      /Job b3/,
    ],
    "a command that was blocked, after one that passed": [
      [
        bash("go test ./...", "ok"),
        bash("sleep 99; go test ./...", "<tool_use_error>Blocked: no sleeping.</tool_use_error>", { isError: true }),
      ],
      /Last test run, line \d+: passed/,
      /failed/,
    ],
    "the person's own commit and branch": [
      [
        bash("git status", "On branch main"),
        claude.user("<bash-input>git commit -a</bash-input>"),
        claude.user(`<bash-stdout>${COMMITTED}</bash-stdout>`),
      ],
      /Commit 7ab34cd, line \d+: “Count in cents” on cents; made by the user.*last named, line \d+: cents/s,
    ],
    "a checkout that names no branch": [
      [bash("git status", "On branch main"), bash("git checkout -q cents", "")],
      /^/,
      /Branch/,
    ],
    "a script whose name only hints at tests": [
      [bash("rspec", "Exit code 1\n3 failures", { isError: true }), bash("bin/poll-ci.sh", "nothing yet")],
      /Last test run, line \d+: failed.*Command, line \d+: exit status 0/s,
    ],
    "a script of checks whose tally shows that it ran the tests": [
      [bash("npm test", "3 passing"), bash("npm run check", "12 passing")],
      /Last test run, line \d+: .*npm run check/s,
    ],
    "a monitor that has not ended": [
      [claude.call("Monitor", { command: "./watch-ci" }, "Monitor started (task b7, timeout 300000ms).")],
      /Job b7 with no recorded end/,
    ],
    "a commit that was reset": [
      [bash("git commit -m cents", COMMITTED), bash("git reset --hard HEAD~1", "HEAD is now at 9f8e7d6 Start")],
      /HEAD is now at 9f8e7d6/,
    ],
    "tests behind an unknown launcher, which a tally shows": [
      [bash("jail npm test", "12 passing")],
      /Last test run, line \d+: passed/,
    ],
    "only the newest of the calls that have no result": [
      [bash("./seed", "")[0], bash("./serve", "")[0]],
      /no recorded end, line \d+: \$ \.\/serve/,
      /seed/,
    ],
    "what only looks like a run": [
      [
        bash("cargo test --no-run", ""),
        claude.call("mcp__hub__get_commit", {}, "abc"),
        bash("cat old.log", COMMITTED),
        bash("gh pr checks", ""),
      ],
      /Command, line \d+: exit status 0/,
      /Last |Commit|passed/,
    ],
    "a later script that may have run the linter again": [
      [bash("eslint .", "Exit code 1", { isError: true }), bash("npm run validate", "")],
      /Last lint run, line \d+: failed, exit status 1; `npm run validate` ran after it/,
    ],
    "tests in the same line as the linter": [
      [bash("npm run lint && npm test", "")],
      /Last test run, line \d+: passed; also the last lint run/,
    ],
    "nothing that is absent": [
      [bash("npm test", ""), bash("git pull", "Fast-forward"), claude.call("Write", { file_path: "till.js" }, "ok")],
      /passed; changed after it: till\.js/,
      /\bno (?:file|commit|push)/i,
    ],
  },
  codex: {
    "each of a script's commands": [
      [
        script(
          exec("git commit -a", "pytest"),
          { exit_code: 0, output: COMMITTED },
          { exit_code: 2, output: "1 failed" },
        ),
      ],
      /Last test run, line \d+: failed, exit status 2.*Commit 7ab34cd/s,
    ],
    "commands in a list": [
      [
        script(
          'for (const cmd of ["ruff check", "pytest -q"]) text(await tools.exec_command({cmd}))',
          { exit_code: 1, output: "" },
          { exit_code: 0, output: "" },
        ),
      ],
      /test run, line \d+: passed.*lint run, line \d+: failed/s,
    ],
    "a process that is polled by a script that is itself waited for": [
      [
        script(exec("pytest"), { session_id: 4711, output: "collected 9\n" }),
        codex.call("exec", poll(4711), codex.printed("running with cell ID 3")),
        wait("3", "running with cell ID 3"),
        wait("3", "completed", { exit_code: 1, output: "2 failed, 7 passed" }),
      ],
      /failed, exit status 1.*2 failed, 7 passed/s,
      /recorded end/,
    ],
    "a process whose id is printed in the script's own words": [
      [script(exec("pytest"), "SESSION=4711"), script(poll(4711), "9 passed")],
      /exit status not recorded.*9 passed/s,
      /: passed|recorded end/,
    ],
    "a result whose middle was cut out": [
      [script(exec("pytest"), '{"chunk_id":"a","exit_code":1,"output":"a\\…9 tokens truncated…\\n3 failed"}')],
      /failed, exit status 1.*3 failed/s,
    ],
    "output that cannot be divided among commands": [
      [script(exec("pytest", "mypy ."), "9 passed")],
      /type check, line \d+: exit status not recorded\. The script, which did other things too, printed/,
    ],
    "an exit status that only an event has": [
      [
        codex.call(
          "exec",
          exec("npm test"),
          codex.printed("completed", "odd"),
          codex.event({
            type: "item_completed",
            item: { type: "CommandExecution", command: ["/bin/zsh", "-lc", "npm test"], exit_code: 4, stdout: "odd" },
          }),
        ),
      ],
      /Last test run, line \d+: failed, exit status 4/,
    ],
    "the person's own run": [
      [
        codex.user(
          "<user_shell_command>\n<command>\npytest\n</command>\n<result>\nExit code: 1\nOutput:\n1 failed\n</result>\n</user_shell_command>",
        ),
      ],
      /failed, exit status 1; run by the user/,
    ],
  },
  "copilot-cli": {
    "a shell that ends in a notification": [
      [
        copilot.call("bash", { command: "npm test" }, "<command with shellId: 4 is still running after 30 seconds.>"),
        {
          type: "system.notification",
          data: { content: "Done.", kind: { type: "shell_completed", shellId: "4", exitCode: 1 } },
        },
      ],
      /failed, exit status 1/,
      /recorded end/,
    ],
    "the person's own commit": [
      [
        {
          type: "tool.user_requested",
          data: { toolCallId: "own", toolName: "local_shell", arguments: { command: "git commit -a" } },
        },
        {
          type: "tool.execution_complete",
          data: { toolCallId: "own", isUserRequested: true, result: { content: COMMITTED } },
        },
      ],
      /Commit 7ab34cd.*made by the user/,
    ],
  },
  "qwen-code": {
    "a background shell that ends in a notification": [
      [
        qwen("assistant", { functionCall: { id: "q", name: "run_shell_command", args: { command: "npm test" } } }),
        qwen("tool_result", {
          functionResponse: {
            id: "q",
            name: "run_shell_command",
            response: { output: "Background shell started.\nid: bg_7\npid: 12" },
          },
        }),
        qwen("user", {
          text: "<task-notification>\n<task-id>bg_7</task-id>\n<status>failed</status>\n<exit-code>2</exit-code>\n</task-notification>",
        }),
      ],
      /failed, exit status 2/,
      /recorded end/,
    ],
  },
  "gemini-cli": {
    "the person's own commit": [
      [
        {
          type: "user",
          content: `I ran the following shell command:\n\`\`\`sh\ngit commit -a\n\`\`\`\n\nThis produced the following result:\n\`\`\`\n${COMMITTED}\n\`\`\``,
        },
      ],
      /Commit 7ab34cd.*made by the user/,
    ],
  },
  pi: {
    "the person's own run": [
      [{ type: "message", message: { role: "bashExecution", command: "npm test", output: "", exitCode: 0 } }],
      /passed; run by the user/,
    ],
  },
};

describe("the state", () => {
  const place = useScratch();
  for (const [format, cases] of Object.entries(CASES)) {
    for (const [name, [records, has, lacks = /still running/]] of Object.entries(cases)) {
      it(`of ${format} tells of ${name}`, async () => {
        const { history } = await read(writeRecords(format, place, ...records));
        const state = stateBullets(readActivity(history), [])
          .filter((bullet) => !bullet.startsWith("- The agent's last steps"))
          .join("\n");
        assert.match(state, has);
        assert.doesNotMatch(state, lacks);
      });
    }
  }

  it("takes no variable of PowerShell's for a file", async () => {
    const { history } = await read(writeRecords("claude-code", place, bash("Remove-Item Env:TILL_MODE, old.cs", "")));
    assert.ok(
      !readActivity(history)
        .files()
        .some(({ path }) => path.includes("TILL_MODE")),
    );
  });

  it("gives a late report the line that holds it", async () => {
    const start = claude.call("Agent", { description: "Count" }, "Started.", {
      toolUseResult: { isAsync: true, agentId: "a1" },
    });
    const report = "There are 9 loaves, and <status>failed</status> is only quoted.";
    const { history } = await read(
      writeRecords("claude-code", place, start, claude.user(claude.notice("a1", "completed", "Done", report))),
    );
    assert.deepEqual(
      readActivity(history)
        .reports()
        .map(({ title, text, entry }) => [title, text, entry]),
      [["Count", report, history.at(-1)]],
    );
  });
});
