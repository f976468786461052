import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { dirname, join } from "node:path";
import { findClaude } from "../../../src/files/system/programs.ts";
import { claudeCliModel } from "../../../src/summarizers/claude-cli.ts";
import { makeScratch } from "../../support/scratch.js";

describe("Claude Code's program", () => {
  const original = process.env;
  let scratch;
  beforeEach(() => {
    scratch = makeScratch();
  });
  afterEach(() => {
    process.env = original;
    scratch.remove();
  });

  function program(path, script = "") {
    const file = scratch.write(join(scratch.root, path), script);
    chmodSync(file, 0o755);
    return file;
  }
  const inExtension = (editor, version, name = "claude") =>
    program(`${editor}/extensions/anthropic.claude-code-${version}/resources/native-binary/${name}`);
  const find = (platform, configured) =>
    findClaude(configured, { platform, home: scratch.root, env: { PATH: join(scratch.root, "my bin") } });

  it("is the newest in any editor's extensions, unless PATH has one", () => {
    assert.equal(find("darwin"), undefined);
    inExtension(".vscode", "2.1.99-darwin-arm64");
    for (const [editor, version] of [
      [".vscode-insiders", "2.1.100"],
      [".vscode-server", "2.2.0"],
      [".cursor", "2.10.0"],
    ]) {
      const newest = inExtension(editor, `${version}-darwin-arm64`);
      assert.equal(find("darwin", "claude"), newest);
    }
    const onPath = program("my bin/claude");
    assert.equal(find("darwin"), onPath);
  });

  it("is the configured one, or none", () => {
    inExtension(".vscode", "2.1.0");
    const own = program("tools/claude");
    assert.deepEqual([find("linux", own), find("linux", "~/tools/claude")], [own, own]);
    assert.deepEqual([find("linux", `${own}-gone`), find("linux", dirname(own))], [undefined, undefined]);
  });

  it("is an .exe on Windows, also behind npm's script", () => {
    program("my bin/claude");
    const script = program("my bin/claude.cmd");
    const bundled = inExtension(".vscode", "2.1.0-win32-x64", "claude.exe");
    assert.equal(find("win32"), bundled);
    const behind = program("my bin/node_modules/@anthropic-ai/claude-code/bin/claude.exe");
    assert.deepEqual([find("win32"), find("win32", script)], [behind, behind]);
    const native = program("my bin/claude.exe");
    assert.equal(find("win32"), native);
  });

  const ask = (command) => claudeCliModel({ command }).ask({ system: "", user: "" }, new AbortController().signal);

  it("does not inherit ELECTRON_RUN_AS_NODE", async () => {
    const report = `printf '{"type":"result","num_turns":1,"result":"%s"}' "$KEPT$ELECTRON_RUN_AS_NODE"`;
    const command = program("stand-in", `#!/bin/sh\n${report}\n`);
    process.env = { KEPT: "kept", ELECTRON_RUN_AS_NODE: "1" };
    assert.deepEqual(await ask(command), { text: "kept", cutOff: false });
  });

  it("is named when it is missing", async () => {
    await assert.rejects(ask(join(scratch.root, "gone")), { kind: "unavailable", message: /gone.*not found/ });
  });
});
