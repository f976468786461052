import assert from "node:assert/strict";
import { chatTools } from "../../../src/agents/chat/tools.ts";
import { readActivity } from "../../../src/core/activity/activity.ts";
import { call, edit, historyOf, shell, user } from "../facts/support.js";

const activityOf = (...messages) => readActivity(historyOf(messages));
const exited = (command, code, output = "") => shell(command, `Exit code ${code}\n${output}`, { isError: code > 0 });

describe("how a run ended", () => {
  const CASES = [
    ["npm test", 0, "error: the till is offline\n1274 pass, 0 fail", "passed", undefined, "passed"],
    ["npm test | tail", 0, "error: the till is offline\n1274 pass, 0 fail", "unknown", "pipe", "passed"],
    ["npm test 2>&1 | tail", 0, "3 pass, 2 fail", "unknown", "pipe", "failed"],
    ["npm test | grep FAIL", 1, "", "unknown", "pipe", "passed"],
    ["set -o pipefail; npm test | tail", 1, "", "failed", undefined, "failed"],
    ["cd shop && npm test", 1, "", "failed", undefined, "failed"],
    ["npm test && git status", 0, "", "passed", undefined, "passed"],
    ["npm test || true", 0, "1 failing", "unknown", "chain", "failed"],
    ["npm test; echo done", 0, "9 passing", "unknown", "chain", "passed"],
    ["npm test && npm run lint", 1, "9 passing\n2 errors", "unknown", "chain", "passed"],
    ["npm run build && npm test", 1, "2 failing", "failed", undefined, "failed"],
    ["./test.sh", 0, "2 failed", "unknown", "contradicted", "failed"],
  ];
  for (const [command, code, output, ...expected] of CASES) {
    it(`${command}, with status ${code} and ${JSON.stringify(output)}`, () => {
      const { status, cause, likely } = activityOf(exited(command, code, output)).runs("test")[0].outcome;
      assert.deepEqual([status, cause, likely], expected);
    });
  }

  it("shows a failure by its assertion, however far from the ends, and not by the log", () => {
    const log = Array.from({ length: 300 }, (_, n) => `INFO retry ${n} after error`).join("\n");
    const output = `${log}\nAssertionError: 7 is not 19\n${log}\n1 failed`;
    const [{ outcome }] = activityOf(exited("pytest", 1, output)).runs();
    assert.deepEqual(outcome.printed, ["AssertionError: 7 is not 19", "1 failed"]);
  });

  it("knows a commit that was made before the line failed", () => {
    const activity = activityOf(exited("git commit -am Tax && git push", 1, "[main 0a1b2c3] Tax\nfatal: no remote"));
    const [commit, push] = activity.runs().map(({ outcome }) => outcome);
    assert.deepEqual([commit.status, commit.commit], ["passed", { branch: "main", hash: "0a1b2c3", subject: "Tax" }]);
    assert.equal(push.likely, "failed");
  });

  it("counts no refused command as a run", () => {
    const activity = activityOf(shell("npm test", "No.", { isError: true, typed: "Not now." }));
    assert.deepEqual([activity.runs().length, activity.refused().length], [0, 1]);
  });
});

describe("the state of the work", () => {
  it("has what changed after a check, and what is unfinished", () => {
    const question = call("ask_user", { questions: [{ question: "Which till?" }] })[0];
    const checks = [exited("npm test", 1), exited("npm run lint", 0), exited("npm test", 0)];
    const activity = activityOf(user("Go."), edit("a.js"), checks, edit("b.js"), shell("ls > /tmp/list"), question);
    assert.deepEqual(
      activity.changedAfter(activity.runs("test").at(-1).step).map(({ path }) => path),
      ["b.js"],
    );
    assert.deepEqual(
      activity.unfinished().map(({ action }) => action.questions),
      [["Which till?"]],
    );
  });

  it("takes a file in the temporary folder for scratch, unless the project is there", () => {
    const history = historyOf(edit("/tmp/try.py"), edit("/private/tmp/shop/till.py"));
    for (const entry of history) entry.tools = { ...chatTools, project: "/tmp/shop" };
    assert.deepEqual(
      readActivity(history)
        .files()
        .map(({ isScratch }) => isScratch),
      [true, false],
    );
  });

  const WRITES = {
    "python3 - <<'END'\np = Path('src/tax.py')\np.write_text(p.read_text())\nopen('menu.txt').read()\nEND": [
      "src/tax.py",
    ],
    "cd web && python - <<END\nf = 'a.css'\nopen(f, 'w')\nf = 'b.css'\nopen(f, 'w')\nf = 'c' + x\nopen(f, 'w')\nEND": [
      "web/a.css",
      "web/b.css",
    ],
    "node -e \"fs.writeFileSync('menu.json', '{}')\"": ["menu.json"],
    "cat > tool.py <<END\nopen('never.txt', 'w')\nEND": ["tool.py"],
    "@'\nit's > 3\n'@ | Set-Content -Encoding utf8 src\\tax.cs": ["src\\tax.cs"],
    "powershell.exe -Command \"Remove-Item -Force old.cs; 'x' | Out-File -FilePath new.cs\"": ["old.cs", "new.cs"],
    "[IO.File]::WriteAllText('tax.cs', $text)": ["tax.cs"],
    "New-Item -ItemType Directory out; Get-Content tax.cs": [],
    "mv old/* new/": [],
  };
  for (const [command, expected] of Object.entries(WRITES)) {
    it(`sees what ${JSON.stringify(command)} changes`, () => {
      assert.deepEqual(
        activityOf(shell(command))
          .files()
          .map(({ path }) => path),
        expected,
      );
    });
  }
});
