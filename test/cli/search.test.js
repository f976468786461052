import assert from "node:assert/strict";
import { join } from "node:path";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { turns, writeSession } from "../support/sessions/index.js";

const AGENTS = ["claude-code", "pi", "codex", "gemini-cli", "qwen-code", "copilot-cli", "cline"];
const decision = (name) => ({
  prompt: `Keep the Größe of "refunds" in Postgres, says ${name}.`,
  steps: [{ text: "Agreed." }],
});

describe("the history on the command line", () => {
  let scratch;
  beforeEach(() => {
    scratch = makeScratch();
  });
  afterEach(() => scratch.remove());

  it("is searched in every session of the folder, of every agent, and in no other's", async () => {
    const built = AGENTS.map((agent, index) =>
      writeSession(agent, scratch, [decision(agent), ...turns(2)], { number: index + 1 }),
    );
    built[0].compact("The user had the totals of two pages checked for rounding faults.");
    writeSession("pi", scratch, turns(1), { number: 20 });
    writeSession("pi", { ...scratch, workspace: join(scratch.root, "other") }, [decision("a stranger")], {
      number: 21,
    });
    const search = async (...words) => (await foldcheck(scratch, "recall", "--all", ...words, "--json")).json;
    const files = built.map(({ file }) => file).sort();
    const hits = await search("POSTGRES", "größe", "refunds");
    assert.deepEqual(hits.map(({ file }) => file).sort(), files);
    const { json } = await foldcheck(scratch, "show", hits[0].file, hits[0].line, "--json");
    assert.match(JSON.stringify(json), /in Postgres/);

    const partial = await search(scratch.workspace, "postgres walrus");
    assert.ok(partial.length && partial.every(({ text }) => text.includes("Postgres")));
    assert.deepEqual(await search("walrus"), []);
    assert.match((await search("why the total of that page says cline"))[0].text, /says cline/);
    const { stdout } = await foldcheck(scratch, "recall", "--all", "postgres", "--limit", 2);
    assert.equal(stdout.match(/^Line \d+, user:/gm).length, 2);
  });

  it("takes a lone number for a line of the folder's session", async () => {
    const { file } = writeSession("pi", scratch, [decision("me")]);
    const [{ line }] = (await foldcheck(scratch, "recall", file, "postgres", "--json")).json;
    assert.match((await foldcheck(scratch, "show", line)).stdout, /^Line \d+, user:\n {2}Keep the/);
  });
});
