// What is particular to one format.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unwrapSummary } from "../../../src/agents/index.ts";
import { commit, undo } from "../../../src/engine/deliver.ts";
import { toStored } from "../../../src/engine/propose/stored-proposal.ts";
import { findSessions } from "../../../src/engine/watch/discovery.ts";
import { readFromEnd } from "../../../src/engine/watch/tail-reader.ts";
import { turn, turns, writeSession } from "../../support/sessions/index.js";
import { accepted, assertOutcome, KEEP_ONE, proposalFor, SCRIPT, said } from "../engine/helpers.js";
import { fold, found, limitsOf, liveOf, read, typed, useScratch } from "./helpers.js";

const prompts = (count) => turns(count).map(({ prompt }) => prompt);

async function assertNeverWritten(built, reason) {
  const bytes = readFileSync(built.file);
  assertOutcome(await commit(await accepted(built), { by: "person", verdict: "pass" }), "kept", reason);
  assert.notEqual((await undo(built.file)).outcome, "undone");
  assert.deepEqual(readFileSync(built.file), bytes);
}

describe("a format that Foldcheck does not know", () => {
  const place = useScratch();
  const CASES = [
    [
      "claude-code",
      { records: [{ uuid: "a", parentUuid: "b", type: "system", subtype: "squash", compactMetadata: {} }] },
      /"squash"/,
    ],
    ["pi", { records: [{ type: "message", message: { role: "user" } }] }, /no id/],
    ["codex", { records: [{ type: "compacted", payload: { parts: [] } }] }, /"compacted"/],
    ["codex", { meta: { history_mode: "sharded" } }, /"sharded"/],
    [
      "qwen-code",
      { records: [{ uuid: "a", parentUuid: "b", type: "system", subtype: "chat_compression" }] },
      /"compressedHistory"/,
    ],
    ["gemini-cli", { records: [{ $splice: { at: 0 } }] }, /\$splice/],
  ];
  for (const [format, { records = [], ...options }, reason] of CASES) {
    it(`is previewed, named and never written: ${reason.source.replaceAll("\\", "")} in ${format}`, async () => {
      const built = writeSession(format, place, SCRIPT, options).compact("Four totals.");
      await assertNeverWritten(built.append(turns(3, { from: 5 })).store(records), reason);
    });

    it(`does not keep our own fold from being undone: ${reason.source.replaceAll("\\", "")} in ${format}`, async () => {
      const built = writeSession(format, place, SCRIPT, options);
      await fold(built, "Task 3");
      assertOutcome(await undo(built.store(records).file), "undone");
    });
  }
});

