import assert from "node:assert/strict";
import { call, edit, factsOf, shell, textsOf } from "./support.js";

const FAILED = { isError: true };

describe("changed files", () => {
  const files = (...history) => textsOf("file", history);

  it("come from edits that succeeded, in the order of their last change", () => {
    const pending = edit("pending.js")[0];
    const read = call("Read", { file_path: "read.js" });
    const history = [edit("a.js"), edit("b.js"), edit("c.js", "No match", FAILED), read, edit("a.js"), pending];
    assert.deepEqual(files(history), ["b.js", "a.js"]);
  });

  it("come from a patch, whether a tool or the shell applies it", () => {
    const patch =
      "*** Begin Patch\n*** Add File: new.py\n+x\n*** Update File: was.py\n*** Move to: is.py\n*** End Patch";
    const expected = ["new.py", "was.py (deleted)", "is.py"];
    assert.deepEqual(files(call("apply_patch", patch)), expected);
    assert.deepEqual(files(shell(`apply_patch <<'END'\n${patch}\nEND`)), expected);
    assert.deepEqual(files(shell("git apply <<END\n--- a/lib/tax.rb\n+++ b/lib/tax.rb\n@@\n-1\n+2\nEND")), [
      "lib/tax.rb",
    ]);
  });

  const COMMANDS = {
    "echo 4 > VERSION && date >> 'change log.md'": ["VERSION", "change log.md"],
    "cat > menu.txt <<'END'\nrm not-run.txt\nprice > 3\nEND": ["menu.txt"],
    "sed -i '' -e 's/a>b/c/' one.js two.js": ["one.js", "two.js"],
    "cd web && git mv old.css new.css": ["web/old.css (deleted)", "web/new.css"],
    "cp a.ini b.ini conf/; rm -f stale.ini": ["conf/a.ini", "conf/b.ini", "stale.ini (deleted)"],
    "make | sudo tee out/report.txt": ["out/report.txt"],
    "grep 'a > b' x.js 2>&1 >/dev/null; sed -n 1p x.js": [],
    "rm *.o $TARGET": [],
  };
  for (const [command, expected] of Object.entries(COMMANDS)) {
    it(`come from ${JSON.stringify(command)}`, () => assert.deepEqual(files(shell(command)), expected));
  }

  it("count a change made before the command line failed, but not a refused one", () => {
    assert.deepEqual(files(shell("sed -i s/a/b/ tax.js && npm test", "Exit code 1\n1 failing", FAILED)), ["tax.js"]);
    assert.deepEqual(files(shell("rm tax.js && ls", "The user refused.", FAILED)), []);
  });

  it("list a file once under two spellings, and no refilled folder as deleted", () => {
    assert.deepEqual(files(edit("/shop/src/a.js"), shell("touch src/a.js")), ["/shop/src/a.js"]);
    assert.deepEqual(files(shell("rm -r docs"), edit("docs/menu.md")), ["docs/menu.md"]);
  });

  it("leave out the shell's scratch files", () => {
    assert.deepEqual(factsOf("file", [shell("make > /tmp/out.txt")]), []);
  });
});

describe("open tasks", () => {
  it("are the unfinished items of the latest list", () => {
    const list = (...statuses) =>
      call("TodoWrite", { todos: statuses.map((status, index) => ({ content: `Batch ${index}`, status })) });
    const history = [list("pending", "pending", "pending", "pending"), list("completed", "in_progress", "pending")];
    assert.deepEqual(textsOf("task", history), ["Batch 1 (in progress)", "Batch 2"]);
  });

  it("follow a plan tool, and tasks that change one at a time", () => {
    assert.deepEqual(textsOf("task", [call("update_plan", { plan: [{ step: "Proof", status: "pending" }] })]), [
      "Proof",
    ]);
    const history = [
      call("TaskCreate", { subject: "Knead" }, "Task #7 created"),
      call("TaskCreate", { subject: "Shape" }, "Task #8 created"),
      call("TaskUpdate", { taskId: "7", status: "completed" }),
      call("TaskUpdate", { taskId: "8", status: "completed" }, "No such list", FAILED),
    ];
    assert.deepEqual(textsOf("task", history), ["Shape"]);
  });
});
