import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { commandLine, shellNamed } from "../../../src/files/system/shells.ts";

describe("quoting for a shell", () => {
  it("knows a shell by its name or path", () => {
    const KINDS = {
      "C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\powershell.exe": "powershell",
      "/usr/local/bin/pwsh": "powershell",
      "C:\\WINDOWS\\system32\\CMD.EXE": "cmd",
      "C:\\Program Files\\Git\\bin\\bash.exe": "posix",
      "/bin/zsh": "posix",
      fish: "fish",
    };
    for (const [program, kind] of Object.entries(KINDS)) assert.equal(shellNamed(program), kind, program);
  });

  const WORDS = ["C:\\My Tools\\pi.exe", "--session", "C:\\it's 100% $HOME\\"];
  const LINES = {
    posix: String.raw`'C:\My Tools\pi.exe' --session 'C:\it'\''s 100% $HOME\'`,
    fish: String.raw`'C:\\My Tools\\pi.exe' --session 'C:\\it\'s 100% $HOME\\'`,
    powershell: String.raw`& 'C:\My Tools\pi.exe' --session 'C:\it''s 100% $HOME\'`,
    cmd: String.raw`"C:\My Tools\pi.exe" --session "C:\it's 100"^%" $HOME\\"`,
  };
  for (const [shell, line] of Object.entries(LINES)) {
    it(`writes a command for ${shell}`, () => assert.equal(commandLine(WORDS, shell), line));
  }

  it("lets no control character reach the terminal", () => {
    assert.equal(commandLine(["pi", "a\nb\u001b"], "posix"), "pi 'a?b?'");
  });

  if (process.platform !== "win32") {
    it("gets each word through a real POSIX shell unchanged", () => {
      const words = [...WORDS, "", "~", "*", "`id`", '"a" & b', "=x"];
      const printed = execFileSync("/bin/sh", ["-c", commandLine(["printf", "%s\\n", ...words], "posix")]);
      assert.equal(String(printed), `${words.join("\n")}\n`);
    });
  }
});