describe("Codex", () => {
  const place = useScratch();

  /** A thread that goes on from this point of an older file, and has turn `number` there. */
  function continuation(base, number, options) {
    const history_base = {
      thread_id: base.sessionId,
      end_ordinal_exclusive: base.ordinal,
      end_byte_offset: statSync(base.file).size,
    };
    return writeSession("codex", place, [turn(number)], {
      number,
      ...options,
      meta: { history_base, ...options?.meta },
    });
  }

  it("reads a fork of a fork up to each offset, and folds it without touching the older files", async () => {
    const first = writeSession("codex", place, turns(2));
    const second = continuation(first, 3);
    const third = continuation(second, 4);
    const older = [first, second].map((built) => readFileSync(built.append([turn(9)]).file));
    const before = await said(third);
    assert.deepEqual(typed(await read(third)), prompts(4));

    assertOutcome(await commit(await accepted(third)), "committed");
    assert.equal((await said(third))[0], turn(4).prompt);
    assertOutcome(await undo(third.file), "undone");
    assert.deepEqual(await said(third), before);
    assert.deepEqual([readFileSync(first.file), readFileSync(second.file)], older);
    const ordinals = third.records().map(({ ordinal }) => ordinal);
    assert.deepEqual(
      ordinals,
      ordinals.map((_, index) => ordinals[0] + index),
    );
  });

  it("lists and writes only the newest file of a reverted thread", async () => {
    const first = writeSession("codex", place, SCRIPT);
    const file = first.file.replace(".jsonl", "_00000005-0000-4000-8000-000000000000.jsonl");
    continuation(first, 5, { file, meta: { id: first.sessionId } });
    assert.deepEqual(await found(place.workspace), [file]);
    await assertNeverWritten(first, /was reverted/);
    assertOutcome(await commit(await accepted({ file })), "committed");
  });

  it("does not write to a thread whose start is missing", async () => {
    const first = writeSession("codex", place, SCRIPT);
    const second = continuation(first, 5).append(turns(3, { from: 6 }));
    rmSync(first.file);
    assert.ok((await read(second)).partial);
    await assertNeverWritten(second, new RegExp(first.sessionId));
  });

  it("drops the turns that were rolled back", async () => {
    const built = writeSession("codex-legacy", place, SCRIPT);
    built.store([built.event("thread_rolled_back", { num_turns: 2 })]);
    assert.deepEqual(typed(await read(built)), prompts(2));
  });

  it("writes the saved state after its checkpoint, and no ordinals in a legacy file", async () => {
    const groups = [];
    for (const [number, format] of ["codex", "codex-legacy"].entries()) {
      const built = writeSession(format, place, SCRIPT, { number });
      const { length } = built.records();
      await fold(built, "Task 4");
      const added = built.records().slice(length);
      groups.push(added.map(({ type, payload }) => payload.type ?? type));
      assert.ok(added.every((record) => "ordinal" in record === (format === "codex")));
      assert.equal(added.at(-1).payload.info.last_token_usage.total_tokens, 7000);
    }
    assert.deepEqual(groups, [
      ["compacted", "world_state", "turn_context", "thread_settings_applied", "token_count"],
      ["compacted", "turn_context", "token_count"],
    ]);
  });

  it("knows an encrypted summary, and a reply passed off as a summary", async () => {
    const sealed = writeSession("codex", place, SCRIPT, { encrypted: true }).compact("Four totals.");
    const empty = writeSession("codex", place, SCRIPT, { number: 2 }).compact("");
    assert.equal((await read(sealed)).compactions[0].summary, null);
    assert.equal(unwrapSummary((await read(empty)).compactions[0].summary), "");
  });

  it("takes the thread's name, and its own compaction point", async () => {
    const built = writeSession("codex", place, SCRIPT);
    assert.deepEqual(await limitsOf(built), [258_400, "session", 244_800]);
    place.scratch.write(join(place.home, ".codex/config.toml"), "model_auto_compact_token_limit = 90_000\n");
    const name = JSON.stringify({ id: built.sessionId, thread_name: "Totals" });
    place.scratch.write(join(place.home, ".codex/session_index.jsonl"), `${name}\n`);
    assert.deepEqual([(await limitsOf(built))[2], (await read(built)).title], [90_000, "Totals"]);
  });
});

