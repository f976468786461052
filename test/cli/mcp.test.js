import assert from "node:assert/strict";
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CLI, foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { writeSession } from "../support/sessions/index.js";

const OUTPUT = `zebra ${"😀 stripes ".repeat(2500)}tail`;
const script = (prompt) => [
  { prompt, steps: [{ calls: [{ name: "Read", args: { file_path: "a.txt" }, result: OUTPUT }] }, { text: "Read." }] },
];

describe("foldcheck mcp", () => {
  let scratch;
  let client;
  let cwd;
  beforeEach(() => {
    scratch = makeScratch();
    cwd = scratch.workspace;
  });
  afterEach(async () => {
    await client?.close();
    scratch.remove();
  });

  async function start(name, ...args) {
    await client?.close();
    const { env } = scratch;
    client = new Client({ name, version: "1" });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", ...args], env, cwd }),
    );
  }

  async function call(name, args, _meta) {
    const { content, isError } = await client.callTool({ name, arguments: args, _meta });
    return { text: content[0].text, isError, content };
  }

  it("finds an output, and gives all of it in pages", async () => {
    const { file, sessionId } = writeSession("claude-code", scratch, script("Count them."));
    await start("any", file);
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ name, annotations }) => `${name} ${annotations.readOnlyHint}`),
      ["recall true", "read true"],
    );
    const line = Number((await call("recall", { query: "zebra" })).text.match(/\[line (\d+), tool output\]/)[1]);
    let whole = "";
    for (let page = 1; page <= 4; page++) {
      const [named, shown] = (await call("read", { line, page })).text.split("\n\n");
      assert.ok(named.includes(sessionId));
      whole += shown;
    }
    assert.equal(whole, `[line ${line}, tool output]\n${OUTPUT}`);
    assert.match((await call("read", { line, page: 5 })).text, /no page 5/);
    assert.match((await call("read", { line: 999 })).text, /No message is stored at line 999/);
  });

  async function assertRefused(args, meta) {
    const { text, isError } = await call("recall", { query: "prompt", ...args }, meta);
    assert.ok(isError && !/\w+ prompt|Plum/.test(text), text);
  }

  describe("among several sessions", () => {
    let own;
    let sibling;
    let foreign;
    beforeEach(() => {
      own = writeSession("codex", scratch, script("First prompt, with DB_PASS=Plum11Tart"));
      sibling = writeSession("codex", scratch, script("Second prompt, with DB_PASS=Plum22Tart"), { number: 2 });
      const elsewhere = { home: scratch.home, workspace: join(scratch.root, "other") };
      foreign = writeSession("codex", elsewhere, script("Third prompt."), { number: 3 });
    });

    it("answers from the caller's own, unmasked, wherever it was started, and from no other", async () => {
      cwd = scratch.root;
      await start("codex-mcp-client");
      const meta = { threadId: own.sessionId };
      assert.match((await call("recall", { query: "prompt" }, meta)).text, /First prompt, with DB_PASS=Plum11Tart/);
      for (const { file, sessionId } of [sibling, foreign]) {
        for (const session of [file, sessionId]) await assertRefused({ session }, meta);
      }
    });

    it("does not guess: not the newest, not another agent's, not a project's below its folder", async () => {
      for (const name of ["codex-mcp-client", "gemini-cli-mcp-client"]) {
        await start(name);
        await assertRefused({});
        await assertRefused({ session: own.sessionId });
      }
      cwd = scratch.root;
      await start("any");
      await assertRefused({});
    });

    it("knows the caller by the call that its session is waiting for", async () => {
      const asking = (query) => [{ steps: [{ calls: [{ name: "mcp__foldcheck__recall", args: { query } }] }] }];
      own.append(asking("prompt"));
      foreign.append(asking("zebra"));
      cwd = scratch.home;
      await start("codex-mcp-client");
      assert.match((await call("recall", { query: "prompt" })).text, /First prompt/);
      utimesSync(foreign.file, 1, 1);
      await assertRefused({ query: "zebra" });
      utimesSync(foreign.file, new Date(), new Date());
      cwd = scratch.workspace;
      await start("codex-mcp-client");
      await assertRefused({ query: "zebra" });
    });

    it("reaches the workspace's others if the person chose that, masked", async () => {
      await start("any", own.file, "--reach", "workspace");
      const { text } = await call("recall", { query: "prompt", session: sibling.sessionId.slice(0, 8) });
      assert.ok(text.includes("Second prompt, with DB_PASS=[masked]") && !text.includes("Plum"), text);
      await assertRefused({ session: foreign.file });
    });

    it("masks the folder's session for a program that is none of the agents", async () => {
      await start("any");
      const { text } = await call("recall", { query: "prompt" });
      assert.ok(text.includes("DB_PASS=[masked]") && !text.includes("Plum"), text);
    });

    it("reaches the session that the caller's continues, masked", async () => {
      const { json } = await foldcheck(scratch, "continue", own.file, "--in", "pi", "--json");
      await start("any", json.file);
      const found = (await call("recall", { query: "First prompt" })).text;
      const [, line, session] = found.match(/\[line (\d+) of session (\w+), user\]/);
      for (const name of [session, own.sessionId, own.file]) {
        const { text } = await call("read", { line: Number(line), session: name });
        assert.ok(text.includes("First prompt, with DB_PASS=[masked]") && !(found + text).includes("Plum"), text);
      }
    });
  });

  it("returns a message's images and documents", async () => {
    const { file } = writeSession("claude-code", scratch, script("PROMPT"));
    const block = (type, media_type, data) => ({ type, source: { type: "base64", media_type, data } });
    const blocks = [block("image", "image/png", "aW1hZ2U="), block("document", "application/pdf", "JVBERg==")];
    const lines = readFileSync(file, "utf8").split("\n");
    const at = lines.findIndex((line) => line.includes('"content":"PROMPT"'));
    writeFileSync(
      file,
      lines.with(at, lines[at].replace('"content":"PROMPT"', `"content":${JSON.stringify(blocks)}`)).join("\n"),
    );
    await start("any", file);
    const { text, content } = await call("read", { line: at + 1 });
    assert.match(text, /Attached image.*Attached document/s);
    assert.deepEqual([content[1].data, content[2].resource.blob], ["aW1hZ2U=", "JVBERg=="]);
  });

  it("does not find its own searches", async () => {
    const search = { name: "mcp__foldcheck__recall", args: { query: "okapi" }, result: "No okapi." };
    writeSession("claude-code", scratch, [{ prompt: "Look it up.", steps: [{ calls: [search] }] }]);
    await start("any");
    assert.match((await call("recall", { query: "okapi" })).text, /No message matches/);
  });

  it("ends with its input and prints nothing of its own", async () => {
    const { status, stdout } = await foldcheck(scratch, "mcp");
    assert.deepEqual([status, stdout], [0, ""]);
  });
});
