// Usage: npm run package
// Packs what has been built as foldcheck.vsix.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { packagedReadme } from "./packaged-readme.js";

const readmePath = "dist/README.md";

writeFileSync(readmePath, packagedReadme(readFileSync("README.md", "utf8")));
try {
  // With no repository to point them at, vsce would refuse the changelog's relative links.
  const noRepository = { allowMissingRepository: true, rewriteRelativeLinks: false };
  await createVSIX({ packagePath: "foldcheck.vsix", readmePath, dependencies: false, ...noRepository });
} finally {
  rmSync(readmePath);
}
