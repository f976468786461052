// Each real agent lists and resumes a session that was continued from another agent's.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { startRig } from "../support/agents/index.js";
import { foldcheck } from "../support/cli.js";
import { turn, turns, writeSession } from "../support/sessions/index.js";

const RULE = "Quantities go in grams for this client.";

/** How each resumes the newest session that it lists, with no model named, and the model that it then uses. */
const TARGETS = {
  "claude-code": [["-p", "Go on.", "--continue"], /^claude/],
  pi: [["--continue", "-p", "Go on."], /^mock-1$/],
  codex: [["exec", "resume", "--skip-git-repo-check", "--last", "Go on."], /^gpt-5\.5$/],
  "gemini-cli": [["-m", "gemini-2.5-pro", "-r", "latest", "-p", "Go on."], /^gemini/],
  "qwen-code": [["--continue", "-p", "Go on."], /^mock-model$/],
  "copilot-cli": [["--allow-all-tools", "--no-auto-update", "--continue", "-p", "Go on."], /^mock-model$/],
};
/** Each target continues another agent's session. */
const SOURCES = { pi: "codex", codex: "cline", "gemini-cli": "claude-code", "qwen-code": "copilot-chat" };

for (const [id, [args, model]] of Object.entries(TARGETS)) {
  describe(`a session continued in ${id}`, () => {
    let rig;
    before(async () => {
      rig = await startRig(id);
    });
    after(() => rig.stop());

    it("is resumed as its own, with the summary in its first request, and can be continued in turn", async () => {
      const script = [turn(1), { ...turn(2), prompt: RULE }, ...turns(3, { from: 3 })];
      const source = writeSession(SOURCES[id] ?? "pi", rig.scratch, script);
      const bytes = readFileSync(source.file);
      const { json } = await foldcheck(rig.scratch, "continue", source.file, "--in", id, "--json");
      assert.deepEqual([json.outcome, json.verdict, json.agent], ["committed", "pass", id]);
      assert.ok(json.summary.includes(RULE));

      const { status, stderr } = await rig.agent.exec(args);
      assert.equal(status, 0, stderr);
      assert.ok(rig.mock.turns[0].text.includes(json.summary));
      assert.match(rig.mock.turns[0].model, model);
      const shown = (await foldcheck(rig.scratch, "show", json.file, "--json")).json;
      assert.deepEqual(
        shown.flatMap(({ typed }) => typed ?? []),
        [...script.map(({ prompt }) => prompt), "Go on."],
      );
      const again = await foldcheck(rig.scratch, "continue", json.file, "--in", "pi", "--json");
      assert.ok(again.json.summary.includes(RULE) && again.json.summary.includes("Go on."));
      assert.deepEqual(readFileSync(source.file), bytes);
    });
  });
}
