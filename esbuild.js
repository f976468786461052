import { execSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { tsImport } from "tsx/esm/api";

const shared = { bundle: true, minify: true, metafile: true, logLevel: "warning", outdir: "dist" };
/** Puts the value of model-table.ts in its place, so that the bundles hold our table and not the package it is from. */
const modelTable = {
  name: "model-table",
  setup({ onLoad }) {
    onLoad({ filter: /model-table\.ts$/ }, () => ({ contents: JSON.stringify(models), loader: "json" }));
  },
};
const { default: models } = await tsImport("./src/agents/model-table.ts", import.meta.url);

const node = {
  ...shared,
  plugins: [modelTable],
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  alias: { "signal-exit": "./src/files/on-exit.cjs" },
};
// Bundled CommonJS libraries call require(), which an ES module lacks.
const esm = {
  ...node,
  format: "esm",
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
};

/** Split, so that a command loads only the code that it runs. */
const split = (entryPoints, folder) => ({
  ...esm,
  entryPoints,
  splitting: true,
  chunkNames: `${folder}/[name]-[hash]`,
});

/** The licences of the packages that the bundles hold, which have to travel with them. */
function licencesOf(builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  inputs.push("node_modules/@pydantic/genai-prices");
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${folder}/${file}`, "utf8"))];
  });
  return notices.map((parts) => parts.join("\n\n")).join("\n\n----\n\n");
}

rmSync("dist", { recursive: true, force: true });
const builds = await Promise.all([
  // Each has chunks of its own, so that the .vsix holds no code that only the command line runs.
  build(split({ cli: "src/cli/main.ts" }, "cli-chunks")),
  build(split({ index: "src/index.ts" }, "library-chunks")),
  build(split({ server: "src/server/main.ts", worker: "src/server/worker.ts" }, "chunks")),
  // Each companion is one folder that stands alone, because it is copied out when it is installed.
  build({
    ...esm,
    entryPoints: {
      "companions/pi/engine": "src/companions/pi/index.ts",
      "companions/claude-code/helper": "src/companions/claude-code/helper.ts",
      "companions/hook": "src/companions/standalone/hook.ts",
      "companions/plugin-helper": "src/companions/standalone/plugin-helper.ts",
      "companions/opencode/plugin": "src/companions/opencode/plugin.ts",
      "companions/cline/plugin": "src/companions/cline/plugin.ts",
      "companions/mcp": "src/companions/standalone/mcp.ts",
    },
    outExtension: { ".js": ".mjs" },
  }),
  // It runs on every tool call, and Node starts a CommonJS file sooner than a module.
  build({
    ...node,
    entryPoints: { "companions/hook": "src/companions/standalone/hook-check.ts" },
    format: "cjs",
    outExtension: { ".js": ".cjs" },
  }),
  // Claude Code reads a mod's source to learn what it calls, so the names have to stay.
  build({
    ...shared,
    entryPoints: { "companions/claude-code/hooks/register": "src/companions/claude-code/register.ts" },
    format: "esm",
    minify: false,
  }),
  build({
    ...node,
    entryPoints: { extension: "src/extension/main.ts" },
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    external: ["vscode"],
  }),
  build({ ...shared, entryPoints: { webview: "src/webview/main.tsx" }, format: "iife", target: "es2022" }),
]);
for (const agent of ["pi", "claude-code"]) {
  cpSync(`src/companions/${agent}/package`, `dist/companions/${agent}`, { recursive: true });
}
writeFileSync("dist/licenses.txt", licencesOf(builds));
execSync("npx tsc --project tsconfig.library.json", { stdio: "inherit" });
