import assert from "node:assert/strict";
import { openSession } from "../../../src/agents/open.ts";
import { CONNECTION_FILE, installedFolder } from "../../../src/engine/connect/installed.ts";
import { announce } from "../../../src/engine/connect/presence.ts";
import { commit, drain, nextStep } from "../../../src/engine/deliver.ts";
import { turn, writeSession } from "../../support/sessions/index.js";
import { useScratch } from "../agents/helpers.js";
import { accepted, assertOutcome, holdOpen, SCRIPT, summariesIn } from "./helpers.js";

describe("the ways forward from a queued job", () => {
  const place = useScratch();
  const stepFor = async ({ file }) => nextStep(await openSession(file), "queued");

  const CASES = [
    ["claude-code", { entrypoint: "cli" }, ["connect"]],
    ["claude-code", { entrypoint: "claude-vscode" }, ["reload", "connect"]],
    ["codex", {}, []],
    ["codex", { originator: "codex_vscode" }, ["reload"]],
    ["pi", {}, ["connect"]],
    ["gemini-cli", {}, []],
    ["qwen-code", {}, []],
    ["copilot-cli", {}, []],
  ];
  for (const [format, options, own] of CASES) {
    it(`are those that work for ${format} ${Object.values(options)}`, async () => {
      const { ways, advice } = await stepFor(writeSession(format, place, SCRIPT, options));
      assert.deepEqual(ways, [...own, "apply-now", "continue"]);
      const reopening = /gemini|qwen|copilot/.test(format)
        ? /Type \/clear in it.* then type \/resume/
        : /Close the session/;
      assert.match(advice, own.includes("reload") ? /Reload the VS Code window/ : reopening);
    });
  }

  it("follow a session from the panel into a terminal", async () => {
    const built = writeSession("claude-code", place, SCRIPT, { entrypoint: "claude-vscode" });
    built.options.entrypoint = "cli";
    assert.ok(!(await stepFor(built.append([turn(5)]))).ways.includes("reload"));
  });

  it("say how a connected agent loads its companion, and leave the job to one that runs", async () => {
    const built = writeSession("claude-code", place, SCRIPT);
    place.scratch.write(installedFolder("claude-code", CONNECTION_FILE), { tools: "mcp" });
    const { ways, advice } = await stepFor(built);
    assert.deepEqual(ways, ["apply-now", "continue"]);
    assert.match(advice, /run \/reload-plugins/);
    await announce(built.file, process.pid);
    assert.deepEqual((await stepFor(built)).ways, ["continue"]);
  });

  it("include waiting for a closing agent, but never writing under one that stays", async () => {
    const built = writeSession("claude-code", place, SCRIPT);
    const close = holdOpen(place, built);
    const fold = await accepted(built);
    assertOutcome(await commit(fold), "queued");
    assert.deepEqual([await drain(built.file, { waitMs: 100 }), await summariesIn(built)], [undefined, []]);
    const [result] = await Promise.all([drain(built.file, { waitMs: 60_000 }), close()]);
    assertOutcome(result, "committed");
    assert.deepEqual(await summariesIn(built), [fold.summary]);
  });
});
