import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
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
  beforeEach(() => {
    scratch = makeScratch();
  });
  afterEach(async () => {
    await client?.close();
    scratch.remove();
  });

  async function start(name, ...args) {
    const { env, workspace: cwd } = scratch;
    client = new Client({ name, version: "1" });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", ...args], env, cwd }),
    );
  }

  async function call(name, args, _meta) {
    const { content, isError } = await client.callTool({ name, arguments: args, _meta });
    return { text: content[0].text, isError };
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

  it("picks the caller's session, and reaches no other workspace", async () => {
    const older = writeSession("codex", scratch, script("First prompt."));
    const newer = writeSession("codex", scratch, script("Second prompt."), { number: 2 });
    utimesSync(older.file, 1000, 1000);
    const pi = writeSession("pi", scratch, script("Third prompt."), { number: 3 });
    const elsewhere = { home: scratch.home, workspace: join(scratch.root, "other") };
    const foreign = writeSession("codex", elsewhere, script("Fourth prompt."), { number: 4 });
    await start("codex-mcp-client");
    const query = "prompt";
    assert.match((await call("recall", { query }, { threadId: older.sessionId })).text, /First prompt/);
    assert.ok((await call("recall", { query })).text.includes(newer.sessionId));
    assert.match((await call("recall", { query, session: pi.sessionId.slice(0, 8) })).text, /Third prompt/);
    for (const session of [foreign.file, foreign.sessionId]) {
      const { text, isError } = await call("recall", { query, session });
      assert.ok(isError && !text.includes("Fourth"), text);
    }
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
