import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { readable } from "../../../src/companions/pi/model.ts";
import { connect, disconnect, isConnected, refreshConnected } from "../../../src/engine/connect/installer.ts";
import { installationOf } from "../../../src/engine/connect/launcher.ts";
import { useScratch } from "../agents/helpers.js";

describe("connecting an agent", () => {
  const here = useScratch();
  // Only a `claude` that the test wrote may be asked for its version.
  beforeEach(() => {
    process.env.PATH = here.scratch.bin;
  });
  const at = (...parts) => join(here.scratch.home, ...parts);
  const installed = () => at(".pi", "agent", "extensions", "foldcheck", "index.js");

  function build(version) {
    const dist = join(here.scratch.root, `build-${version}`, "dist");
    here.scratch.write(join(dist, "..", "package.json"), { version: `0.${version}.0` });
    for (const file of ["pi/index.js", "claude-code/helper.mjs", "hook.cjs", "hook.mjs", "mcp.mjs"]) {
      here.scratch.write(join(dist, "companions", file), `// ${version}`);
    }
    return dist;
  }

  function claudeIs(version) {
    const script = `#!/bin/sh\necho '${version} (Claude Code)'\n`;
    chmodSync(here.scratch.write(join(here.scratch.bin, "claude"), script), 0o755);
  }

  it("can be repeated, and is reversed without touching the person's own extensions", async () => {
    here.scratch.write(at(".pi", "agent", "extensions", "mine.js"), "");
    await connect("pi", build(1));
    await connect("pi", build(1));
    assert.equal(await isConnected("pi"), true);
    assert.match(await disconnect("pi"), /is disconnected/);
    assert.deepEqual(readdirSync(at(".pi", "agent", "extensions")), ["mine.js"]);
    assert.equal(await isConnected("pi"), false);
    assert.match(await disconnect("pi"), /was not connected/);
  });

  it("follows an update, for connected agents only, and rewrites no file that is unchanged", async () => {
    await connect("pi", build(1));
    const { ino } = statSync(installed());
    await refreshConnected(build(1));
    assert.equal(statSync(installed()).ino, ino);
    await refreshConnected(build(2));
    assert.equal(readFileSync(installed(), "utf8"), "// 2");
    assert.equal(await isConnected("claude-code"), false);
  });

  it("neither replaces nor removes a folder of the person's that has our name", async () => {
    here.scratch.write(installed(), "mine");
    await assert.rejects(connect("pi", build(1)), /is not Foldcheck's link/);
    await disconnect("pi");
    assert.equal(readFileSync(installed(), "utf8"), "mine");
  });

  it("says that a Claude Code too old for the mod uses the queue, and installs nothing", async () => {
    for (const version of ["2.1.39", "2.1.346"]) {
      claudeIs(version);
      await assert.rejects(connect("claude-code", build(1)), /is too old.*is queued/);
    }
    assert.ok(!existsSync(at(".claude")));
    claudeIs("2.1.347");
    assert.match(await connect("claude-code", build(1)), /reload-plugins\.$/);
  });

  it("names the version that it needs when Claude Code is not on PATH", async () => {
    assert.match(await connect("claude-code", build(1)), /needs Claude Code 2\.1\.347 or later/);
  });

  it("names a setting that would stop the mod from loading", async () => {
    here.scratch.write(at(".claude", "settings.json"), '\uFEFF{\r\n  // Mine\r\n  "disableAllHooks": true,\r\n}');
    await assert.rejects(connect("claude-code", build(1)), /disableAllHooks/);
  });

  for (const policy of ["allowManagedModsOnly", "allowManagedHooksOnly"]) {
    it(`names the organisation's ${policy}`, async () => {
      here.scratch.write(at(".claude", "remote-settings.json"), { [policy]: true });
      await assert.rejects(connect("claude-code", build(1)), new RegExp(policy));
    });
  }

  it("names the agents that can be connected", async () => {
    await assert.rejects(connect("chat", build(1)), /no companion for "chat".*codex/);
  });

  it("is not downgraded by an older Foldcheck", async () => {
    await connect("pi", build(10));
    await refreshConnected(build(9));
    await connect("pi", build(9));
    assert.equal(readFileSync(installed(), "utf8"), "// 10");
  });

  it("removes a folder that it made, and says when the agent's hooks are off", async () => {
    here.scratch.write(at(".qwen", "settings.json"), '{ /* Mine */ "disableAllHooks": true }');
    assert.match(await connect("qwen-code", build(1)), /disableAllHooks turns hooks off/);
    await disconnect("qwen-code");
    assert.deepEqual(readdirSync(at(".qwen")), ["settings.json"]);
  });

  it("gives the agent a silent success from a hook that is broken or gone", async () => {
    await connect("gemini-cli", build(1));
    const { folder, hookCommand } = installationOf("gemini-cli");
    const run = () => execSync(`(${hookCommand}) 2>&1`, { encoding: "utf8" });
    here.scratch.write(join(folder, "hook.cjs"), "throw new Error()");
    assert.equal(run(), "");
    rmSync(folder, { recursive: true });
    assert.equal(run(), "");
  });
});

describe("an error from Pi's model", () => {
  for (const [given, shown] of [
    ['503: {"type":"api_error","message":"Overloaded"}', "503: Overloaded"],
    ['529 {"type":"error","error":{"message":"Overloaded"}}', "529 Overloaded"],
    [JSON.stringify([{ error: { message: '{"error":{"message":"No quota"}}' } }]), "No quota"],
    ["Connection error [ECONNRESET]", "Connection error [ECONNRESET]"],
  ]) {
    it(`reads "${shown}"`, () => assert.equal(readable(given), shown));
  }
});
