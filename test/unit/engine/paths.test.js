import assert from "node:assert/strict";
import { posix, win32 } from "node:path";
import { homeOf } from "../../../src/agents/codex/thread.ts";
import { shellWord } from "../../../src/engine/commit/next-step.ts";
import { isWithin, storageOf } from "../../../src/files/paths.ts";

describe("Windows and macOS paths", () => {
  const WITHIN = [
    [win32, "C:\\Users\\me\\shop", "c:\\users\\ME\\Shop\\src", true],
    [win32, "C:\\Users\\me\\shop\\", "C:/Users/me/shop", true],
    [win32, "C:\\shop", "\\\\?\\C:\\shop\\src", true],
    [win32, "\\\\server\\share\\shop", "\\\\?\\UNC\\server\\share\\shop\\src", true],
    [win32, "C:\\shop", "D:\\shop", false],
    [win32, "C:\\shop", "C:\\shop-old", false],
    [posix, "/Users/me/caf\u00e9", "/Users/me/cafe\u0301/src", true],
    [posix, "/Volumes/My Disk/shop", "/Volumes/My Disk/shop/..cache", true],
    [posix, "/Users/me/shop", "/Users/me", false],
  ];
  for (const [paths, outer, inner, expected] of WITHIN) {
    it(`${inner} is ${expected ? "" : "not "}within ${outer}`, () =>
      assert.equal(isWithin(outer, inner, paths), expected));
  }

  it("finds the Codex home that a rollout lies in", () => {
    assert.equal(homeOf("D:\\codex home\\sessions\\2026\\03\\02\\rollout.jsonl"), "D:\\codex home");
    assert.equal(homeOf("/Volumes/My Disk/.codex/archived_sessions/rollout.jsonl"), "/Volumes/My Disk/.codex");
  });

  it("tells a database's session from a # in a name", () => {
    assert.equal(storageOf("C:\\data\\opencode.db#ses_1"), "C:\\data\\opencode.db");
    assert.equal(storageOf("/Users/me/sessions.sqlite#ses_1"), "/Users/me/sessions.sqlite");
    assert.equal(storageOf("C:\\C#\\notes#1"), "C:\\C#\\notes#1");
  });

  it("quotes a path for PowerShell and for a POSIX shell", () => {
    assert.equal(shellWord("C:\\it's $HOME\\a.jsonl", "win32"), "'C:\\it''s $HOME\\a.jsonl'");
    assert.equal(shellWord("/Users/me/it's $HOME", "darwin"), "'/Users/me/it'\\''s $HOME'");
  });
});
