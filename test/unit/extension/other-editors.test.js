// The extension in an editor that is built on VS Code, and lacks a part of its API.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const MAIN = fileURLToPath(new URL("../../../src/extension/main.ts", import.meta.url));

/** Stands in for any part of an API: it can be called, constructed and read, and gives itself. */
const anything = new Proxy(Object.defineProperty(Object.bind(null), "name", { writable: true }), {
  set: () => true,
  get: (_target, name) =>
    name === Symbol.toPrimitive ? () => "" : name === Symbol.iterator ? () => [].values() : anything,
  apply: () => anything,
  construct: () => anything,
});

describe("activation", () => {
  const external = ["vscode", "vscode-languageclient"];
  let code;
  before(() => {
    const options = { bundle: true, write: false, platform: "node", format: "cjs", mainFields: ["module", "main"] };
    code = buildSync({ ...options, entryPoints: [MAIN], external }).outputFiles[0].text;
  });
  const refuse = () => assert.fail("Not supported.");

  for (const [name, lm] of Object.entries({
    "has no `lm`": undefined,
    "has an empty `lm`": {},
    "has stubs that throw": { registerTool: refuse, registerLanguageModelChatProvider: refuse },
  })) {
    it(`registers its commands where the editor ${name}`, () => {
      const registered = [];
      const own = { lm, commands: { registerCommand: (id) => registered.push(id) } };
      const vscode = new Proxy(own, { get: (target, key) => (key in target ? target[key] : anything) });
      const load = (id) => (id === "vscode" ? vscode : id.startsWith("vscode") ? anything : createRequire(MAIN)(id));
      const module = {};
      new Function("module", "require", code)(module, load);
      const context = { __proto__: anything, storageUri: undefined, subscriptions: [] };
      module.exports.activate(context);
      for (const each of context.subscriptions) each.dispose();
      assert.ok(registered.includes("foldcheck.compact") && registered.includes("foldcheck.inspectCopilotExport"));
    });
  }
});
