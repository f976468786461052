// `npm start` and `npm test` in a fresh clone, where nothing has been installed.
import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { packagedReadme } from "../../../scripts/packaged-readme.js";
import { root } from "../../../scripts/tools/install.js";
import { useScratch } from "../agents/helpers.js";

describe("the first command in a fresh clone", () => {
  const place = useScratch();

  /** Runs a script on a Node that claims to have this version, with nothing else on PATH. It has to fail. */
  async function complaintOf(script, version, env) {
    for (const path of ["package.json", "scripts", "test/support"]) {
      cpSync(join(root, path), join(place.workspace, path), { recursive: true });
    }
    const claim = `Object.defineProperty(process.versions, "node", { value: "${version}" })`;
    const args = ["--require", place.scratch.write("version.cjs", claim), `scripts/${script}.js`];
    const { status, stderr } = await place.scratch.run(process.execPath, args, {
      env: { PATH: place.scratch.bin, FOLDCHECK_CODE_SERVER: "1", ...env },
    });
    assert.equal(status, 1);
    assert.ok(!existsSync(join(place.workspace, ".tools")));
    return stderr;
  }

  for (const script of ["start", "test"]) {
    it(`\`npm ${script}\` names the Node that it needs before it installs anything`, async () => {
      assert.match(await complaintOf(script, "20.20.2"), /^This is Node 20\.20\.2\. Use Node 22\.19.*micromamba.*\n$/);
      assert.match(await complaintOf(script, "18.20.4"), /^This is Node 18\.20\.4\. Use Node 22\.19 or newer\.\n$/);
    });
  }

  it("`npm start` tries the port before it installs anything", async () => {
    const taken = createServer().listen(0, "127.0.0.1");
    await once(taken, "listening");
    const PORT = String(taken.address().port);
    const complaint = await complaintOf("start", "22.19.0", { PORT }).finally(() => taken.close());
    assert.match(complaint, /^Port \d+ is in use\..*\n$/);
    assert.match(await complaintOf("start", "22.19.0", { PORT: "http" }), /^PORT is "http", not a number/);
    assert.match(await complaintOf("start", "22.19.0", { PORT }), /^Installing dependencies/);
  });

  it("shows that a long step goes on", async () => {
    const program = place.scratch.write(
      "step.mjs",
      `import { readSync } from "node:fs";
      import { withProgress } from "${pathToFileURL(join(root, "scripts/tools/progress.js"))}";
      withProgress("Installing", () => readSync(0, Buffer.alloc(1)));`,
    );
    const child = place.scratch.spawn(process.execPath, [program]);
    let shown = "";
    child.stderr.on("data", (data) => {
      shown += data;
      if (shown.includes("....")) child.stdin.end();
    });
    await once(child, "close");
    assert.match(shown, /^Installing \.{4,} \d+ s\n$/);
  });
});

describe("the README in the .vsix", () => {
  it("names the file of a local link, and keeps what is on the web", () => {
    const source = "![A view](docs/a.png)\n\nSee [limits](docs/gate.md#limits), [below](#x), [Pi](https://pi.dev).\n";
    assert.match(packagedReadme(source), /^See limits \(`docs\/gate\.md`\), below, \[Pi\]\(https:\/\/pi\.dev\)\.\n/);
  });

  it("has no picture or link that VS Code could not follow", () => {
    assert.doesNotMatch(packagedReadme(readFileSync(join(root, "README.md"), "utf8")), /\]\((?!https?:)/);
  });
});
