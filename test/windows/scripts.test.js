// What `npm start` does before it opens VS Code. The build's own programs do not run under Wine.
import assert from "node:assert/strict";
import { join } from "node:path";
import { writeDemo } from "../../scripts/demo/index.js";
import { runQuietly } from "../../scripts/tools/install.js";
import { desktopVsCode } from "../../scripts/tools/vscode.js";
import { usePlace } from "./place.js";

describe("the project's scripts on Windows", () => {
  const place = usePlace();
  const { PATH } = process.env;
  afterEach(() => {
    process.env.PATH = PATH;
  });

  it("runs npm without a shell", () => {
    place.scratch.write("package.json", { scripts: { fail: 'node -e "console.log(6 * 7); process.exit(1)"' } });
    const options = { cwd: place.workspace, env: place.scratch.env };
    assert.throws(() => runQuietly("npm", ["run", "--silent", "--no-update-notifier", "fail"], options), /failed:\n42/);
  });

  it("makes the demo, whose sessions are found", async () => {
    const { claude, pi } = writeDemo(place);
    assert.deepEqual(
      (await place.ask("sessions")).map(({ file }) => file),
      [claude.file, pi.file],
    );
  });

  it("finds the desktop VS Code behind its batch file", () => {
    const folder = join(place.home, "Microsoft VS Code");
    const executable = place.scratch.write(join(folder, "Code.exe"), "");
    place.scratch.write(
      join(folder, "bin", "code.cmd"),
      '"%~dp0..\\Code.exe" "%~dp0..\\resources\\app\\out\\cli.js" %*',
    );
    process.env.PATH = join(folder, "bin");
    assert.deepEqual(desktopVsCode(), { cli: [executable, join(folder, "resources/app/out/cli.js")], executable });
  });
});
