// The packages, as people get them: outside the checkout, with none of its dependencies.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/tools/install.js";
import { makeScratch } from "../support/scratch.js";
import { turns, writeSession } from "../support/sessions/index.js";

const NOT_SOURCE = /^(\.git|\.tools|\.scratch|node_modules|dist)$|\.(vsix|tgz)$/;

const PROGRAM = `
import { checkSummary, compactHistory, estimateTokens, type Message, shouldCompact, type Verdict } from "foldcheck";
const history: Message[] = [{ role: "user", content: "Count in grams." }];
const verdict: Verdict = checkSummary(history, "").verdict;
const due: number | null = shouldCompact(history, null);
const kept: Message[] = await compactHistory(history, { keepRecent: 1 }, () => "");
// @ts-expect-error The types are real, not any.
export const wrong: string = estimateTokens(history);
console.log(verdict, due, kept.length, wrong);
`;

/** npm keeps the person's own environment, which names their registry. The product never does. */
const tool = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();

describe("installing", function () {
  this.timeout(600_000);
  let scratch;
  beforeEach(() => {
    scratch = makeScratch();
    scratch.write("package.json", { type: "module" });
  });
  afterEach(() => scratch.remove());

  async function assertWorksFrom(source) {
    tool(scratch.workspace, "npm", "install", "--no-audit", "--no-fund", source);
    const foldcheck = async (...args) => {
      const { stdout, stderr } = await scratch.run("node_modules/.bin/foldcheck", [...args, "--json"]);
      assert.equal(stderr, "");
      return JSON.parse(stdout);
    };
    const { file } = writeSession("claude-code", scratch, turns(12));
    assert.equal((await foldcheck("compact", file, "--commit")).outcome, "committed");
    assert.ok(existsSync((await foldcheck("companion", "path", "pi")).path));
    assert.ok(existsSync(join((await foldcheck("companion", "path", "claude-code")).path, ".claude-plugin")));

    scratch.write("program.ts", PROGRAM);
    const tsc = join(root, "node_modules/.bin/tsc");
    tool(scratch.workspace, tsc, "--strict", "--module", "nodenext", "--target", "es2022", "program.ts");
    assert.equal((await scratch.run(process.execPath, ["program.js"])).stdout, "fail null 1 5\n");
  }

  it("gives the CLI and the typed library from `npm pack`", async () => {
    const packed = tool(root, "npm", "pack", "--silent", "--pack-destination", scratch.root).split("\n").at(-1);
    await assertWorksFrom(join(scratch.root, packed));
  });

  it("gives them from a git URL", async () => {
    const clone = join(scratch.root, "clone");
    mkdirSync(clone);
    cpSync(root, clone, { recursive: true, filter: (path) => !NOT_SOURCE.test(relative(root, path)) });
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    for (const args of [["init"], ["add", "."], [...identity, "commit", "--message", "Test"]]) {
      assert.equal((await scratch.run("git", args, { cwd: clone })).status, 0);
    }
    await assertWorksFrom(`git+${pathToFileURL(clone)}`);
  });

  it("puts only what the extension needs into a .vsix", () => {
    const files = tool(root, "npx", "vsce", "ls", "--no-dependencies").split("\n");
    const needed =
      /^(dist\/(chunks\/|companions\/|extension|licenses|server|webview|worker)|media\/|LICENSE|README|CHANGELOG|package\.json)/;
    assert.deepEqual(
      files.filter((file) => !needed.test(file)),
      [],
    );
    assert.ok(files.includes("dist/companions/claude-code/.claude-plugin/plugin.json"));
  });
});
