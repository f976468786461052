// A first run, in a workspace that has no session yet.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { until } from "../support/until.js";
import { startVsCode } from "../support/vscode/index.js";

describe("the first run", () => {
  let scratch;
  let window;
  before(async () => {
    scratch = makeScratch();
    for (const folder of [".codex", ".gemini"]) mkdirSync(join(scratch.home, folder));
    window = await startVsCode(scratch, { settings: { "foldcheck.offerToConnect": true } });
  });
  after(async () => {
    await window.stop();
    scratch.remove();
  });

  const connected = async () =>
    (await foldcheck(scratch, "doctor", "--json")).json.flatMap(({ agent, connected }) => (connected ? agent : []));

  it("connects the agents that it finds after one question, and then says what is left to do", async () => {
    const question = /Connect Foldcheck to Codex and Gemini CLI\?/;
    await window.toast(question).waitFor();
    assert.deepEqual(await connected(), []);
    await window.respond(question, "Connect");
    await until("both to be connected", async () => (await connected()).length === 2);

    await window.command("Is it working?");
    await window.pick(/Codex.*hook has not run yet/s);
    await window.page.locator(".monaco-dialog-box", { hasText: /No sessions? found/ }).waitFor();
    await window.confirm("OK");
  });

  it("pins a fact for the workspace", async () => {
    await window.command("Pin a fact");
    await window.answer("Totals are whole cents.");
    await window.toast("Pinned for every session of this workspace").waitFor();
    const { json } = await foldcheck(scratch, "pin", "Never round twice", "--workspace", "--json");
    assert.deepEqual(
      json,
      ["Totals are whole cents.", "Never round twice"].map((text) => ({ text, scope: "workspace" })),
    );
  });
});
