import assert from "node:assert/strict";
import { readActivity } from "../../../src/core/activity/activity.ts";
import { edit, historyOf, shell } from "../facts/support.js";

const changedBy = (...messages) =>
  readActivity(historyOf(messages))
    .files()
    .map(({ path }) => path);

describe("changed files on Windows", () => {
  it("sees Move-Item, and takes nul for no file", () => {
    assert.deepEqual(changedBy(shell("dir 2>nul"), shell("dotnet build > NUL")), []);
    assert.deepEqual(changedBy(shell("Move-Item old.cs -Destination new.cs")), ["old.cs", "new.cs"]);
  });

  it("lists a file once, however its path is spelled", () => {
    const spellings = ["c:\\p\\src\\a.ts", "C:\\p\\src\\a.ts", "/c/p/src/a.ts", "src\\A.ts"];
    assert.deepEqual(changedBy(...spellings.map((path) => edit(path))), ["C:\\p\\src\\a.ts"]);
  });

  it("keeps apart names that differ in case elsewhere", () => {
    assert.deepEqual(changedBy(edit("/c/p/a.ts"), edit("/c/p/A.ts")), ["/c/p/a.ts", "/c/p/A.ts"]);
  });
});
