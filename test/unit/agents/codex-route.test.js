// The conditions of Codex's route, against a stand-in for its daemon. test/agents/codex-daemon.test.js has the real one.
import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, chmodSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { mock } from "node:test";
import { WebSocketServer } from "ws";
import { codex } from "../../../src/agents/codex/index.ts";
import { commit, drain } from "../../../src/engine/deliver.ts";
import { writeSession } from "../../support/sessions/index.js";
import { until } from "../../support/until.js";
import { accepted, assertOutcome, SCRIPT, summariesIn } from "../engine/helpers.js";
import { useScratch } from "./helpers.js";

(process.platform === "win32" ? describe.skip : describe)("Codex's route", () => {
  const place = useScratch();
  let built;
  let server;
  let answers;
  let threads;
  let called;
  beforeEach(async () => {
    built = writeSession("codex", place, SCRIPT);
    const { file, sessionId: id } = built;
    const own = { id, sessionId: id, path: file, status: { type: "idle" } };
    const moveTo = (path) => {
      renameSync(own.path, path);
      own.path = path;
      return {};
    };
    [threads, called] = [[own], []];
    answers = {
      initialize: () => ({}),
      "thread/loaded/list": () => ({ data: threads.map((thread) => thread.id) }),
      "thread/read": ({ threadId }) => ({ thread: threads.find((thread) => thread.id === threadId) }),
      "thread/backgroundTerminals/list": () => ({ data: [] }),
      "thread/archive": () => moveTo(join(place.home, "archived.jsonl")),
      "thread/unarchive": () => moveTo(file),
    };
    server = createServer();
    new WebSocketServer({ server }).on("connection", (socket) =>
      socket.on("message", (data) => {
        const { id, method, params } = JSON.parse(data);
        called.push(method);
        const answer = answers[method]
          ? { result: answers[method](params) }
          : { error: { message: "No such method." } };
        if (id) socket.send(JSON.stringify({ id, ...answer }));
      }),
    );
    const [socket, control] = [join(place.scratch.root, "s"), join(place.home, ".codex", "app-server-control")];
    await once(server.listen(socket), "listening");
    mkdirSync(control);
    symlinkSync(socket, join(control, "app-server-control.sock"));
    chmodSync(place.scratch.write(join(place.scratch.bin, "codex"), '#!/bin/sh\necho "$@" > "$HOME/ran"'), 0o755);
    mock.method(codex, "live", async () => true);
  });
  afterEach(() => {
    server.close();
    mock.restoreAll();
  });
  const accept = async () => commit(await accepted(built), undefined, { waitMs: 0 });

  it("writes to an idle thread while it is archived, and never resumes it", async () => {
    assertOutcome(await accept(), "committed");
    assert.equal((await summariesIn(built)).length, 1);
    assert.deepEqual(
      called.filter((method) => /archive|resume/.test(method)),
      ["thread/archive", "thread/unarchive"],
    );
  });

  const answer = (method, result) => () => Object.assign(answers, { [method]: () => result });
  const WAITS = {
    "a turn": [() => Object.assign(threads[0], { status: { type: "active" } }), /middle of a turn/],
    "a subagent's turn": [
      () => threads.push({ ...threads[0], id: "sub", status: { type: "active" } }),
      /middle of a turn/,
    ],
    "a background terminal": [
      answer("thread/backgroundTerminals/list", { data: [{}] }),
      /1 background terminal.*\/stop/,
    ],
    "an active goal": [answer("thread/goal/get", { goal: { status: "active" } }), /goal/],
    "a queued prompt": [answer("thread/queue/list", { data: [{}] }), /queued prompts/],
    "a daemon that cannot list terminals": [
      () => delete answers["thread/backgroundTerminals/list"],
      /Close the session/,
    ],
    "a thread that another server holds": [() => threads.pop(), /Close the session/],
    "a copy of the thread's file": [() => Object.assign(threads[0], { path: "/srv/other.jsonl" }), /Close the session/],
    "a daemon that has stopped": [() => server.close(), /Close the session/],
  };
  for (const [what, [prepare, advice]] of Object.entries(WAITS)) {
    it(`archives nothing with ${what}`, async () => {
      prepare();
      const bytes = readFileSync(built.file);
      const { outcome, next } = await accept();
      assert.match(next.advice, advice);
      assert.deepEqual(
        [outcome, called.includes("thread/archive"), readFileSync(built.file)],
        ["queued", false, bytes],
      );
    });
  }

  it("takes nobody's word that a thread in mid-turn is closed, and goes ahead at the turn's end", async () => {
    threads[0].status.type = "active";
    await accept();
    assertOutcome(await drain(built.file, { isClosed: true }), "queued");
    const drained = drain(built.file, { waitMs: 60_000 });
    threads[0].status.type = "idle";
    assertOutcome(await drained, "committed");
  });

  it("plans again if Codex wrote as it let go of the file", async () => {
    const archive = answers["thread/archive"];
    answers["thread/archive"] = () => {
      answers["thread/archive"] = archive;
      appendFileSync(built.file, "\n");
      return archive();
    };
    assertOutcome(await accept(), "committed");
    assert.equal(called.filter((method) => method === "thread/unarchive").length, 2);
  });

  it("unarchives the thread when the write fails", async () => {
    chmodSync(built.file, 0o444);
    await assert.rejects(accept(), /read-only/);
    assert.ok(existsSync(built.file));
  });

  it("has Codex's own command unarchive the thread if the daemon does not", async () => {
    delete answers["thread/unarchive"];
    assertOutcome(await accept(), "queued", /could not be read back/);
    const ran = join(place.home, "ran");
    await until("the command", () => existsSync(ran) && readFileSync(ran, "utf8") === `unarchive ${built.sessionId}\n`);
  });
});
