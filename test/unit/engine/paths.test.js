import assert from "node:assert/strict";
import { homeOf } from "../../../src/agents/codex/thread.ts";
import { storageOf } from "../../../src/files/paths.ts";

describe("Windows and macOS paths", () => {
  it("finds the Codex home that a rollout lies in", () => {
    assert.equal(homeOf("D:\\codex home\\sessions\\2026\\03\\02\\rollout.jsonl"), "D:\\codex home");
    assert.equal(homeOf("/Volumes/My Disk/.codex/archived_sessions/rollout.jsonl"), "/Volumes/My Disk/.codex");
  });

  it("tells a database's session from a # in a name", () => {
    assert.equal(storageOf("C:\\data\\opencode.db#ses_1"), "C:\\data\\opencode.db");
    assert.equal(storageOf("/Users/me/sessions.sqlite#ses_1"), "/Users/me/sessions.sqlite");
    assert.equal(storageOf("C:\\C#\\notes#1"), "C:\\C#\\notes#1");
  });
});
