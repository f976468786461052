// What is particular to Copilot CLI's events. The contract suite covers the rest.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { connector } from "../../../src/agents/copilot-cli/connect.ts";
import { copilotTools } from "../../../src/agents/copilot-cli/tools.ts";
import { openSession } from "../../../src/agents/open.ts";
import { cutPoints, foldsSomething } from "../../../src/core/session/cut.ts";
import { installationOf } from "../../../src/engine/connect/launcher.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { essence, fold, found, limitsOf, liveOf, read, typed, undo, useScratch } from "../agents/helpers.js";

describe("Copilot CLI's events", () => {
  const place = useScratch();
  const write = (script = turns(1), options = {}) => writeSession("copilot-cli", place, script, options);

  it("calls only what the person typed or answered theirs", async () => {
    const ask = { name: "ask_user", args: { question: "Which currency?" }, result: "User selected: Euro" };
    const built = write([{ prompt: "Fix it.", steps: [{ calls: [ask] }] }]);
    const refusal = { kind: "denied-interactively-by-user", feedback: "Keep the cache." };
    built.store([
      ...built.prompt("A skill's text.", { source: "skill-pdf" }),
      ...built.prompt("Go on by yourself.", { isAutopilotContinuation: true }),
      built.event("user.message", { content: "A subagent's task." }, { agentId: "helper" }),
      built.event("system.notification", { content: "The build has ended." }),
      ...built.prompt("Clean up.", {
        transformedContent: "Clean up.\n<system_reminder>From a hook.</system_reminder>",
      }),
      built.event("assistant.message", { content: "", toolRequests: [{ toolCallId: "rm", name: "bash" }] }),
      built.event("permission.completed", { toolCallId: "rm", result: refusal }),
      built.event("tool.execution_complete", { toolCallId: "rm", success: false, error: { message: "No." } }),
    ]);
    const session = await read(built);
    assert.deepEqual(typed(session), ["Fix it.", "Euro", "Clean up.", "Keep the cache."]);
    assert.ok(!session.history.some(({ content }) => content.includes("subagent")));
    await fold(built);
    assert.deepEqual(essence((await undo(built)).context), essence(session.context));
  });

  it("keeps what came while a compaction ran, and ignores one that failed", async () => {
    const built = write(turns(2, { steps: 0 }));
    built.store([built.event("session.compaction_complete", { success: false })]);
    const [start, complete] = built.compaction("Two tasks.");
    built.store([start]).append([turn(3, { steps: 0 })]);
    const { context, compactions } = await read(built.store([complete]));
    assert.deepEqual(
      context.map(({ content }) => content.slice(0, 6)),
      ["Task 1", "Task 2", "<overv", "Task 3", "The ca"],
    );
    assert.equal(compactions.length, 1);
    assert.deepEqual(cutPoints(context), [3, 4, 5]);
  });

  it("does not count a prompt as kept that Copilot CLI cuts short or leaves out, and has it after an undo", async () => {
    const script = turns(25, { steps: 0 });
    script[1].prompt += " and".repeat(2000);
    const built = write(script).compact("Many tasks.");
    const prompts = script.map(({ prompt }) => prompt);
    assert.deepEqual(typed({ history: (await read(built)).context }), [prompts[0], ...prompts.slice(-16)]);
    assert.deepEqual(typed({ history: (await undo(built)).context }), prompts);
  });

  it("has nothing to fold in the prompts that Copilot CLI sends again", async () => {
    const { context } = await read(write(turns(3)).compact("Three tasks."));
    assert.deepEqual([typed({ history: context }).length, foldsSomething(context, context.length)], [3, false]);
  });

  it("never cuts between the chunks of one reply", async () => {
    const built = write([{ prompt: "Think." }]);
    built.store([0, 1].map((chunkIndex) => built.event("assistant.message", { content: "Hm.", chunkIndex })));
    assert.deepEqual(cutPoints((await read(built)).context), [0, 1, 3]);
  });

  it("starts afresh where its host has cleared the context", async () => {
    const built = write();
    built.store([built.event("session.context_cleared", { messagesCleared: 6 })]).append([turn(2)]);
    assert.deepEqual(typed(await read(built)), [turn(2).prompt]);
  });

  it("neither lists Copilot Chat's transcript nor lets it be written to", async () => {
    const { file } = write(turns(1), { header: { vscodeVersion: "1.139.1", context: undefined } });
    assert.match((await openSession(file)).session.readOnly, /Copilot Chat/);
    assert.deepEqual(await found(place.workspace), []);
    writeFileSync(file, readFileSync(file, "utf8").replace(/^.*\n/, ""));
    assert.match((await openSession(file)).session.readOnly, /another program's/);
  });

  it("is read-only where any version wrote a shape or a format that we do not know", async () => {
    const withParts = (built) => built.store([built.event("assistant.message", { parts: [] })]);
    assert.match((await read(withParts(write()))).readOnly, /no "content"/);
    assert.match((await read(withParts(write(turns(1), { version: "2.0.0" })))).readOnly, /no "content"/);
    assert.match((await read(write(turns(1), { header: { version: 2 } }))).readOnly, /version 2 of/);
  });

  it("takes the window from the session, and is live only while a lock's process runs", async () => {
    const built = write();
    assert.deepEqual(await limitsOf(built), [128_000, "session", 102_400]);
    const lock = (pid) => writeFileSync(join(dirname(built.file), `inuse.${pid}.lock`), `${pid}`);
    lock(2 ** 30);
    assert.equal(await liveOf(built), false);
    lock(process.pid);
    assert.equal(await liveOf(built), true);
  });

  it("tells how a command ended", () => {
    const action = copilotTools.action({ name: "bash", args: { command: "npm test" } });
    const resultOf = (content, isError) => copilotTools.result({ content, isError }, action);
    assert.deepEqual(resultOf("1 failing\n<shellId: 0 completed with exit code 3>"), {
      status: "failed",
      exitCode: 3,
      output: "1 failing",
    });
    assert.deepEqual(resultOf("<command started in background with shellId: s1>"), {
      status: "running",
      handle: "s1",
      output: "",
    });
    assert.equal(resultOf("The user rejected this tool call.", true).status, "refused");
  });

  it("does not connect over a broken list of servers, or the person's own server of our name", async () => {
    const [server] = connector.registrations(installationOf("copilot-cli"));
    for (const [registration, path, content, message] of [
      [server, "mcp-config.json", '{"mcpServers": ', /not valid JSON/],
      [server, "mcp-config.json", '{"mcpServers": {"foldcheck": {"command": "mine"}}}', /an entry of your own/],
    ]) {
      const file = place.scratch.write(join(place.home, ".copilot", path), content);
      await assert.rejects(registration.add(), message);
      assert.equal(readFileSync(file, "utf8"), content);
    }
  });
});
