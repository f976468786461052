// Usage: npm run package
// Packs what has been built as foldcheck.vsix.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { packagedReadme } from "./packaged-readme.js";

const readmePath = "dist/README.md";

writeFileSync(readmePath, packagedReadme(readFileSync("README.md", "utf8")));
try {
  // vsce refuses a README that still has a relative link.
  await createVSIX({ packagePath: "foldcheck.vsix", readmePath, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(readmePath);
}
