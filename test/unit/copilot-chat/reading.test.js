import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ChatLog } from "../../../src/agents/copilot-chat/log.ts";
import { copilotTools } from "../../../src/agents/copilot-chat/tools.ts";
import { readActivity } from "../../../src/core/activity/activity.ts";
import { answerHook } from "../../../src/engine/hook.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { essence, fold, found, read, typed, undo, useScratch } from "../agents/helpers.js";

function snapshotOf(built) {
  const log = new ChatLog();
  for (const record of built.records()) log.take(record);
  return log.chat;
}

describe("reading Copilot Chat", () => {
  const place = useScratch();
  const write = (script = turns(2), options = {}) => writeSession("copilot-chat", place, script, options);

  it("keeps folds, undos and every message's line when VS Code rewrites the log as one snapshot", async () => {
    const built = write(turns(3));
    await fold(built, "Task 2");
    await undo(built);
    const before = await fold(built.append([turn(4)]), "Task 4");
    writeFileSync(built.file, `${JSON.stringify({ kind: 0, v: snapshotOf(built) })}\n`);
    const after = await read(built);
    assert.deepEqual(essence(after.context), essence(before.context));
    assert.deepEqual(
      after.history.map(({ line }) => line),
      before.history.map(({ line }) => line),
    );
    assert.deepEqual(
      after.compactions.map(({ undone }) => undone),
      [true, false],
    );
  });

  it("joins a command that timed out with the notification of its end", async () => {
    const result = "Note: Command timed out after 9000ms. The command may still be running in terminal ID t-1.";
    const built = write([
      { prompt: "Test it.", steps: [{ calls: [{ name: "run_in_terminal", args: { command: "npm test" }, result }] }] },
    ]);
    const ending = async () => readActivity((await read(built)).history).steps()[0].result;
    assert.equal((await ending()).status, "running");
    built.store([
      built.request("[Terminal t-1 notification: command completed with exit code 2.]\n1 failing", {
        isSystemInitiated: true,
      }),
    ]);
    assert.equal((await ending()).exitCode, 2);
  });

  it("has the image that was attached to a request", async () => {
    const built = write();
    const variables = [{ kind: "image", name: "till.png", mimeType: "image/png", value: { 0: 1, 1: 2, 2: 3 } }];
    built.store([built.request("", { variableData: { variables } })]);
    const [{ name, data }] = (await read(built)).history.at(-1).attachments;
    assert.deepEqual([name, data], ["till.png", "AQID"]);
  });

  it("reads an export and the older format, and writes to neither", async () => {
    const built = write();
    const { requests, ...rest } = snapshotOf(built);
    const documents = [
      [{ responderUsername: "GitHub Copilot", requests }, /exported/],
      [{ version: 3, requesterUsername: "", ...rest, requests }, /one JSON document/],
    ];
    for (const [document, reason] of documents) {
      for (const indent of [0, 2]) {
        const session = await read({ file: place.scratch.write("a.json", JSON.stringify(document, null, indent)) });
        assert.deepEqual(essence(session.context), essence((await read(built)).context));
        assert.match(session.readOnly, reason);
      }
    }
  });

  it("lists neither an unused chat nor Copilot's own transcript", async () => {
    const used = write();
    write([], { number: 2 });
    const transcript = join(dirname(dirname(used.file)), "GitHub.copilot-chat", "transcripts", "a.jsonl");
    place.scratch.write(transcript, readFileSync(used.file, "utf8"));
    assert.deepEqual(await found(place.workspace), [used.file]);
  });

  it("calls only the person's words typed, and says that a running turn is not counted", async () => {
    const built = write([turn(1)]);
    built.store([
      built.request("@agent Continue", { confirmation: "Continue" }),
      built.request("[Terminal 1: command completed]", { isSystemInitiated: true }),
    ]);
    const session = await read(built);
    assert.deepEqual(typed(session), [turn(1).prompt]);
    assert.match(session.warnings.join(" "), /once a minute.*newest turn has not ended/);
  });

  it("takes the window from the person's model, and not from ours", async () => {
    const metadata = { id: "accepted-summary", vendor: "foldcheck", maxInputTokens: 10_000_000 };
    const { model, window } = await read(
      write().store([{ kind: 1, k: ["inputState", "selectedModel"], v: { metadata } }]),
    );
    assert.deepEqual([model, window], ["mock-model", 100_000]);
  });

  it("ignores a record whose path leads nowhere, and writes to no chat with an unknown kind", async () => {
    const paths = [["__proto__", "polluted"], ["constructor", "prototype", "polluted"], ["requests", 4e9], []];
    const built = write().store(paths.map((k) => ({ kind: 1, k, v: true })));
    const session = await read(built);
    assert.deepEqual([{}.polluted, typed(session).length, session.readOnly], [undefined, 2, undefined]);
    assert.match((await read(built.store([{ kind: 7 }]))).readOnly, /kind 7/);
  });

  it("tells how commands and edits ended", () => {
    const outcome = (name, args, content) => copilotTools.result({ content }, copilotTools.action({ name, args }));
    const run = (content) => outcome("run_in_terminal", { command: "npm test" }, content);
    assert.deepEqual(run("1 failing\n\nCommand exited with code 2"), {
      status: "failed",
      exitCode: 2,
      output: "1 failing",
    });
    assert.equal(run("ERROR: 0").status, "succeeded");
    assert.equal(run("Command is running in terminal with ID=a-1").handle, "a-1");
    assert.equal(run("The user chose to skip the tool call, they want to proceed").status, "refused");
    assert.equal(
      outcome("replace_string_in_file", { filePath: "/a" }, "String replacement failed: no match").status,
      "failed",
    );
    const replacements = ["/a", "/b", "/a"].map((filePath) => ({ filePath, oldString: "x", newString: "y" }));
    const { changes } = copilotTools.action({ name: "multi_replace_string_in_file", args: { replacements } });
    assert.deepEqual(
      changes.map(({ path }) => path),
      ["/a", "/b"],
    );
  });

  it("puts the record back once after its own compaction, and not for Copilot CLI", async () => {
    const built = write().compact("Done.");
    const call = async (transcript_path) =>
      (await answerHook("copilot-chat", { hook_event_name: "UserPromptSubmit", transcript_path }))?.hookSpecificOutput;
    const own = join(
      `${dirname(dirname(built.file))}-1`,
      "GitHub.copilot-chat",
      "transcripts",
      `${built.sessionId}.jsonl`,
    );
    assert.equal(await call(join(place.home, ".copilot", "session-state", "a", "events.jsonl")), undefined);
    assert.ok((await call(own)).additionalContext.includes(turn(1).prompt));
    assert.equal(await call(own), undefined);
  });
});
