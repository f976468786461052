import assert from "node:assert/strict";
import { call, edit, factsOf, shell, textsOf, user } from "./support.js";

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

describe("unresolved failures", () => {
  const failures = (...history) => textsOf("failure", history);
  const failing = shell("pytest tests/test_tax.py", "Exit code 1\ncollected 4\nAssertionError: 7 is not 19", FAILED);

  it("hold the command and its error", () => {
    assert.deepEqual(failures(failing), ["$ pytest tests/test_tax.py\nAssertionError: 7 is not 19"]);
  });

  it("are settled by a later run that covers them, and by no other", () => {
    assert.deepEqual(failures(failing, shell("pytest")), []);
    assert.deepEqual(failures(failing, shell("pytest /shop/tests/test_tax.py")), []);
    assert.equal(failures(failing, shell("pytest tests/test_menu.py")).length, 1);
  });

  it("are seen through a pipe that hides the exit status", () => {
    assert.equal(failures(shell("npm test | tail -3", "5 passing\n2 failing")).length, 1);
  });

  it("are seen in a slow command that was polled to its end", () => {
    const running = "Process running with session ID 41\nOutput:\n";
    const start = call("exec_command", { cmd: "pytest" }, running);
    const poll = (content) => call("write_stdin", { session_id: 41, chars: "" }, content);
    const printed = poll(`${running}AssertionError: 7 is not 19`);
    assert.deepEqual(failures(start, printed, poll("Process exited with code 1")), [
      "$ pytest\nAssertionError: 7 is not 19",
    ]);
    assert.deepEqual(failures(failing, start, poll("Process exited with code 0")), []);
    assert.equal(failures(failing, start).length, 1);
  });

  it("lapse after a few turns, unless a check failed", () => {
    const later = [1, 2, 3].flatMap((turn) => [user(`Request ${turn}`), shell("ls")]);
    const download = shell("curl rates.example", "Exit code 6\nCould not resolve host", FAILED);
    assert.equal(failures(user("Go."), download, failing).length, 2);
    assert.match(failures(user("Go."), download, failing, later).join(), /^\$ pytest/);
  });

  it("leave out a search that found nothing, and a command that was refused", () => {
    assert.deepEqual(failures(shell("grep rye menu.txt", "Exit code 1", FAILED)), []);
    assert.deepEqual(failures(shell("git checkout .", "[Operation Cancelled] User denied execution.")), []);
  });
});
