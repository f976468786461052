import { execSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { build } from "esbuild";

const shared = { bundle: true, minify: true, keepNames: false, logLevel: "warning", outdir: "dist" };
const node = { ...shared, platform: "node", target: "node20", mainFields: ["module", "main"] };
// Bundled CommonJS libraries call require(), which an ES module lacks.
const esm = {
  ...node,
  format: "esm",
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
};

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  // Split, so that a command loads only the code that it runs.
  build({
    ...esm,
    entryPoints: {
      cli: "src/cli/main.ts",
      index: "src/index.ts",
      server: "src/server/main.ts",
      worker: "src/server/worker.ts",
    },
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
  }),
  // Each companion is one folder that stands alone, because it is copied out when it is installed.
  build({
    ...esm,
    entryPoints: {
      "companions/pi/engine": "src/companions/pi/index.ts",
      "companions/claude-code/helper": "src/companions/claude-code/helper.ts",
    },
    outExtension: { ".js": ".mjs" },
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
    entryPoints: { extension: "src/extension/main.ts", "language-client": "src/extension/language-client.ts" },
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    external: ["vscode"],
  }),
  build({ ...shared, entryPoints: { webview: "src/webview/main.tsx" }, format: "iife", target: "es2022" }),
]);
for (const agent of ["pi", "claude-code"]) {
  cpSync(`src/companions/${agent}/package`, `dist/companions/${agent}`, { recursive: true });
}
execSync("npx tsc --project tsconfig.library.json", { stdio: "inherit" });
