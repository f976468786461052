// A machine on which the agents' folders and programs are not where they usually are.
import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeScratch } from "../support/scratch.js";
import { turns, writeSession } from "../support/sessions/index.js";
import { until } from "../support/until.js";
import { startVsCode } from "../support/vscode/index.js";

describe("the machine's own settings", () => {
  let scratch;
  let window;
  const sessions = {};
  const folder = (name) => join(scratch.home, name);
  const setForMachine = (settings) => scratch.write(join(scratch.root, "data/Machine/settings.json"), settings);
  const shows = (percent) => window.gauge.getByText(`${percent}%`).waitFor();

  before(async () => {
    scratch = makeScratch();
    // Each folder has one session, which the gauge's figure tells from the others.
    for (const [name, promptTokens] of Object.entries({ terminal: 11_000, panel: 22_000, own: 33_000 })) {
      const script = turns(12);
      script.at(-1).steps.at(-1).promptTokens = promptTokens;
      sessions[name] = writeSession("claude-code", scratch, script);
      mkdirSync(folder(".claude/sessions"));
      renameSync(folder(".claude"), folder(name));
    }
    scratch.write(".vscode/settings.json", { "foldcheck.agentFolders": { CLAUDE_CONFIG_DIR: folder("own") } });
    // biome-ignore lint/suspicious/noTemplateCurlyInString: VS Code fills it in.
    setForMachine({ "terminal.integrated.env.linux": { CLAUDE_CONFIG_DIR: "${env:HOME}/terminal" } });
    window = await startVsCode(scratch, { settings: { "foldcheck.contextWindow": 100_000 } });
  });
  after(async () => {
    await window.stop();
    scratch.remove();
  });

  it("find an agent's folder in the terminal's settings, in Claude Code's, and in ours, which no workspace can set", async () => {
    await shows(11);
    const ofClaude = { "claudeCode.environmentVariables": [{ name: "CLAUDE_CONFIG_DIR", value: folder("panel") }] };
    setForMachine(ofClaude);
    await shows(22);
    setForMachine({ ...ofClaude, "foldcheck.agentFolders": { CLAUDE_CONFIG_DIR: "~/own" } });
    await shows(33);
    assert.equal(await window.toasts.count(), 0);
    setForMachine({ "foldcheck.agentFolders": { CLAUDE_CONFIG_DIR: "own" } });
    await window.toast("foldcheck.agentFolders has an invalid value").waitFor();
    await window.gauge.waitFor({ state: "hidden" });
  });

  it("resume with the configured program and folder, quoted for the terminal's shell", async () => {
    const report = join(scratch.root, "report");
    const script = `#!/bin/sh\necho "$CLAUDE_CONFIG_DIR $* $ELECTRON_RUN_AS_NODE" > ${report}.new && mv ${report}.new ${report}\n`;
    const program = scratch.write(folder("Ann's tools/claude"), script);
    chmodSync(program, 0o755);
    const settings = { "foldcheck.agentFolders": { CLAUDE_CONFIG_DIR: "~/own" }, "foldcheck.claude.command": program };
    setForMachine(settings);
    await shows(33);
    await window.command("Compact session");
    await window.press("Accept");
    await window.press("Resume in a terminal");
    await until("the program to run", () => existsSync(report));
    assert.equal(readFileSync(report, "utf8"), `${folder("own")} --resume ${sessions.own.sessionId} \n`);

    const pwsh = join(scratch.bin, "pwsh");
    symlinkSync("/bin/sh", pwsh);
    const profiles = { "terminal.integrated.profiles.linux": { Other: { path: pwsh } } };
    setForMachine({ ...settings, ...profiles, "terminal.integrated.defaultProfile.linux": "Other" });
    const line = `& '${program.replace("'", "''")}' --resume ${sessions.own.sessionId}`;
    await until("the line for PowerShell", async () => {
      await window.press("Copy command");
      return (await window.page.evaluate(() => navigator.clipboard.readText())) === line;
    });
    await window.says(line);
  });
});
