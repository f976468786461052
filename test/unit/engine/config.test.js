// The one schema of settings, the settings that companions get, and when a fold is committed unasked.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ABOUT } from "../../../src/core/session/history-tools.ts";
import {
  ConfigSchema,
  DEFAULT_CONFIG,
  FOLDER_VARIABLES,
  isValidSetting,
  resolveConfig,
} from "../../../src/engine/config.ts";
import { answerHook } from "../../../src/engine/in-agent/hook.ts";
import { readConfig, saveUserSettings, saveWorkspaceSettings } from "../../../src/engine/stored-config.ts";
import { decideWhenDue } from "../../../src/engine/unattended.ts";
import { Store } from "../../../src/files/store.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { useScratch } from "../agents/helpers.js";

describe("package.json's settings", () => {
  const { contributes } = JSON.parse(readFileSync(new URL("../../../package.json", import.meta.url), "utf8"));
  const declared = contributes.configuration
    .flatMap(({ properties }) => Object.entries(properties))
    .map(([name, setting]) => [name.replace(/^foldcheck\./, ""), setting]);

  it("are the schema's, with its defaults", () => {
    assert.deepEqual(Object.fromEntries(declared.map(([name, setting]) => [name, setting.default])), DEFAULT_CONFIG);
  });

  it("are beside Copilot's history tools, which are described as for any other agent", () => {
    const [recall, read] = contributes.languageModelTools;
    const described = Object.entries({ ...recall.inputSchema.properties, ...read.inputSchema.properties });
    const inputs = Object.fromEntries(described.map(([name, { description }]) => [name, description]));
    assert.deepEqual({ recall: recall.modelDescription, read: read.modelDescription, ...inputs }, ABOUT);
  });

  it("offer the schema's choices", () => {
    for (const [name, setting] of declared) {
      assert.deepEqual(setting.enum, ConfigSchema.entries[name].wrapped.options, name);
    }
    assert.deepEqual(Object.keys(Object.fromEntries(declared).agentFolders.properties), FOLDER_VARIABLES);
  });

  it("allow the values that the schema allows", () => {
    for (const [name, setting] of declared) {
      const { minimum = -Infinity, exclusiveMinimum = -Infinity, maximum = Infinity } = setting;
      const types = [setting.type].flat();
      for (const value of [-1, 0, 0.5, 1, 2, 1e6]) {
        const isOfType = types.includes("number") || (types.includes("integer") && Number.isInteger(value));
        const isAllowed = isOfType && value >= minimum && value > exclusiveMinimum && value <= maximum;
        assert.equal(isValidSetting(name, value), isAllowed, `${name}: ${value}`);
      }
      assert.equal(isValidSetting(name, null), types.includes("null"), name);
      assert.equal(isValidSetting(name, true), types.includes("boolean"), name);
    }
  });
});

describe("resolving settings", () => {
  it("takes the last valid value of each", () => {
    const config = resolveConfig(
      { keepTurns: 2, threshold: 0.7 },
      { keepTurns: 3, threshold: "high", other: 1 },
      { keepTurns: undefined },
    );
    assert.deepEqual(config, { ...DEFAULT_CONFIG, keepTurns: 3, threshold: 0.7 });
  });
});

describe("the settings that companions get", () => {
  const place = useScratch();
  const folder = (name) => {
    const path = join(place.workspace, name);
    mkdirSync(path, { recursive: true });
    return path;
  };
  const budgetIn = async (name) => (await readConfig(folder(name))).maxSummaryTokens;

  it("hold a workspace's values in that workspace alone, until they are taken back", async () => {
    await saveUserSettings({ maxSummaryTokens: 9000 });
    await saveWorkspaceSettings(folder("shop"), { maxSummaryTokens: 200 });
    assert.deepEqual(await Promise.all(["shop", "shop/src", "shop-two", "."].map(budgetIn)), [200, 200, 9000, 9000]);
    await saveWorkspaceSettings(folder("shop"), {});
    assert.equal(await budgetIn("shop"), 9000);
  });

  it("do not pass into a project that is opened by itself inside another's folder", async () => {
    await saveWorkspaceSettings(folder("all"), { maxSummaryTokens: 200 });
    await saveWorkspaceSettings(folder("all/shop"), {});
    assert.deepEqual(await Promise.all(["all", "all/shop"].map(budgetIn)), [200, null]);
  });

  it("give a hook the window, by which it knows that the agent is about to compact", async () => {
    const script = turns(3);
    script.at(-1).steps.at(-1).promptTokens = 60_000;
    const { file, sessionId } = writeSession("gemini-cli", place, script);
    const call = () =>
      answerHook("gemini-cli", { hook_event_name: "AfterTool", transcript_path: file, session_id: sessionId });
    assert.equal(await call(), undefined);
    await saveWorkspaceSettings(place.workspace, { contextWindow: 100_000 });
    assert.match((await call()).hookSpecificOutput.additionalContext, /foldcheck-record/);
  });

  it("change only where the person changed them", async () => {
    await saveUserSettings({ maxSummaryTokens: 9000, keepTurns: 2 });
    await saveUserSettings({ maxSummaryTokens: 5000, threshold: 0.7 }, { maxSummaryTokens: 5000, keepTurns: 2 });
    assert.deepEqual(await readConfig(), { ...DEFAULT_CONFIG, maxSummaryTokens: 9000, threshold: 0.7 });
  });

  it("keep the choices of release 0.1, but not the default that it stored", async () => {
    await new Store("preferences").put("companions", { summary: "record", maxSummaryTokens: 9000, untested: "ask" });
    await saveUserSettings({ keepTurns: 2 });
    const expected = { "connectedAgents.summary": "record", maxSummaryTokens: 9000, keepTurns: 2, untested: "allow" };
    assert.deepEqual(await readConfig(), { ...DEFAULT_CONFIG, ...expected });
  });
});

describe("a fold that is due", () => {
  const commit = resolveConfig({ whenDue: "commit" });

  it("is committed only where the person chose that, in a newer agent too", () => {
    assert.deepEqual(decideWhenDue({ live: false }, DEFAULT_CONFIG), { type: "suggest" });
    assert.deepEqual(decideWhenDue({ live: true, untested: "It is newer." }, commit), { type: "commit" });
  });

  it("is otherwise suggested, with the reason", () => {
    const cases = [
      [{ rewrites: true }, commit, /plain chat log/],
      [{ live: null }, commit, /cannot tell/],
      [{ readOnly: "It is compressed." }, commit, /compressed/],
      [{ untested: "It is newer." }, { ...commit, untested: "ask" }, /newer.*ask/],
      [{}, commit, /draft/],
    ];
    for (const [session, config, expected] of cases) {
      const { type, reason } = decideWhenDue(session, config, "You have a draft.");
      assert.equal(type, "suggest");
      assert.match(reason, expected);
    }
  });
});