describe("Gemini CLI", () => {
  const place = useScratch();

  function writeOldDocument(indent) {
    const built = writeSession("gemini-cli", place, SCRIPT, { resultsInReply: true });
    const [header, ...records] = built.records();
    const messages = [...new Map(records.filter(({ id }) => id).map((message) => [message.id, message])).values()];
    rmSync(dirname(dirname(built.file)), { recursive: true });
    const project = createHash("sha256").update(place.workspace).digest("hex");
    const file = join(place.home, ".gemini/tmp", project, "chats", "session-2026-03-02T09-00-00000001.json");
    return { ...built, file: place.scratch.write(file, JSON.stringify({ ...header, messages }, null, indent)) };
  }

  for (const indent of [2, 0]) {
    it(`finds and reads an older .json session${indent ? "" : " on one line"}, and does not write to it`, async () => {
      const built = writeOldDocument(indent);
      assert.deepEqual(await found(place.workspace), [built.file]);
      assert.deepEqual(await said(built), await said(writeSession("pi", place, SCRIPT)));
      assert.equal((await readFromEnd(built.file, KEEP_ONE)).recordedTokens, built.recordedTokens);
      await assertNeverWritten(built, /older format/);
    });
  }

  it("lists the converted file in place of the older one", async () => {
    const file = `${writeOldDocument(2).file}l`;
    writeSession("gemini-cli", place, SCRIPT, { file });
    assert.deepEqual(await found(place.workspace), [file]);
  });

  it("takes neither a rewind nor a removal for a compaction", async () => {
    const built = writeSession("gemini-cli", place, SCRIPT);
    const idOf = (number) => built.records().find(({ content }) => content?.[0]?.text === turn(number).prompt).id;
    const session = await read(built.store([{ $rewindTo: idOf(4) }, { $patch: { removeIds: [idOf(3)] } }]));
    assert.deepEqual([typed(session), session.compactions], [prompts(2), []]);
  });

  it("compacts by itself at half the window, unless set", async () => {
    const built = writeSession("gemini-cli", place, SCRIPT);
    assert.deepEqual(await limitsOf(built), [1_048_576, "catalogue", 524_288]);
    place.scratch.write(".gemini/settings.json", { model: { compressionThreshold: 0.25 } });
    assert.equal((await limitsOf(built))[2], 262_144);
  });
});

describe("Qwen Code", () => {
  const place = useScratch();

  it("follows the chain back from the last record", async () => {
    const built = writeSession("qwen-code", place, turns(2));
    const { leaf } = built;
    built.append([turn(9)]).leaf = leaf;
    assert.deepEqual(typed(await read(built.store(built.prompt(turn(3).prompt)))), prompts(3));
  });

  it("is running while the announced process is, and not after it has died", async () => {
    const built = writeSession("qwen-code", place, SCRIPT);
    const announce = (fields) =>
      place.scratch.write(join(place.home, ".qwen/sessions/1.json"), { sessionId: built.sessionId, ...fields });
    assert.equal(await liveOf(built), null);
    announce({ pid: process.pid });
    assert.equal(await liveOf(built), true);
    announce({ pid: 2 ** 30 });
    // Only Linux shows that no headless run has the session either.
    assert.equal(await liveOf(built), process.platform === "linux" ? false : null);
  });

  it("takes its window from its settings, and compacts 33,000 below it", async () => {
    const settings = { model: { generationConfig: { contextWindowSize: 200_000 } } };
    place.scratch.write(join(place.home, ".qwen/settings.json"), `// It allows comments.\n${JSON.stringify(settings)}`);
    assert.deepEqual(await limitsOf(writeSession("qwen-code", place, SCRIPT)), [200_000, "agent-settings", 167_000]);
  });
});

describe("OpenCode", () => {
  const place = useScratch();

  it("has its exports read like its database, and never written", async () => {
    const messages = SCRIPT.flatMap(({ prompt, steps }) => [
      { info: { role: "user" }, parts: [{ type: "text", text: prompt }] },
      ...steps.map(({ text, calls = [] }) => ({
        info: { role: "assistant", modelID: "m", tokens: { input: 9000, cache: { read: 500 } } },
        parts: [
          { type: "text", text },
          ...calls.map(({ name, args, result }) => ({
            type: "tool",
            tool: name,
            callID: args.file_path,
            state: { status: "completed", input: args, output: result },
          })),
        ],
      })),
    ]).map(({ info, parts }, index) => ({ info: { id: `msg_${index}`, ...info }, parts }));
    const built = { file: place.scratch.write("export.json", { info: { id: "ses_1", title: "Totals" }, messages }) };
    const { agent, recordedTokens, identity } = await readFromEnd(built.file, KEEP_ONE);
    assert.deepEqual([agent.id, recordedTokens, identity.title], ["opencode", 9500, "Totals"]);
    assert.deepEqual(typed(await read(built)), prompts(4));
    await assertNeverWritten(built, /does not use this file/);
  });
});

describe("a plain log", () => {
  const place = useScratch();

  it("of anima is found under ANIMA_ROOT, as belonging to no workspace, and keeps its envelope", async () => {
    process.env.ANIMA_ROOT = join(place.home, "elsewhere");
    const file = join(process.env.ANIMA_ROOT, "agents/ada/conversations/main.jsonl");
    const built = writeSession("chat-anima", place, SCRIPT, { file });
    const [only, ...others] = await findSessions({ workspaces: [place.workspace], chatGlobs: [] }, assert.ifError);
    assert.deepEqual([only.file, only.unplaced, others], [file, true, []]);
    await commit(await accepted(built));
    const [system, summary] = built.records();
    assert.deepEqual([system.message.role, Object.keys(summary)], ["system", ["v", "channelKey", "message", "ts"]]);
  });

  it("keeps its other fields, and can be undone after it has been moved", async () => {
    const built = writeSession("chat-object", place, SCRIPT);
    const bytes = readFileSync(built.file);
    await commit(await accepted(built));
    assert.equal(JSON.parse(readFileSync(built.file)).title, "Shop");
    const moved = place.scratch.write("moved.json", readFileSync(built.file, "utf8"));
    assertOutcome(await undo(moved), "undone");
    assert.deepEqual(readFileSync(moved), bytes);
  });

  it("is recognised behind a long list of tools, and with its braces placed otherwise", async () => {
    const messages = writeSession("chat", place, SCRIPT).records();
    const tools = [{ name: "read_file", description: "Reads a file. ".repeat(3000) }];
    for (const content of [{ tools, messages }, `{"messages": ${JSON.stringify(messages, null, 2)}}`]) {
      assert.deepEqual(typed(await read({ file: place.scratch.write("chat.json", content) })), prompts(4));
    }
  });

  it("says why it cannot be undone without its original", async () => {
    const built = writeSession("chat", place, SCRIPT);
    await commit(await accepted(built));
    process.env.FOLDCHECK_HOME = join(place.home, "another");
    assertOutcome(await undo(built.file), "nothing-to-do", /summary is not in .*another/);
  });

  it("in Anthropic's shape is never cut between a call and its results", async () => {
    const messages = SCRIPT.flatMap(({ prompt, steps }) => [
      { role: "user", content: prompt },
      ...steps.flatMap(({ text, calls = [] }) => {
        const uses = calls.map(({ name, args }) => ({ type: "tool_use", id: args.file_path, name, input: args }));
        const results = calls.map(({ args, result }) => ({
          type: "tool_result",
          tool_use_id: args.file_path,
          content: result,
        }));
        const reply = { role: "assistant", content: [{ type: "text", text }, ...uses] };
        return calls.length ? [reply, { role: "user", content: results }] : [reply];
      }),
    ]);
    const built = { file: place.scratch.write("chat.json", { messages }) };
    assert.deepEqual(typed(await read(built)), prompts(4));
    const proposal = await proposalFor(built, {}, { ...KEEP_ONE, keepTokens: 1500 });
    assertOutcome(await commit(toStored(proposal)), "committed");
    assert.deepEqual(JSON.parse(readFileSync(built.file)).messages.slice(1), messages.slice(-3));
  });

  it("may spell a role in capitals, and has a role that it does not know reported", async () => {
    const lines = ["User", "narrator", "ASSISTANT "].map((role) => JSON.stringify({ role, content: "Hello." }));
    const { context, broken } = await read({ file: place.scratch.write("chat.jsonl", lines.join("\n")) });
    assert.deepEqual([context.map(({ role }) => role), broken], [["user", "assistant"], [2]]);
  });

  it("is not what an agent's session becomes when its first line is damaged", async () => {
    const built = writeSession("pi", place, SCRIPT);
    writeFileSync(built.file, readFileSync(built.file).subarray(5));
    await assertNeverWritten(built, /lost its first line/);
  });

  it("is not rewritten if it is not UTF-8", async () => {
    const built = writeSession("chat", place, [{ prompt: "Café totals." }, ...SCRIPT]);
    writeFileSync(built.file, readFileSync(built.file, "utf8"), "latin1");
    await assertNeverWritten(built, /not valid UTF-8/);
  });
});
